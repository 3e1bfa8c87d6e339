/** No entry holds a prompt, a command's output or a file's contents. `writeEntries` removes secrets. */
import {
  changesFile,
  defineHook,
  displayPath,
  type EventContext,
  type FinishedCall,
  type HookEvent,
  type HookResult,
  type ToolCall,
} from "hookpack";
import {
  confirmedCalls,
  type Entry,
  logCommand,
  statsCommand,
  type Verdict,
  withoutFileContents,
  writeEntries,
} from "hookpack/log";
import * as z from "zod/mini";

/** Later lines quote files and output. Of a list of findings, only the first one's file and line are kept. */
function firstLine(text: string): string {
  const [first = "", second = ""] = text.trimStart().split("\n", 2);
  const place = first.endsWith(":") ? /^\s*\S{1,300}?:\d+/.exec(second)?.[0] : undefined;
  return `${first.replace(/<\/?tool_use_error>/g, "")} ${place ?? ""}`;
}

function subjectOf(call: ToolCall, project: string): Partial<Entry> {
  if (call.kind === "shell") return { tool: call.tool, command: withoutFileContents(call.command) };
  return { tool: call.tool, path: "path" in call ? displayPath(project, call.path) : undefined };
}

/** Reads and searches are logged only when they fail. */
function describeCall(call: FinishedCall, project: string): Entry[] {
  const subject = { ...subjectOf(call, project), ms: call.durationMs };
  if (call.failed) return [{ type: "failure", ...subject, detail: firstLine(call.response) }];
  if (call.kind === "shell") return [{ type: "command", ...subject }];
  return changesFile(call) ? [{ type: "edit", ...subject }] : [];
}

async function describeEvent(event: HookEvent, project: string): Promise<Entry[]> {
  switch (event.name) {
    case "PostToolBatch":
      return (await confirmedCalls(event)).flatMap((call) => describeCall(call, project));
    case "SessionStart":
      return [{ type: "session", detail: event.source }];
    case "PreCompact":
      return [{ type: "compaction", detail: event.trigger }];
    case "StopFailure":
      return [{ type: "failure", detail: firstLine(event.lastMessage || event.error) }];
    default: {
      // The client's own side jobs, such as compaction, stop as agents without a type.
      const type = event.subagent?.type;
      const change = event.name === "SubagentStart" ? "started" : "stopped";
      return type ? [{ type: "subagent", detail: `${type} ${change}` }] : [];
    }
  }
}

function verdictOf({ outcome = {}, error, question }: HookResult, project: string): [Verdict, string?] {
  if (error !== undefined) return ["error", error];
  if (outcome.decision) return [outcome.decision, question ?? outcome.reason];
  if (outcome.redirectTo) return ["redirect", displayPath(project, outcome.redirectTo)];
  if (outcome.context) return ["context", outcome.context];
  return outcome.notice ? ["notice", outcome.notice] : ["pass"];
}

function describeResult(event: HookEvent, result: HookResult, project: string): Entry {
  const [decision, text] = verdictOf(result, project);
  // A call that has finished has an entry of its own.
  const namesCall = decision !== "pass" && "call" in event && !("calls" in event);
  return {
    type: "hook",
    hook: result.hook,
    event: event.name,
    decision,
    ms: Math.round(result.durationMs * 100) / 100,
    ...(namesCall && subjectOf(event.call, project)),
    detail: text && firstLine(text),
  };
}

const record = {
  timeout: 5,
  run(event: HookEvent, { project, options, afterReply }: EventContext<{ keepDays: number }>) {
    const write = async (): Promise<void> =>
      writeEntries(event, project, await describeEvent(event, project), options.keepDays);
    // A batch may wait for the client's own record, and shares its entry with the checks.
    return event.name === "PostToolBatch" ? afterReply(write) : write();
  },
};

// Not for StopFailure, after which the client may exit.
const inBackground = { ...record, background: "always" } as const;

export default defineHook({
  name: "activity-log",
  summary: "Records what the agent did, what each hook decided and how long it took.",
  stage: "report",
  options: {
    keepDays: z._default(z.int().check(z.gte(1)), 30).check(z.describe("How many days entries are kept.")),
  },
  on: {
    // Unlike PostToolUse, a batch also lists the calls that failed or were refused.
    PostToolBatch: inBackground,
    SessionStart: inBackground,
    SubagentStart: inBackground,
    SubagentStop: inBackground,
    PreCompact: inBackground,
    StopFailure: record,
  },
  observe(event, { project, options, afterReply }, results) {
    const entries = results.map((result) => describeResult(event, result, project));
    const write = (): Promise<void> => writeEntries(event, project, entries, options.keepDays);
    // A tool call need not wait. If the log cannot be written, the next prompt or stop says so.
    return "call" in event || "calls" in event ? afterReply(write) : write();
  },
  commands: { log: logCommand, stats: statsCommand },
});
