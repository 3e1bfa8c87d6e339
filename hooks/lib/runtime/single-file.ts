/**
 * Starts a copied script. Node parses all of a file before it runs any, which would cost more than the
 * hook's work. So the file holds each chunk as a comment in a function, to be compiled when needed.
 */
import { statSync } from "node:fs";
import { basename } from "node:path";
import type { AnyHook } from "../api/hook.ts";
import { cachedLoader, versionOf } from "./cached-loader.ts";
import type { main } from "./main.ts";
import { kindOfInput, readInputOfEvent } from "../clients/input.ts";

/** By file name. The first is the entry. */
export type Chunks = Record<string, () => void>;

function sourceIn(holder: () => void): string {
  const text = holder.toString();
  // The build put a backslash into each star and slash, which would have ended the comment.
  return text.slice(text.indexOf("/*") + 2, text.lastIndexOf("*/")).replace(/\*\\(\\*\/)/g, "*$1");
}

export function start(chunks: Chunks, script: NodeJS.Module, nodeRequire: NodeJS.Require): void {
  const isMain = nodeRequire.main === script;
  const input = isMain ? readInputOfEvent() : undefined;
  const version = versionOf(statSync(script.filename));
  const purpose = input && kindOfInput(input);
  const load = cachedLoader(purpose, nodeRequire, (file) => ({
    version,
    wrapped: sourceIn(chunks[basename(file)]!),
  }));
  const entry = load(`${script.filename}/${Object.keys(chunks)[0]}`) as { hook: AnyHook; main: typeof main };
  script.exports = { hook: entry.hook };
  if (isMain) void entry.main(entry.hook, script.filename, input);
}
