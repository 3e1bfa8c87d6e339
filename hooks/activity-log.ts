import * as z from "zod/mini";
import { changesFile, type HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Flag } from "./lib/api/commands.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import type { describeResult } from "./lib/log/describe.ts";
import { type Entry, quietRun, stamped } from "./lib/log/entry.ts";
import { append } from "./lib/log/store.ts";
import { type AfterCalls, unloggedCalls } from "./lib/log/unlogged.ts";

const options = {
  keepDays: z._default(z.int().check(z.gte(1)), 30).check(z.describe("How many days entries are kept.")),
};

type Options = OptionsOf<typeof options>;

const FILTERS: Record<string, Flag> = {
  since: { summary: "Only what is newer than an age (30m, 2h, 7d) or a date.", value: "when" },
  session: { summary: "Only one session: the start of its id, or `last`.", value: "id" },
  hook: { summary: "Only what this hook decided.", value: "name" },
};

function record(event: HookEvent, { project, options }: Context<Options>, entries: Entry[]): void {
  if (entries.length > 0)
    append(
      project,
      entries.map((entry) => stamped(event, entry)),
      options.keepDays,
    );
}

const recordEvent = {
  timeout: 5,
  async run(event: HookEvent, context: Context<Options>) {
    record(event, context, (await import("./lib/log/describe.ts")).describeEvent(event, context.project));
  },
};

const recordCalls = {
  timeout: 5,
  run(event: AfterCalls, context: Context<Options>) {
    const calls = unloggedCalls(event).filter(
      (call) => call.failed || call.kind === "shell" || changesFile(call),
    );
    return calls.length > 0 ? recordEvent.run({ ...event, calls }, context) : undefined;
  },
};

export default defineHook({
  name: "activity-log",
  summary: "Records what the agent did, what each hook decided and how long it took.",
  stage: "report",
  options,
  on: {
    // A batch lists failed and refused calls too, and the checkers start a process for it anyway.
    PostToolBatch: recordCalls,
    SessionStart: recordEvent,
    SubagentStart: recordEvent,
    SubagentStop: recordEvent,
    PreCompact: recordEvent,
    StopFailure: recordEvent,
  },
  observe(event, context, earlier) {
    const { project } = context;
    const recordAs = (describe: typeof describeResult): void =>
      record(
        event,
        context,
        earlier.map((result) => describe(event, result, project)),
      );
    // Most runs have no text to clear of secrets, and so need not load the means.
    if (!earlier.some(({ outcome, error }) => outcome ?? error)) return recordAs(quietRun);
    return import("./lib/log/describe.ts").then((loaded) => recordAs(loaded.describeResult));
  },
  commands: {
    log: {
      summary: "Show what the agent did and what the hooks decided.",
      example: "--type command --since 2h",
      flags: {
        ...FILTERS,
        type: {
          summary: "Only these: edit, command, failure, subagent, compaction, session, hook.",
          value: "types",
        },
        grep: { summary: "Only entries that hold this text.", value: "text" },
        all: { summary: "Also the runs in which a hook had nothing to say." },
        lines: {
          summary: "How many of the latest entries. Default: 50, or all with --since.",
          value: "count",
          short: "n",
        },
        follow: { summary: "Keep showing new entries as they come.", short: "f" },
        json: { summary: "One JSON object a line, as stored." },
      },
      run: async (context) => (await import("./lib/log/log.ts")).showLog(context),
    },
    stats: {
      summary: "Show what each hook caught, and its median and p95 cost.",
      example: "--since 7d",
      flags: { ...FILTERS, json: { summary: "The figures as JSON." } },
      run: async (context) => (await import("./lib/log/stats.ts")).showStats(context),
    },
  },
});
