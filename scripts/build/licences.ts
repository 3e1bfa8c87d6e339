import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { readText } from "../../hooks/lib/system/files.ts";
import { packagePath } from "../cli/installed-package.ts";

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/;
/** A notice's heading already names its licence. */
const TITLE = /^\(?(?:The )?(?:MIT|ISC) License(?: \(MIT\))?\)?\s*\n/;

function noticeOf(folder: string): string {
  const manifest = JSON.parse(readText(join(folder, "package.json")) ?? "{}") as Record<string, string>;
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  const text = file ? readFileSync(join(folder, file), "utf8").trim() : "The package has no licence file.";
  const untitled = manifest.license ? text.replace(TITLE, "") : text;
  return `${manifest.name ?? basename(folder)} ${manifest.version ?? ""} (${manifest.license ?? "see below"})\n\n${untitled}`;
}

/** Packages under one licence each keep their copyright lines, and share one copy of its terms. */
function withSharedTerms(notices: string[]): string[] {
  const groups = new Map<string, { heads: string[]; terms: string }>();
  for (const notice of notices) {
    const start = Math.max(
      0,
      notice.search(/^(Permission (is hereby granted|to use)|Redistribution and use)/m),
    );
    const terms = notice.slice(start);
    // The same terms come wrapped at several widths, and with either kind of quotes.
    const key = terms.replace(/[\s"']+/g, " ");
    const group = groups.get(key) ?? { heads: [], terms };
    group.heads.push(notice.slice(0, start));
    groups.set(key, group);
  }
  return Array.from(groups.values(), ({ heads, terms }) => heads.join("") + terms);
}

/** A comment with hookpack's licence, and that of every package that has code among these modules. */
export function licenceComment(moduleIds: readonly string[]): string {
  const own = packagePath();
  const folders = new Set(moduleIds.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
  folders.delete(own);
  const notices = new Set([...folders].map(noticeOf).sort());
  const ownNotice = `hookpack\n\n${readFileSync(join(own, "LICENSE"), "utf8").trim()}`;
  const text = withSharedTerms([ownNotice, ...notices])
    .join("\n\n---\n\n")
    .replaceAll("*/", "* /")
    // One character outside ASCII would make Node decode the whole script several times more slowly.
    .replaceAll("\u00a9", "(c)")
    .replace(/[^\0-\x7f]/gu, (character) => `&#${character.codePointAt(0)};`);
  return `/*\n${text.replace(/[ \t\r]+$/gm, "")}\n*/\n`;
}
