import { aliasesOf } from "../lib/aliases.ts";
import type { ToolCall } from "../lib/events.ts";
import { wouldBeTracked } from "../lib/git-tracking.ts";
import { ask, type Objection } from "../lib/outcomes.ts";
import { displayPath } from "../lib/paths.ts";
import { findCredentials } from "../lib/secrets/credentials.ts";
import { describeCredentials } from "./messages.ts";
import type { SecretContext } from "./secret-guard.ts";
import { type Secrets, secretsOf, smallText } from "./secrets.ts";

type FileChange = ToolCall & { kind: "write" | "edit" | "notebook" };

/** `what` must not repeat the secret. */
export function askIfTracked(
  what: string,
  path: string,
  { project, isAllowed }: Secrets,
): Objection | undefined {
  const target = aliasesOf(project, path).at(-1)!;
  if (isAllowed(target) || !wouldBeTracked(target)) return undefined;
  return ask(
    `This writes ${what} to ${displayPath(project, target)}, which git would track. ` +
      "Keep secrets in a file that git ignores, and read them from the environment.",
  );
}

/** A credential that the file holds already is not this write's doing. */
export function judgeText(text: string, path: string, secrets: Secrets): Objection | undefined {
  const found = findCredentials(text);
  if (found.length === 0) return undefined;
  const before = [path, ...aliasesOf(secrets.project, path)].map(smallText).join("\n").replaceAll("\r", "");
  const added = found.filter(({ value }) => !before.includes(value.replaceAll("\r", "")));
  return added.length > 0 ? askIfTracked(describeCredentials(added), path, secrets) : undefined;
}

/** An edit may replace only a value, and leave the name that makes it a credential in the file. */
function textAfter(call: FileChange): string {
  if (call.kind === "write") return call.content;
  if (call.kind === "notebook") return call.source;
  const before = smallText(call.path) ?? "";
  const start = before.indexOf(call.oldText);
  if (start < 0) return call.newText;
  const earlierLines = before.slice(0, start).split("\n");
  const restOfLine = before.slice(start + call.oldText.length).split("\n", 1)[0];
  return `${"\n".repeat(earlierLines.length - 1)}${earlierLines.at(-1)}${call.newText}${restOfLine}`;
}

export async function judgeEdit(call: FileChange, context: SecretContext): Promise<Objection | undefined> {
  return judgeText(textAfter(call), call.path, await secretsOf(context));
}
