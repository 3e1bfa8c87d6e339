/**
 * The agent works in a copy of the whole project. Once a session has entered it, the runtime gives every hook,
 * this one too, the paths as they are in that copy. This hook then makes each call go where the event says.
 */
import { existsSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import {
  allow,
  ask,
  type BeforeCall,
  changesFile,
  commandLine,
  type Context,
  defineHook,
  deny,
  type EventContext,
  firstTimeInSession,
  type HookEvent,
  isInside,
  type OutcomeOf,
  pathMatcher,
  type PathTest,
  plural,
  readState,
  realPath,
  rewrite,
  tellModel,
  tellPerson,
  type ToolCall,
} from "hookpack";
import { onlyReads } from "hookpack/changes";
import {
  commandInSandbox,
  countFile,
  enterSandbox,
  folderInstructions,
  judgeCommand,
  judgePaths,
  mentionsOf,
  originalPath,
  permissionRules,
  realMention,
  realWrite,
  realWriteByServer,
  recordTestRuns,
  reviewCommands,
  sandboxOf,
  sandboxVerb,
  sandboxWork,
  searchInSandbox,
  sessionSandbox,
  splitsPath,
  takeInterruption,
} from "hookpack/sandbox";
import { analyse, analysisOf, gitLine, isKnown } from "hookpack/shell";
import * as z from "zod/mini";

type Options = { paths: string[] };
type Verdict = OutcomeOf<"PreToolUse"> | undefined;

/** The first call of a project's first session waits for the copy. */
const COPY_SECONDS = 300;
/** `diff` is among them because it would show a secret file's lines. */
const PERSONS_VERBS = ["apply", "undo", "discard", "restore", "diff"];

const waitingCount = (project: string): number => readState<number>(countFile(sandboxOf(project))) ?? 0;
const sentPath = ({ input }: ToolCall): unknown => input.file_path ?? input.notebook_path ?? input.path;
const outside = (path: string): Verdict =>
  deny(`${path} is outside the sandbox, and only the person changes it. Use a path relative to the project.`);

function briefing(_: HookEvent, { project }: Context<Options>): { context: string } {
  const count = waitingCount(project);
  const lines = [
    `You work in a sandbox, a full copy of the project at ${sandboxOf(project).tree}`,
    "Give Read, Edit and Write the paths in that copy. Read a file there before you change it.",
    "Shell commands already start in the copy, so use relative paths. Move, delete, install and test as usual.",
    "The person reviews your changes and applies them.",
    count > 0 ? `It holds ${plural(count, "earlier change")} that the real project lacks.` : "",
  ];
  return tellModel(lines.join("\n").trim());
}

/** The last pattern that matches decides, so `!docs/` frees all that lies below. */
async function reviewedPaths({ project, options }: Context<Options>): Promise<PathTest> {
  if (options.paths.join() === "*") return () => true;
  const tests = await Promise.all(
    options.paths.map((each) => pathMatcher(project, [each.replace(/^!/, "")])),
  );
  return (path) =>
    !isInside(originalPath(project), originalPath(path)) ||
    options.paths.findLast((_, index) => tests[index]!(path))?.startsWith("!") === false;
}

async function routeFile(
  event: BeforeCall,
  call: ToolCall & { path: string },
  context: EventContext<Options>,
): Promise<Verdict> {
  const sandbox = sandboxOf(context.project);
  const [changes, target] = [changesFile(call), realPath(call.path)];
  if (changes && [sandbox.root, sandbox.records].some((top) => isInside(top, target))) return outside(target);
  if (!isInside(sandbox.tree, call.path)) return undefined;
  const rules = permissionRules(sandbox);
  const objection = judgePaths(rules, [call.path, target], changes, [context.project, event.cwd]);
  if (objection?.decision === "deny") return objection;

  const isContained = isInside(sandbox.tree, target) && !(changes && /[\\/]\.git(?:[\\/]|$)/i.test(target));
  if (changes && isContained) {
    (await sandboxWork()).hold(sandbox, target);
    // Copilot's create tool makes no folders.
    mkdirSync(dirname(target), { recursive: true });
  }
  const search = searchInSandbox(sandbox, rules, call);
  const needsNoPrompt = isContained && !search.leaves && (!changes || (await reviewedPaths(context))(target));
  return {
    ...(objection ?? (needsNoPrompt && allow("This stays in the sandbox."))),
    ...(sentPath(call) !== call.path && { redirectTo: call.path }),
    ...(search.fields && rewrite(search.fields)),
    ...(call.kind === "read" &&
      tellModel(folderInstructions(sandbox, target, event.sessionId, event.subagent?.id))),
  };
}

async function routeShell(
  event: BeforeCall,
  call: ToolCall & { kind: "shell" },
  context: EventContext<Options>,
): Promise<Verdict> {
  const sandbox = sandboxOf(context.project);
  const movesShell = !!sessionSandbox(event.sessionId)?.movesShell;
  const sent = { shell: call.shell, command: String(call.input.command) };
  // A Skill's inline command cannot be rewritten, so it may read the real tree.
  const isFixed = event.name === "PreSkillShellCommand";
  const analysis = await (isFixed
    ? analyse(sent, movesShell ? event.cwd : originalPath(event.cwd))
    : analysisOf(context));
  const reached = realWrite(sandbox, analysis) ?? (!isFixed && realMention(sandbox, analysis));
  if (reached) return outside(reached);
  if (splitsPath(sandbox, analysis)) return deny("The sandbox's path has a space. Use a relative path.");

  const command = isFixed ? sent.command : commandInSandbox(sandbox, sent, event.cwd, movesShell);
  const isAsSent = command === sent.command;
  const verbs = analysis.commands.flatMap((each) => sandboxVerb(each) ?? []);
  const verdicts = [
    verbs.some((verb) => PERSONS_VERBS.includes(verb) || !isKnown(verb)) &&
      ask("Reviewing the sandbox is the person's part."),
    analysis.commands.some((each) => each.name === "git" && gitLine(each).verb === "push") &&
      ask("This publishes work that is still in the sandbox."),
    ...(isAsSent && !mentionsOf(sandbox.tree).test(command)
      ? []
      : judgeCommand(sandbox, event.cwd, sent.command, analysis)),
  ].filter((each) => !!each);
  const [verdict] = ["deny", "ask", "allow"].flatMap((kind) =>
    verdicts.filter(({ decision }) => decision === kind),
  );
  return { ...verdict, ...(!isAsSent && rewrite({ command })) };
}

async function route(event: BeforeCall, context: EventContext<Options>): Promise<Verdict> {
  const { call } = event;
  if (context.decision === "deny") return undefined;
  if (call.kind === "shell") return routeShell(event, call, context);
  if ("path" in call) return routeFile(event, call, context);
  if (call.tool === "EnterWorktree" || call.input.isolation === "worktree")
    return deny("A worktree would change the real repository. Work in the sandbox, without one.");
  const sandbox = sandboxOf(context.project);
  const reached = await realWriteByServer(sandbox, call, event.cwd);
  if (reached) return deny(`This tool would change the real ${reached}. Work in ${sandbox.tree} instead.`);
}

export default defineHook({
  name: "sandbox",
  summary: "Has the agent work in a copy of the project, for you to review and apply.",
  stage: "redirect",
  options: {
    paths: z
      ._default(z.array(z.string().check(z.minLength(1))), ["*"])
      .check(
        z.describe("What waits for review, as .gitignore patterns. The rest is applied when a turn ends."),
      ),
  },
  enter: enterSandbox,
  on: {
    SessionStart: { timeout: COPY_SECONDS, run: briefing },
    SubagentStart: { timeout: 10, run: briefing },
    // By now, `enter` has brought the person's later edits into the sandbox.
    UserPromptSubmit: {
      timeout: COPY_SECONDS,
      run(_, { project }) {
        const interruption = takeInterruption(sandboxOf(project));
        return interruption && tellPerson(interruption.notice);
      },
    },
    PreToolUse: {
      tools: [
        "shell",
        "read",
        "write",
        "edit",
        "notebook",
        "grep",
        "glob",
        "EnterWorktree",
        "Agent",
        "mcp__*",
      ],
      timeout: COPY_SECONDS,
      run: route,
    },
    PreSkillShellCommand: {
      timeout: COPY_SECONDS,
      async run(event, context) {
        const { decision, reason } = (await route(event, context)) ?? {};
        return decision && { decision, reason };
      },
    },
    PostToolBatch: {
      timeout: 10,
      onlyRecords: onlyReads,
      async run(event, { project }) {
        await recordTestRuns(project, event);
        // Without the mod, the client checks an edit against the path that it was given before any hook runs.
        const missed = event.calls
          .filter(changesFile)
          .find((call) => call.response.startsWith("<tool_use_error>") && sentPath(call) !== call.path);
        if (missed && isInside(project, missed.path) && existsSync(missed.path))
          return tellModel(`Your version is in the sandbox. Read and edit it there: ${missed.path}`);
      },
    },
    Stop: {
      timeout: 60,
      async run({ sessionId }, context) {
        const sandbox = sandboxOf(context.project);
        if (!existsSync(sandbox.tree)) return;
        const names = await (await sandboxWork()).endTurn(sandbox, await reviewedPaths(context));
        if (names.length === 0 || !firstTimeInSession(sessionId, `sandbox ${names.join()}`)) return;
        return tellPerson(
          `${plural(names.length, "change")} to review: ${commandLine(context.script, "diff")}`,
        );
      },
    },
  },
  status({ project }) {
    const count = waitingCount(project);
    return count > 0 ? `sandbox: ${plural(count, "change")} to review` : undefined;
  },
  groupCommands: true,
  commands: reviewCommands,
});
