import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readFileSync(join(folder, "package.json"), "utf8")) as Record<string, string>;
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file ? readFileSync(join(folder, file), "utf8").trim() : "The package has no licence file.";
  return `${manifest.name} ${manifest.version} (${manifest.license ?? "see below"})\n\n${text}`;
}

/** A comment with the licence of every package that has code among these modules. */
export function licenceComment(moduleIds: readonly string[], leading: string[] = []): string {
  const folders = new Set(moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  const notices = [...leading, ...[...folders].map(noticeOf).sort()];
  const text = notices.join("\n\n---\n\n").replaceAll("*/", "* /").replaceAll("\r", "");
  return text && `/*\n${text.replace(/[ \t]+$/gm, "")}\n*/\n`;
}
