import type { ToolCall } from "../../api/events.ts";
import { isFolder } from "../../system/files.ts";
import type { Objection } from "../../api/outcomes.ts";
import { compileRegex } from "../../shell/regex.ts";
import { linesOf, selectAsked } from "./lines.ts";
import { refuseToShow } from "./messages.ts";
import { NARROW_THE_SEARCH, searchFolder } from "./search.ts";
import type { SecretContext } from "../../../secret-guard.ts";
import { secretsOf } from "./secrets.ts";

/** The client runs ripgrep on hidden files too, and splits `glob` at spaces and at commas outside braces. */
export async function judgeGrep(
  call: ToolCall & { kind: "grep" },
  context: SecretContext,
): Promise<Objection | undefined> {
  // Of a pattern that spans lines, the first line's part has to match.
  const pattern = call.multiline ? call.pattern.split(/\\n|\[\\s\\S\]|\.[*+]/)[0]! : call.pattern;
  const search = {
    patterns: [compileRegex(pattern, "extended", call.ignoreCase ? "gi" : "g")],
    globs: call.glob?.match(/(?:\{[^}]*\}|[^\s,])+/g) ?? [],
    types: call.fileType ? [call.fileType] : [],
    skipsIgnored: true,
    onlyMatching: call.onlyMatching,
  };
  const secrets = await secretsOf(context);
  if (!isFolder(call.path)) {
    const file = secrets.at(call.path);
    return file && selectAsked(linesOf(file), search, file.mixed).length > 0
      ? refuseToShow(file.name, file.instead)
      : undefined;
  }
  const [hit] = await searchFolder(call.path, search, secrets);
  return hit && refuseToShow(hit.file.name, NARROW_THE_SEARCH);
}
