/** What an edit tool will leave in a file, and a hash by which to tell afterwards that it did. */
import type { ToolCall } from "../api/events.ts";
import { shortHash } from "../system/hash.ts";

export const withLf = (text = ""): string => text.replaceAll("\r\n", "\n");

/** An edit is made whichever line ends it and the file have. The result has LF. */
export function textAfter(call: Extract<ToolCall, { kind: "write" | "edit" }>, text?: string): string {
  if (call.kind === "write") return withLf(call.content);
  const [from, to] = [withLf(call.oldText), withLf(call.newText)];
  return from ? withLf(text)[call.replaceAll ? "replaceAll" : "replace"](from, () => to) : to;
}

/** Ignores line ends and a byte order mark, which git and the client's edit tools may change. */
export function hashOf(bytes: Buffer): string {
  return shortHash(bytes.toString("latin1").replace(/^\xEF\xBB\xBF|[\r\n]/g, ""));
}
