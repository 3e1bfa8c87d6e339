/** What an edit tool will leave in a file, to tell afterwards whether someone else has saved it too. */
import type { ToolCall } from "../api/events.ts";
import { shortHash } from "../system/hash.ts";

export function textAfter(call: Extract<ToolCall, { kind: "write" | "edit" }>, text = ""): string {
  if (call.kind === "write") return call.content;
  if (!call.oldText) return call.newText;
  const unix = text.replaceAll("\r\n", "\n");
  return unix[call.replaceAll ? "replaceAll" : "replace"](call.oldText, () => call.newText);
}

/** Ignores line ends and a byte order mark, which git and the client's edit tools may change. */
export function hashOf(bytes: Buffer): string {
  return shortHash(bytes.toString("latin1").replace(/^\xEF\xBB\xBF|[\r\n]/g, ""));
}
