import type { ToolCall } from "../lib/events.ts";
import type { Objection } from "../lib/outcomes.ts";
import { refuseToShow } from "./messages.ts";
import { compile } from "./patterns.ts";
import { judgeRead } from "./reads.ts";
import { isFolder, NARROW_THE_SEARCH, searchFolder } from "./search.ts";
import type { SecretContext } from "./secret-guard.ts";
import { secretsOf } from "./secrets.ts";

/** The client runs ripgrep on hidden files too, and splits `glob` at spaces and at commas outside braces. */
export async function judgeGrep(
  call: ToolCall & { kind: "grep" },
  context: SecretContext,
): Promise<Objection | undefined> {
  if (!isFolder(call.path)) return judgeRead(call.path, context);
  // Of a pattern that spans lines, the first line's part has to match.
  const pattern = call.multiline ? call.pattern.split(/\\n|\[\\s\\S\]|\.[*+]/)[0]! : call.pattern;
  const search = {
    patterns: [compile(pattern, "extended", call.ignoreCase ? "i" : "")],
    globs: call.glob?.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [],
    types: call.fileType ? [call.fileType] : [],
    skipsIgnored: true,
  };
  const [hit] = await searchFolder(call.path, search, await secretsOf(context));
  return hit && refuseToShow(hit.file.name, NARROW_THE_SEARCH);
}
