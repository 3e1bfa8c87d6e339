import {
  changesFile,
  defineHook,
  displayPath,
  type EventContext,
  firstTimeInSession,
  type HookEvent,
  isInside,
  messageOf,
  type OptionsOf,
  type OutcomeOf,
  plural,
} from "hookpack";
import {
  abandonWrites,
  changeTracker,
  finishWrites,
  hasConflict,
  mayWrite,
  onlyReads,
  startWrites,
} from "hookpack/changes";
import { leavesToolsCold, markReported, workerCommands } from "hookpack/checks";
import type { DueFile, Obstacle } from "hookpack/checks/format";
import {
  type Analysis,
  analysisOf,
  type FileEffect,
  gitLine,
  isKnown,
  localWrites,
  UNKNOWN,
} from "hookpack/shell";
import * as z from "zod/mini";

const options = {
  commands: z
    ._default(z.record(z.string().check(z.minLength(1)), z.string()), {})
    .check(
      z.describe(
        "Shell commands by glob, used instead of the project's formatter. `{file}` is the file to rewrite; an empty command leaves it alone.",
      ),
    ),
  wholeFiles: z
    ._default(z.boolean(), false)
    .check(
      z.describe("Format the whole of each file that the agent wrote, not only the lines that it touched."),
    ),
};

type Context = EventContext<OptionsOf<typeof options>>;

/** No file is begun after this long. The time-out leaves room to finish the last one. */
const PASS_SECONDS = 60;
const timeout = 2 * PASS_SECONDS;
const MAX_NOTES = 5;
const MAX_FILES_PER_COMMAND = 1000;

const KEPT_BY_A_TOOL =
  /(?:^|\/)(?:node_modules|\.git)\/|(?:[-.]lock\.(?:json|ya?ml)|shrinkwrap\.json|\.lock|\.min\.\w+)$/;
const GENERATED = /@generated|do not (?:edit|modify)|auto-?(?:matically )?generated/i;

const WHY_NOT: Record<Obstacle["kind"], (obstacle: Obstacle) => string> = {
  "too large": () => "it is larger than 2 MB.",
  "not text": () => "it is not UTF-8.",
  committed: () => "it is already committed.",
  syntax: ({ detail }) => `it has a syntax error. ${detail}`,
  "command failed": ({ command, detail }) => `\`${command}\` failed. ${detail}`.trimEnd(),
};

const engine = (): Promise<typeof import("hookpack/checks/format")> => import("hookpack/checks/format");

/** Where the text at `path` was before `fills` moved or copied it there. Undefined for a program's output. */
function originOf(path: string, fills: FileEffect[]): string | undefined {
  for (const { path: target, source } of fills.toReversed()) {
    if (source && isInside(target, path)) path = source + path.slice(target.length);
    else if (target === path) return undefined;
  }
  return isKnown(path) ? path : undefined;
}

/**
 * The files that the agent writes by hand, each with the file that holds its earlier text. What a script
 * writes, a program's output, a download, a copy and a moved file are not the agent's own writing.
 */
function writtenByHand(analysis: Analysis): Map<string, string> {
  const origins = new Map<string, string>();
  const fills: FileEffect[] = [];
  for (const write of localWrites(analysis)) {
    const { kind, command, path, text = UNKNOWN, source } = write;
    if (!isKnown(path) || !["append", "create", "overwrite", "edit"].includes(kind)) continue;
    const isTyped = !source && (isKnown(text) || text.replaceAll(UNKNOWN, "").trim() !== "");
    if (command.script || !(isTyped || kind === "edit")) {
      fills.push(write);
      origins.delete(path);
    } else if (kind === "edit" || text.trim() !== "") {
      const origin = originOf(path, fills);
      if (origin) origins.set(path, origin);
    }
  }
  return new Map([...origins].slice(0, MAX_FILES_PER_COMMAND));
}

async function formatOne(
  due: DueFile,
  event: HookEvent,
  context: Context,
): Promise<Obstacle | "conflict" | void> {
  const { formatFile, readFormattable } = await engine();
  const file = !KEPT_BY_A_TOOL.test(displayPath(context.project, due.path)) && readFormattable(due);
  if (!file) return;
  const text = file.bytes?.toString() ?? "";
  // Markdown and HTML formatters take the markers for content, and rewrite them.
  if (hasConflict(text)) return "conflict";
  if (!file.byEditTool && GENERATED.test(text.slice(0, 500))) return;
  const obstacle = await formatFile(file, event, context);
  // The marker between the sides may be the last to go. In a file that parses, it underlines a heading.
  return obstacle?.kind === "syntax" && /^={7}$/m.test(text) ? "conflict" : obstacle;
}

/** Formats the files that are due. The agent hears of trouble with a file, the person of trouble with a tool. */
async function formatDue(event: HookEvent, context: Context): Promise<{ context: string; notice: string }> {
  const files = (await engine()).dueFiles(event, context.project);
  const deadline = Date.now() + PASS_SECONDS * 1000;
  const notes: string[] = [];
  const failures = new Set<string>();
  for (const [index, file] of files.entries()) {
    if (Date.now() > deadline) {
      failures.add(`Ran out of time with ${plural(files.length - index, "file")} left.`);
      break;
    }
    const obstacle = await formatOne(file, event, context).catch((error: unknown) => {
      failures.add(`Not formatting: ${messageOf(error)}`);
    });
    file.done?.(obstacle !== undefined);
    if (!obstacle || obstacle === "conflict") continue;
    const name = displayPath(context.project, file.path);
    notes.push(`${name} was not formatted: ${WHY_NOT[obstacle.kind](obstacle)}`);
    if (event.name === "PostToolBatch") markReported(context, file.path);
  }
  const hidden = notes.splice(MAX_NOTES).length;
  return {
    context: [...notes, ...(hidden > 0 ? [`and ${hidden} more`] : [])].join("\n"),
    notice: [...failures].filter((failure) => firstTimeInSession(event.sessionId, failure)).join("\n"),
  };
}

/** Keeps the text of each file that the call will write. Before a commit, formats what is waiting. */
async function beforeCall(
  event: HookEvent<"PreToolUse">,
  context: Context,
): Promise<OutcomeOf<"PreToolUse"> | void> {
  const { call } = event;
  if (context.decision === "deny") return;
  if (changesFile(call)) {
    const path = context.redirectTo ?? call.path;
    await (await engine()).formatAhead(call, path, context);
    return startWrites(event, context, [path]);
  }
  const analysis = mayWrite(call) && (await analysisOf(context).catch(() => undefined));
  if (!analysis) return;
  const commits = analysis.commands.some((each) => each.name === "git" && gitLine(each).verb === "commit");
  const outcome = commits ? await formatDue(event, context) : undefined;
  const origins = writtenByHand(analysis);
  await startWrites(event, context, [...origins.keys()], origins);
  return outcome;
}

/** Edits are formatted at once. What the shell wrote waits for a commit or the end of the turn. */
async function afterBatch(
  event: HookEvent<"PostToolBatch">,
  context: Context,
): Promise<OutcomeOf<"PostToolBatch"> | void> {
  if (event.calls.some((call) => changesFile(call) && !call.failed)) return formatDue(event, context);
  finishWrites(event);
  if (leavesToolsCold(event)) await (await engine()).warmPrettier(context);
}

/** The agent has stopped, so the person hears it all. */
async function atTurnEnd(event: HookEvent, context: Context): Promise<OutcomeOf<"Stop">> {
  const { context: notes, notice } = await formatDue(event, context);
  return { notice: `${notes}\n${notice}`.trim() };
}

const afterCommand = { tools: ["shell"], background: "follow-up", run: finishWrites } as const;

export default defineHook({
  name: "format",
  summary: "Formats what the agent wrote, with the project's own formatter.",
  stage: "format",
  options,
  runsProjectTools: true,
  uses: [changeTracker],
  on: {
    SessionStart: async (_, context) => (await engine()).warmPrettier(context),
    UserPromptSubmit: abandonWrites,
    PreToolUse: { tools: ["shell", "edit", "write", "notebook"], timeout, run: beforeCall },
    PostToolUse: afterCommand,
    PostToolUseFailure: afterCommand,
    PostToolBatch: { timeout, onlyRecords: onlyReads, run: afterBatch },
    Stop: { timeout, run: atTurnEnd },
    SubagentStop: { timeout, run: atTurnEnd },
  },
  commands: workerCommands(async () => (await engine()).loadService()),
  setup: {
    problems: async ({ project, options }) =>
      Object.keys(options.commands).length > 0
        ? []
        : (await import("hookpack/checks/setup")).formatProblems(project),
  },
});
