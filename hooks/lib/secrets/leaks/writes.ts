import { aliasesOf } from "../../project/aliases.ts";
import { readSmallText } from "../../system/files.ts";
import { wouldBeTracked } from "../../project/git-tracking.ts";
import { ask, type Objection } from "../../api/outcomes.ts";
import { displayPath } from "../../system/paths.ts";
import type { Credential } from "../credentials.ts";
import { describeCredentials } from "./messages.ts";
import type { Secrets } from "./secrets.ts";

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
export function judgeCredentials(found: Credential[], path: string, secrets: Secrets): Objection | undefined {
  const before = [path, ...aliasesOf(secrets.project, path)]
    .map(readSmallText)
    .join("\n")
    .replaceAll("\r", "");
  const added = found.filter(({ value }) => !before.includes(value.replaceAll("\r", "")));
  return added.length > 0 ? askIfTracked(describeCredentials(added), path, secrets) : undefined;
}
