/**
 * The client validates an edit against the original path before any hook runs, so a redirect cannot be
 * hidden. Only a first Write and a Read are redirected; for the rest the model is sent to the copy.
 */
import { existsSync, statSync } from "node:fs";
import {
  ask,
  changesFile,
  commandLine,
  type Context,
  defineHook,
  deny,
  displayPath,
  type EventContext,
  type FinishedCall,
  firstTimeInSession,
  type HookEvent,
  isInside,
  listSome,
  type OutcomeOf,
  plural,
  tellModel,
  tellPerson,
  type ToolCall,
} from "hookpack";
import {
  appliesSandbox,
  changedCopies,
  coverageOf,
  ensureCopy,
  gitRewritesTree,
  isChanged,
  isOverlayPath,
  judgeByRules,
  originalPath,
  overlayFolder,
  pathsLookedAt,
  recordBase,
  reviewCommands,
  rewrittenByTool,
  type Sandbox,
  sandboxFile,
  viaProject,
} from "hookpack/sandbox";
import { type Analysis, analysisOf, type FileEffect, isFileEffect, isKnown, showWord } from "hookpack/shell";
import * as z from "zod/mini";

type Options = { paths: string[] };
type FileCall = Extract<ToolCall, { kind: "read" | "write" | "edit" | "notebook" }>;
type Verdict = OutcomeOf<"PreToolUse"> | undefined;

const pendingNames = (project: string): string[] => changedCopies(project).map(({ name }) => name);

function instructions(_: HookEvent, { project, options }: Context<Options>): { context: string } {
  const pending = pendingNames(project);
  const covered = options.paths.join() === "*" ? "this project's files" : options.paths.join(", ");
  const lines = [
    `Changes to ${covered} go to copies: <path> has its copy at ${overlayFolder(project)}/<path>.`,
    "To change a file, Read that copy (reading makes it), then Edit it. Write new files there too.",
    "Searches, builds and tests see only the real files. Do not write, move or delete those through the shell.",
    "The person reviews the copies and applies them.",
    pending.length > 0 ? `Already changed: ${listSome(pending, 10)}.` : "",
  ];
  return tellModel(lines.join(" ").trim());
}

function routeFileCall({ cwd }: HookEvent, call: FileCall, sandbox: Sandbox): Verdict {
  const { project } = sandbox;
  const reads = call.kind === "read";
  const place = coverageOf(sandbox, call.path);
  if (place.kind === "free") return undefined;
  if (place.kind === "forbidden") {
    return reads && !isOverlayPath(project, call.path) ? undefined : deny(place.reason);
  }
  const file = sandboxFile(project, place.name);
  if (reads && place.kind === "original" && !isChanged(file)) return undefined;

  const byRules = judgeByRules({ project, cwd }, [file.real, originalPath(project, call.path)], !reads);
  if (byRules?.decision === "deny") return byRules;
  const makesCopy = call.kind === "write" && !existsSync(file.copy);
  if (makesCopy) recordBase(project, file);
  else ensureCopy(project, file);

  if (place.kind === "copy") return byRules;
  if (!reads && !makesCopy) {
    return deny(
      `The real ${file.name} stays untouched. Read its copy, then make this change there: ${file.copy}`,
    );
  }
  const context = `This used the sandbox copy of ${file.name}. Read and edit that from now on: ${file.copy}`;
  return { ...byRules, redirectTo: file.copy, context };
}

/** Names the changed copies that a look at the real `paths` does not see. */
function missedCopies(paths: string[], { project }: Sandbox): { context: string } | undefined {
  const searched = paths.filter((path) => !isOverlayPath(project, path));
  if (searched.length === 0) return undefined;
  const missed = changedCopies(project).filter(({ real }) => searched.some((path) => isInside(path, real)));
  if (missed.length === 0) return undefined;
  const copies = missed.map(({ copy }) => displayPath(project, copy));
  return tellModel(`This saw only the real files. It missed your changes in ${listSome(copies, 10)}.`);
}

const GIT_REFUSAL = "This git command would change the real files. Leave that to the person.";

function judgeEffect(effect: FileEffect, sandbox: Sandbox): Verdict {
  const { project } = sandbox;
  const { kind, path, named, command } = effect;
  const reads = kind === "read";
  if (!isKnown(path)) {
    const folder = viaProject(project, path).replace(/[^\\/]*\0.*/s, "");
    const mayBeCovered = !folder || isInside(folder, project) || isInside(project, folder);
    if (reads || !mayBeCovered || isInside(overlayFolder(project), folder || project)) return undefined;
    return ask(`${command.name || "This"} writes to ${showWord(path)}, which may be a real project file.`);
  }
  const entry = statSync(path, { throwIfNoEntry: false });
  if (kind === "create" && entry) return undefined;
  const place = coverageOf(sandbox, named, entry?.isDirectory());
  if (place.kind === "free" || (reads && place.kind !== "copy")) return undefined;
  if (place.kind === "forbidden") return deny(place.reason);
  const file = sandboxFile(project, place.name);
  if (place.kind === "original") {
    const advice =
      kind === "delete" || kind === "move"
        ? "The sandbox cannot hold a deletion: tell the person what to remove."
        : `Use its copy: ${displayPath(project, file.copy)}`;
    return deny(`This would change the real ${place.name || "project"}. ${advice}`);
  }
  if (command.name === "ln" && !reads)
    return deny("A link would lead out of the sandbox, which holds only plain files.");
  if (kind === "delete" || entry?.isDirectory()) return undefined;
  const byRules = judgeByRules({ project, cwd: project }, [file.real], !reads);
  if (byRules?.decision === "deny") return byRules;
  ensureCopy(project, file);
  if (!reads && !existsSync(file.copy)) recordBase(project, file);
  return byRules;
}

/** Shell commands run on the real tree, so those that visibly write to it are stopped. */
function judgeShell(analysis: Analysis, sandbox: Sandbox): Verdict {
  const { project } = sandbox;
  const commands = analysis.commands.filter(({ remote }) => !remote);
  if (commands.some((command) => gitRewritesTree(command, project))) return deny(GIT_REFUSAL);
  for (const command of commands) {
    const path = rewrittenByTool(command, sandbox);
    if (path)
      return deny(
        `${command.name} would rewrite real files in ${displayPath(project, path)}. Run it on the copies.`,
      );
  }
  const verdicts: Verdict[] = [];
  for (const effect of analysis.effects.filter(({ command }) => !command.remote)) {
    if (isFileEffect(effect)) verdicts.push(judgeEffect(effect, sandbox));
    else if (effect.kind === "discard" && isInside(project, viaProject(project, effect.folder))) {
      verdicts.push(deny(GIT_REFUSAL));
    }
    if (verdicts.at(-1)?.decision === "deny") return verdicts.at(-1);
  }
  if (commands.some(appliesSandbox)) return ask("This writes the sandbox's changes to the real files.");
  return verdicts.find(Boolean) ?? missedCopies(commands.flatMap(pathsLookedAt), sandbox);
}

async function judge(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: EventContext<Options>,
): Promise<Verdict> {
  const { call } = event;
  const { project } = context;
  const sandbox = { project, patterns: context.options.paths };
  if (call.kind === "other" || call.kind === "note") return undefined;
  if (call.kind === "shell") return judgeShell(await analysisOf(context), sandbox);
  if (call.kind === "grep" || call.kind === "glob") return missedCopies([call.path], sandbox);
  const mayHaveCopy = isOverlayPath(project, call.path) || existsSync(overlayFolder(project));
  return call.kind === "read" && !mayHaveCopy ? undefined : routeFileCall(event, call, sandbox);
}

/** An edit that needs text or a file that only the copy has fails before PreToolUse. */
function explainFailure(call: FinishedCall, sandbox: Sandbox): string | undefined {
  if (!call.failed || !changesFile(call) || call.response.includes("[sandbox]")) return undefined;
  const place = coverageOf(sandbox, call.path);
  if (!("name" in place)) return undefined;
  const file = sandboxFile(sandbox.project, place.name);
  if (place.kind === "original")
    return isChanged(file)
      ? `Your version of ${file.name} is its sandbox copy. Read and edit ${file.copy}`
      : undefined;
  const awaitsCopy = !existsSync(file.copy) && statSync(file.real, { throwIfNoEntry: false })?.isFile();
  return awaitsCopy ? `Read ${file.copy} first: that makes the copy.` : undefined;
}

export default defineHook({
  name: "sandbox",
  summary: "Sends the agent's edits to an overlay, for you to review and apply.",
  stage: "redirect",
  options: {
    paths: z
      ._default(z.array(z.string().check(z.minLength(1))), ["*"])
      .check(
        z.describe("What is covered, as .gitignore patterns. The last match decides, and `!` frees a path."),
      ),
  },
  on: {
    SessionStart: { timeout: 10, run: instructions },
    SubagentStart: { timeout: 10, run: instructions },
    PreToolUse: {
      tools: ["shell", "read", "write", "edit", "notebook", "grep", "glob"],
      timeout: 10,
      // A call that another guard has refused needs no copy.
      run: (event, context) => (context.decision === "deny" ? undefined : judge(event, context)),
    },
    PreSkillShellCommand: {
      timeout: 10,
      async run(event, context) {
        const { decision, reason } = (await judge(event, context)) ?? {};
        return decision && { decision, reason };
      },
    },
    PostToolBatch: {
      timeout: 10,
      run({ calls }, { project, options }) {
        const hints = calls.flatMap(
          (call) => explainFailure(call, { project, patterns: options.paths }) ?? [],
        );
        return hints.length > 0 ? tellModel([...new Set(hints)].join("\n")) : undefined;
      },
    },
    Stop: {
      timeout: 10,
      run({ sessionId }, { project, script }) {
        const pending = pendingNames(project);
        if (pending.length === 0 || !firstTimeInSession(sessionId, `sandbox ${pending.join()}`)) return;
        return tellPerson(`${plural(pending.length, "change")} to review: ${commandLine(script, "diff")}`);
      },
    },
  },
  status({ project }) {
    const { length } = pendingNames(project);
    return length > 0 ? `sandbox: ${plural(length, "change")} to review` : undefined;
  },
  groupCommands: true,
  commands: reviewCommands,
});
