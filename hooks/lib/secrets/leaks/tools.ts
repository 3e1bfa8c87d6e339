/** The leaks of a prompt, and of the tools that read, search and edit files. */
import { existsSync } from "node:fs";
import { changesFile, type FileEdit, type ToolCall } from "../../api/events.ts";
import { compileRegex } from "../../shell/patterns.ts";
import { isFolder, readSmallText } from "../../system/files.ts";
import { homeFolder, resolveFrom } from "../../system/paths.ts";
import { type Credential, findCredentials } from "../credentials.ts";
import { linesOf, selectAsked } from "./lines.ts";
import { searchFolder } from "./search.ts";
import {
  type Leak,
  type SecretFile,
  type Secrets,
  type SecretScope,
  secretsOf,
  type SecretSource,
} from "./secrets.ts";
import { leaksOfCredentials } from "./writes.ts";

/** The client runs ripgrep on hidden files too, and splits `glob` at spaces and at commas outside braces. */
async function shownByGrep(
  call: ToolCall & { kind: "grep" },
  secrets: Secrets,
): Promise<SecretFile | undefined> {
  // Of a pattern that spans lines, the first line's part has to match.
  const pattern = call.multiline ? call.pattern.split(/\\n|\[\\s\\S\]|\.[*+]/)[0]! : call.pattern;
  const search = {
    patterns: [compileRegex(pattern, "extended", call.ignoreCase ? "gi" : "g")],
    globs: call.glob?.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [],
    types: call.fileType ? [call.fileType] : [],
    skipsIgnored: true,
    withContext: call.withContext,
    onlyMatching: call.onlyMatching,
  };
  if (isFolder(call.path)) return (await searchFolder(call.path, search, secrets))[0]?.file;
  const file = secrets.at(call.path);
  return file && selectAsked(linesOf(file), search, file.kind === "settings file").length > 0
    ? file
    : undefined;
}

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

export async function leaksOfTool(call: ToolCall, scope: SecretScope): Promise<Leak[]> {
  if (changesFile(call)) {
    const found = findCredentials(textAfter(call));
    return found.length > 0 ? leaksOfCredentials(found, call.path, await secretsOf(scope)) : [];
  }
  if (call.kind !== "read" && !(call.kind === "grep" && call.showsLines)) return [];
  const secrets = await secretsOf(scope);
  const from = call.kind === "read" ? secrets.at(call.path) : await shownByGrep(call, secrets);
  return from ? [{ to: "conversation", from }] : [];
}

/** `@file`, `@file#L1-5` or `@"a file"`. The client attaches these with no tool call. */
const MENTION = /(?<!\S)@(?:"([^"#\n]+)|([^\s#]{0,500}\w))/g;

export async function leakOfPrompt(
  prompt: string,
  cwd: string,
  scope: SecretScope,
): Promise<Credential[] | SecretSource | undefined> {
  const credentials = findCredentials(prompt);
  if (credentials.length > 0) return credentials;
  const paths = [...prompt.matchAll(MENTION)]
    .map(([, quoted, bare]) => (quoted ?? bare)!.replace(/^~(?=\/)/, () => homeFolder() ?? "~"))
    .map((word) => resolveFrom(cwd, word))
    .filter(existsSync);
  return paths.length > 0 ? paths.map((await secretsOf(scope)).at).find(Boolean) : undefined;
}
