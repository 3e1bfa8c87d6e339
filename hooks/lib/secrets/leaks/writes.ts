/** Secrets that are written, copied or printed to a file that git would track. */
import { aliasesOf } from "../../project/project.ts";
import { wouldBeTracked } from "../../project/repository.ts";
import type { FileEffect, SimpleCommand } from "../../shell/analysis.ts";
import { isKnown } from "../../shell/words.ts";
import { readSmallText } from "../../system/files.ts";
import { displayPath } from "../../system/paths.ts";
import { type Credential, findCredentials } from "../credentials.ts";
import type { Leak, Secrets, SecretSource } from "./secrets.ts";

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
function finalPath(path: string, writes: FileEffect[]): string | undefined {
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

/** A credential that is spelled out in the text of a commit, a pull request, a chat or the like. */
export function leaksOfMessage(text: string, isSent?: boolean): Leak[] {
  const from = findCredentials(text);
  if (from.length === 0) return [];
  return [isSent ? { to: "network", from } : { to: "tracked file", file: "the commit's message", from }];
}

/** Editors whose new text is somewhere in their arguments or their input. */
const TAKES_TEXT = /^(?:g?sed|g?awk|perl|jq|yq|sd|ed|tee|patch|node|python[\d.]*|ruby|pwsh)$/;

function textGivenTo({ name, words, stdin }: SimpleCommand): string {
  if (!TAKES_TEXT.test(name)) return "";
  // The delimiter that ends sed's replacement is no part of the value.
  const args = name.endsWith("sed")
    ? words.map((word) => word.replace(/[/|#@]g?$/, "").replace(/[/|#](?=\w+ ?[=:])/g, "\n"))
    : words;
  return `${args.slice(1).join("\n")}\n${stdin?.text ?? ""}`;
}

export function leaksOfWrites(writes: FileEffect[], secrets: Secrets): Leak[] {
  // One command may write thousands of files and name each, so its text is not read again for every one.
  let last: (Pick<FileEffect, "command" | "text"> & { found: Credential[] }) | undefined;
  return writes.flatMap(({ kind, path, source, text, command }) => {
    if (!isKnown(path) || kind === "delete" || kind === "move" || kind === "permissions") return [];
    if (source) {
      const file = secrets.at(source);
      return file ? leaksOfCopy(file, path, writes, secrets) : [];
    }
    if (last?.command !== command || last.text !== text) {
      const written = text && isKnown(text) ? text : `${text ?? ""}\n${textGivenTo(command)}`.trim();
      last = { command, text, found: findCredentials(written) };
    }
    const { found } = last;
    const target = found.length > 0 && finalPath(path, writes);
    return target ? leaksOfCredentials(found, target, secrets) : [];
  });
}
