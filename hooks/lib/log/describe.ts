/** What the log says of each event. No entry holds a prompt, a command's output or a file's contents. */
import { type FinishedCall, type HookEvent, type ToolCall } from "../api/events.ts";
import type { HookResult } from "../api/hook.ts";
import { displayPath } from "../system/paths.ts";
import { excerpt } from "../secrets/redact.ts";
import { withoutFileContents } from "./command-text.ts";
import { type Answer, type Entry, quietRun } from "./entry.ts";

/** Later lines quote files and output, so only the place that a list of findings starts with is kept. */
function firstLine(text: string): string {
  const [first = "", second = ""] = text.trimStart().split("\n", 2);
  const place = first.endsWith(":") ? /^\s*\S{1,300}?:\d+/.exec(second)?.[0] : undefined;
  return excerpt(`${first.replace(/<\/?tool_use_error>/g, "")} ${place ?? ""}`, 200);
}

function subjectOf(call: ToolCall, project: string): Partial<Entry> {
  if (call.kind === "shell")
    return { tool: call.tool, command: excerpt(withoutFileContents(call.command), 500) };
  return {
    tool: call.tool,
    path: "path" in call ? excerpt(displayPath(project, call.path), 500) : undefined,
  };
}

function describeCall(call: FinishedCall, project: string): Entry {
  const subject = { ...subjectOf(call, project), ms: call.durationMs };
  if (call.failed) return { type: "failure", ...subject, detail: firstLine(call.response) };
  return { type: call.kind === "shell" ? "command" : "edit", ...subject };
}

export function describeEvent(event: HookEvent, project: string): Entry[] {
  if ("calls" in event) return event.calls.map((call) => describeCall(call, project));
  switch (event.name) {
    case "SessionStart":
      return [{ type: "session", detail: event.source }];
    case "PreCompact":
      return [{ type: "compaction", detail: event.trigger }];
    case "StopFailure":
      return [{ type: "failure", detail: firstLine(event.lastMessage || event.error) }];
    case "SubagentStart":
    case "SubagentStop": {
      // The client's own side jobs, such as compaction, stop as agents without a type.
      const type = event.subagent?.type;
      const change = event.name === "SubagentStart" ? "started" : "stopped";
      return type ? [{ type: "subagent", detail: firstLine(`${type} ${change}`) }] : [];
    }
    default:
      return [];
  }
}

function answerOf({ outcome = {}, error }: HookResult, project: string): [Answer, string?] {
  if (error !== undefined) return ["error", error];
  if (outcome.decision) return [outcome.decision, outcome.reason];
  if (outcome.redirectTo) return ["redirect", displayPath(project, outcome.redirectTo)];
  if (outcome.context) return ["context", outcome.context];
  return outcome.notice ? ["notice", outcome.notice] : ["pass"];
}

export function describeResult(event: HookEvent, result: HookResult, project: string): Entry {
  const [decision, text] = answerOf(result, project);
  return {
    ...quietRun(event, result),
    decision,
    ...(decision !== "pass" && "call" in event && !("calls" in event) && subjectOf(event.call, project)),
    detail: text && firstLine(text),
  };
}
