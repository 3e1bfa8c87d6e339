/** How a check is declared. This part runs on every batch, so it only decides whether the check is due. */
import * as z from "zod/mini";
import { changesFile, type HookEvent } from "../api/events.ts";
import type { AnyHandler, AnyHook, EventContext, Hook, OptionSchemas, OptionsOf } from "../api/hook.ts";
import { mayWrite, onlyReads } from "../changes/call-times.ts";
import type { Outcome } from "../api/outcomes.ts";
import type { Change } from "../changes/session-changes.ts";
import { changeTracker, track } from "../changes/track.ts";
import { readState } from "../state/state.ts";
import { pathMatcher, type PathTest } from "../system/path-matcher.ts";
import { displayPath } from "../system/paths.ts";
import { plural } from "../system/text.ts";
import { checkState, hasLateRun } from "./check-state.ts";
import type { Finding } from "./findings.ts";
import { type GitMoment, gitMoments } from "./git-moments.ts";
import { type CheckEvent, REPORTERS } from "./reporter.ts";
import type { Silencer } from "./silencers.ts";
import { packageInUse, packageToWarm } from "./warming.ts";

/** One run of a check. */
export interface CheckRun {
  /** The check's name. */
  check: string;
  event: CheckEvent;
  /** The agent wants to stop, commit or push, so problems send it back to work. False after a batch of edits. */
  atGate: boolean;
  /** What it runs for. One command can both commit and push. */
  moments: ("edit" | "stop" | GitMoment)[];
  /** False for a batch that edited none of its files, and only collects a run that outlasted its budget. */
  isEdited: boolean;
  /** The session's changes to the check's files. At the gate, only those that this agent answers for. */
  changes: Change[];
  /** After a batch, once over 1,000 files have changed: `changes` has only the latest edits, each against the text that it found. */
  isPartial?: boolean;
}

/** What a run has found. An empty report, or none, is a pass. */
export interface Report {
  /** Every problem that the session has brought and that still stands. Each is told once, and again at the gate. */
  findings?: Finding[];
  /** A problem that has no place in a file, such as failing tests. */
  failure?: string;
  /** What is no problem but worth knowing: for the agent after a batch, for the person at the gate. */
  remark?: string;
  /** For the person. */
  notice?: string;
  /** Nothing was checked this time, so earlier findings do not count as mended. */
  skipped?: boolean;
  /** The findings are from before the latest edits. */
  stale?: boolean;
}

/** A hook that judges the session's changes. */
export interface Check<
  Schemas extends OptionSchemas = OptionSchemas,
  Options = OptionsOf<Schemas>,
> extends Omit<Hook<Schemas, Options>, "on"> {
  /** Which files concern it, by their path from the project's root. It runs only when one has changed. */
  files: RegExp | ((path: string, options: Options) => boolean);
  /** Whether it also runs after a shell command that may have written files. That costs a `git status`. */
  afterCommands?: (options: Options) => boolean;
  /** Handlers for other events. */
  on?: Hook<Schemas, Options>["on"];
  /** Default: all but TaskCompleted. `commit` and `push` come before the agent's git command. */
  events?: (Exclude<CheckEvent["name"], "PreToolUse"> | GitMoment)[];
  /** Ways to silence it. The gate questions each use once, and names those that stay to the person. */
  silencers?: Silencer[];
  /** How long the gate waits for it, in seconds. Default: 300. */
  timeout?: number;
  /** Its findings lead the message, and other checks' findings at the same places are left out. */
  comesFirst?: boolean;
  /** The line above the findings. */
  heading?: (count: number, atGate: boolean) => string;
  /** Starts its tools for the package in `folder`, where the agent has started or is reading. It should not wait for them. */
  warm?: (event: HookEvent, context: EventContext<Options>, folder: string) => Promise<void>;
  /** Runs before each of the agent's shell commands, if the check has the event `commit` or `push`. */
  beforeCommand?: (command: string, event: HookEvent, context: EventContext<Options>) => Promise<void>;
  /** Mends files before the formatter and the checks see them. It gets the changes of this turn. */
  fix?: (run: CheckRun, context: EventContext<Options>) => Promise<void>;
  run: (run: CheckRun, context: EventContext<Options>) => Report | void | Promise<Report | void>;
}

export type CheckContext = EventContext<{ gate: boolean; paths: string[] }>;

/** The longest that a batch of edits may wait for a tool in the worker. */
export const MAX_BUDGET_MS = 120_000;
const BATCH_SECONDS = MAX_BUDGET_MS / 1000 + 10;

/** Which files the `paths` option leaves to the check. */
export function inPaths({ project, options: { paths } }: CheckContext): PathTest | Promise<PathTest> {
  return paths.length > 0 ? pathMatcher(project, paths) : () => true;
}

export async function concerns({ files }: Check, context: CheckContext): Promise<PathTest> {
  const isInPaths = await inPaths(context);
  return (path) => {
    const name = displayPath(context.project, path);
    return (
      (files instanceof RegExp ? name.search(files) >= 0 : files(name, context.options)) && isInPaths(path)
    );
  };
}

const runner = (): Promise<typeof import("./run.ts")> => import("./run.ts");

function hookOf(check: Check): Hook {
  const { events = ["PostToolBatch", "Stop", "SubagentStop", "commit", "push"], timeout = 300, warm } = check;
  const on: AnyHook["on"] = { ...check.on };
  if (warm)
    on.SessionStart = (event: HookEvent, context: CheckContext) =>
      context
        .shared(track)
        .then(() => warm(event, context, packageInUse(event, check.name, context.project)));

  async function afterBatch(event: HookEvent<"PostToolBatch">, context: CheckContext): Promise<void> {
    const mayBeWritten = !!check.afterCommands?.(context.options) && event.calls.some(mayWrite);
    if (mayBeWritten) {
      await context.shared(track);
      await (await import("../changes/record.ts")).recordEvent(event, context.project);
    }
    const edits = event.calls.filter(changesFile).filter(({ failed }) => !failed);
    const isEdited =
      mayBeWritten ||
      (edits.length > 0 && edits.map(({ path }) => path).some(await concerns(check, context)));
    if (isEdited || hasLateRun(check.name, event, context.project))
      await (await runner()).runAfterBatch(check, event, context, isEdited);
    if (!warm) return;
    const cold = await packageToWarm(event, check.name, context.project, () => concerns(check, context));
    if (cold) await warm(event, context, cold);
  }

  function momentsOf(event: CheckEvent): CheckRun["moments"] {
    if (event.name === "PostToolBatch") return event.calls.some(changesFile) ? ["edit"] : [];
    if (event.name !== "PreToolUse") return ["stop"];
    return event.call.kind === "shell"
      ? gitMoments(event.call.command).filter((each) => events.includes(each))
      : [];
  }

  async function fixFirst(event: CheckEvent, context: CheckContext): Promise<void> {
    const moments = momentsOf(event);
    if (moments.length > 0 && context.options && context.decision !== "deny")
      await (await runner()).runFix(check, event, context, moments);
  }

  async function atGate(event: CheckEvent, context: CheckContext): Promise<Outcome | void> {
    if (event.name === "PreToolUse" && event.call.kind === "shell" && context.decision !== "deny")
      await check.beforeCommand?.(event.call.command, event, context);
    const moments = momentsOf(event);
    // Without its gate, a check that runs only there tells the person.
    const isWanted = context.options.gate || !events.includes("PostToolBatch");
    if (isWanted && moments.length > 0 && context.decision !== "deny")
      return (await runner()).runAtGate(check, event, context, moments);
  }

  const onlyRecords: AnyHandler["onlyRecords"] = (event, { project }) =>
    onlyReads(event) && !hasLateRun(check.name, event, project);
  const names = events.map((name) => (name === "commit" || name === "push" ? "PreToolUse" : name));
  for (const name of names) {
    if (name === "PostToolBatch")
      on[name] = { timeout: Math.min(timeout, BATCH_SECONDS), onlyRecords, run: afterBatch };
    else on[name] = { timeout, tools: name === "PreToolUse" ? ["shell"] : undefined, run: atGate };
  }
  const uses = [...(check.uses ?? []), changeTracker, ...names.map((name) => REPORTERS[name])];
  if (check.fix) {
    const handlers = names.map((name) => [name, { ...(on[name] as object), run: fixFirst }]);
    uses.push({ name: `${check.name}-fixes`, on: Object.fromEntries(handlers) });
  }
  const options = {
    ...check.options,
    gate: z._default(z.boolean(), true).check(z.describe("Whether its problems keep the agent working.")),
    paths: z
      ._default(z.array(z.string().check(z.minLength(1))), [])
      .check(z.describe("Only these files count, as patterns of a .gitignore. Empty means all.")),
  };
  const trust = { gate: "tightens", ...check.trust } as const;
  const status: Hook["status"] = ({ sessionId, project }) => {
    const open = readState<unknown[]>(checkState("told", check.name, { sessionId }, project)) ?? [];
    return open.length > 0 ? `${check.name}: ${plural(open.length, "open finding")}` : undefined;
  };
  return { stage: "check", runsProjectTools: true, status, ...check, options, trust, on, uses } as Hook;
}

/** Declares a check. Make the result its file's default export. */
export function defineCheck<Schemas extends OptionSchemas = Record<never, never>>(
  check: Check<Schemas>,
): Hook<Schemas> {
  return hookOf(check as unknown as Check) as unknown as Hook<Schemas>;
}
