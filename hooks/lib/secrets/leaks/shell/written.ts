import { findCredentials } from "../../credentials.ts";
import type { FileEffect, SimpleCommand } from "../../../shell/analysis.ts";
import { isKnown } from "../../../shell/words.ts";
import type { Leak } from "../leak.ts";
import type { Secrets } from "../secrets.ts";
import { finalPath, leaksOfCopy, leaksOfCredentials } from "../writes.ts";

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
  return writes.flatMap(({ kind, path, source, text, command }) => {
    if (!isKnown(path) || kind === "delete" || kind === "move" || kind === "permissions") return [];
    if (source) {
      const file = secrets.at(source);
      return file ? leaksOfCopy(file, path, writes, secrets) : [];
    }
    const written = text && isKnown(text) ? text : `${text ?? ""}\n${textGivenTo(command)}`.trim();
    const found = findCredentials(written);
    const target = found.length > 0 && finalPath(path, writes);
    return target ? leaksOfCredentials(found, target, secrets) : [];
  });
}
