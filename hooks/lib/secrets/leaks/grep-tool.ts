import type { ToolCall } from "../../api/events.ts";
import { compileRegex } from "../../shell/patterns.ts";
import { isFolder } from "../../system/files.ts";
import type { Leak, SecretScope } from "./leak.ts";
import { linesOf, selectAsked } from "./lines.ts";
import { searchFolder } from "./search.ts";
import { secretsOf } from "./secrets.ts";

/** The client runs ripgrep on hidden files too, and splits `glob` at spaces and at commas outside braces. */
export async function leaksOfGrep(call: ToolCall & { kind: "grep" }, scope: SecretScope): Promise<Leak[]> {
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
  const secrets = await secretsOf(scope);
  if (isFolder(call.path))
    return (await searchFolder(call.path, search, secrets)).map(({ file }) => ({
      to: "conversation",
      from: file,
    }));
  const file = secrets.at(call.path);
  const isShown = file && selectAsked(linesOf(file), search, file.kind === "settings file").length > 0;
  return isShown ? [{ to: "conversation", from: file }] : [];
}
