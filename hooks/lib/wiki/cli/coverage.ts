import { posix } from "node:path";
import { git } from "../../system/git.ts";
import { listSome } from "../../system/text.ts";
import type { Call } from "../commands.ts";
import { readCatalog } from "../pages/catalog.ts";
import { citationReader } from "../sources/citations.ts";
import { vaultPath } from "../vault.ts";
import { limitFlag, report, vaultOf } from "./call.ts";

interface Folder {
  folder: string;
  files: number;
  uncited: string[];
  pages: string[];
}

/** For each folder of the project, the pages that cite its files and the files that none cites. */
export function coverageCommand(call: Call): void {
  const vault = vaultOf(call);
  const { pages, sources } = readCatalog(vault);
  const listing = git(vault.project, ["ls-files", "-zco", "--exclude-standard", "--", ...call.args]);
  if (listing === undefined) throw new Error(`git could not list ${call.args.join(" ") || vault.project}.`);
  const cited = citationReader(vault, sources, []);
  const citing = new Map<string, string[]>();
  for (const { file, value } of pages) {
    for (const { kind, target } of value.citations.map((entry) => cited(entry, file))) {
      if (kind === "code") citing.set(target, [...(citing.get(target) ?? []), vaultPath(vault, file)]);
    }
  }
  const folders = new Map<string, Folder>();
  for (const path of listing.split("\0")) {
    if (!path || /(?:^|\/)\./.test(path) || path.startsWith(`${vaultPath(vault)}/`)) continue;
    const folder = posix.dirname(path);
    const entry = folders.get(folder) ?? { folder, files: 0, uncited: [], pages: [] };
    entry.files++;
    if (citing.has(path)) entry.pages = [...new Set([...entry.pages, ...citing.get(path)!])];
    else entry.uncited.push(posix.basename(path));
    folders.set(folder, entry);
  }
  const all = [...folders.values()].sort((a, b) => b.uncited.length - a.uncited.length);
  const shown = all.slice(0, limitFlag(call, 40));
  const lines = shown.flatMap(({ folder, files, uncited, pages: citers }) => [
    `${folder}/: ${files - uncited.length} of ${files} cited${citers[0] ? `, by ${listSome(citers)}` : ""}`,
    ...(uncited[0] ? [`  not cited: ${listSome(uncited, 12)}`] : []),
  ]);
  if (all.length > shown.length) lines.push(`and ${all.length - shown.length} more folders`);
  report(call, { folders: shown }, lines.length > 0 ? lines : ["There are no files there."]);
}
