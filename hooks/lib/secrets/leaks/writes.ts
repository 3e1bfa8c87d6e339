import { aliasesOf } from "../../project/aliases.ts";
import { readSmallText } from "../../system/files.ts";
import { wouldBeTracked } from "../../project/git-tracking.ts";
import { displayPath } from "../../system/paths.ts";
import type { FileEffect } from "../../shell/analysis.ts";
import type { Credential } from "../credentials.ts";
import type { Leak, SecretSource } from "./leak.ts";
import type { Secrets } from "./secrets.ts";

function leaksIfTracked(
  from: SecretSource | Credential[],
  path: string,
  { project, isAllowed }: Secrets,
): Leak[] {
  const target = aliasesOf(project, path).at(-1)!;
  if (isAllowed(target) || !wouldBeTracked(target)) return [];
  return [{ to: "tracked file", file: displayPath(project, target), from }];
}

/** Where a file that the command line writes ends up: it is often moved into place, or deleted. */
export function finalPath(path: string, writes: FileEffect[]): string | undefined {
  const last = writes.findLast((write) => write.path === path);
  if (last?.kind !== "move") return last?.kind === "delete" ? undefined : path;
  return writes.find(({ command, source }) => command === last.command && source === path)?.path ?? path;
}

/** For secrets that are copied or printed to `path`. A copy with a secret file's name is caught when it is staged. */
export function leaksOfCopy(
  { name, kind }: SecretSource,
  path: string,
  writes: FileEffect[],
  secrets: Secrets,
): Leak[] {
  const target = finalPath(path, writes);
  return target && !secrets.named(target) ? leaksIfTracked({ name, kind }, target, secrets) : [];
}

/** For credentials that are written to `path`. Those that the file holds already do not count. */
export function leaksOfCredentials(found: Credential[], path: string, secrets: Secrets): Leak[] {
  const before = [path, ...aliasesOf(secrets.project, path)]
    .map(readSmallText)
    .join("\n")
    .replaceAll("\r", "");
  const added = found.filter(({ value }) => !before.includes(value.replaceAll("\r", "")));
  return added.length > 0 ? leaksIfTracked(added, path, secrets) : [];
}
