import type { FileEdit } from "../../api/events.ts";
import { readSmallText } from "../../system/files.ts";
import { findCredentials } from "../credentials.ts";
import type { Leak, SecretScope } from "./leak.ts";

/** An edit may replace only a value, and leave the name that makes it a credential in the file. */
function textAfter(call: FileEdit): string {
  if (call.kind === "write") return call.content;
  if (call.kind === "notebook") return call.source;
  const before = readSmallText(call.path) ?? "";
  const start = before.indexOf(call.oldText);
  if (start < 0) return call.newText;
  const earlierLines = before.slice(0, start).split("\n");
  const restOfLine = before.slice(start + call.oldText.length).split("\n", 1)[0];
  return `${"\n".repeat(earlierLines.length - 1)}${earlierLines.at(-1)}${call.newText}${restOfLine}`;
}

export async function leaksOfEdit(call: FileEdit, scope: SecretScope): Promise<Leak[]> {
  const found = findCredentials(textAfter(call));
  if (found.length === 0) return [];
  const secrets = await (await import("./secrets.ts")).secretsOf(scope);
  return (await import("./writes.ts")).leaksOfCredentials(found, call.path, secrets);
}
