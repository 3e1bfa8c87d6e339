import { posix } from "node:path";
import { git } from "../../system/git.ts";
import { groupBy } from "../../system/group-by.ts";
import { listSome } from "../../system/text.ts";
import type { Call } from "../commands.ts";
import { readCatalog } from "../pages/catalog.ts";
import { citationReader } from "../sources/citations.ts";
import { vaultPath } from "../vault.ts";
import { limitFlag, report, vaultOf } from "./call.ts";

/** For each folder of the project, the pages that cite its files and the files that none cites. */
export function coverageCommand(call: Call): void {
  const vault = vaultOf(call);
  const { pages, sources } = readCatalog(vault);
  const listing = git(vault.project, ["ls-files", "-zco", "--exclude-standard", "--", ...call.args]);
  if (listing === undefined) throw new Error(`git could not list ${call.args.join(" ") || vault.project}.`);
  const cited = citationReader(vault, sources, []);
  const citing = groupBy(pages, ({ file, value }) =>
    value.citations
      .map((entry) => cited(entry, file))
      .flatMap(({ kind, target }) => (kind === "code" ? target : [])),
  );
  const isCounted = (path: string): boolean =>
    path !== "" && !/(?:^|\/)\./.test(path) && !path.startsWith(`${vaultPath(vault)}/`);
  const byFolder = groupBy(listing.split("\0").filter(isCounted), (path) => [posix.dirname(path)]);
  const all = Array.from(byFolder, ([folder, paths]) => ({
    folder,
    files: paths.length,
    uncited: paths.filter((path) => !citing.has(path)).map((path) => posix.basename(path)),
    pages: [...new Set(paths.flatMap((path) => citing.get(path) ?? []))].map(({ file }) =>
      vaultPath(vault, file),
    ),
  })).sort((a, b) => b.uncited.length - a.uncited.length);
  const shown = all.slice(0, limitFlag(call, 40));
  const lines = shown.flatMap(({ folder, files, uncited, pages: citers }) => [
    `${folder}/: ${files - uncited.length} of ${files} cited${citers[0] ? `, by ${listSome(citers)}` : ""}`,
    ...(uncited[0] ? [`  not cited: ${listSome(uncited, 12)}`] : []),
  ]);
  if (all.length > shown.length) lines.push(`and ${all.length - shown.length} more folders`);
  report(call, { folders: shown }, lines.length > 0 ? lines : ["There are no files there."]);
}
