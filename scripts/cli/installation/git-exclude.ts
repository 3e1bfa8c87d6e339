/** Personal files are hidden through `.git/info/exclude`, since a change to `.gitignore` would itself show. */
import { resolve } from "node:path";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { git } from "../../../hooks/lib/system/git.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { type Change, changeBetween } from "../changes/changes.ts";

const START = "# hookpack: personal files\n";
const END = "# hookpack: end\n";
const BLOCK = new RegExp(`${START}(.*?)${END}`, "s");

export function isTracked(project: string, path: string): boolean {
  return Boolean(git(project, ["--literal-pathspecs", "ls-files", "--", path]));
}

export function planExclusions(project: string, hide: string[], show: string[] = []): Change[] {
  const [location, prefix] =
    git(project, ["rev-parse", "--git-path", "info/exclude", "--show-prefix"])?.split("\n") ?? [];
  if (!location) return [];
  const pattern = (path: string): string =>
    `/${prefix}${displayPath(project, path)}`.replace(/[\\*?[]| $/g, "\\$&");
  const file = resolve(project, location);
  const before = readBytes(file);
  const text = before?.toString() ?? "";
  const listed = BLOCK.exec(text)?.[1]?.split("\n").filter(Boolean) ?? [];
  const shown = show.filter((path) => !hide.includes(path)).map(pattern);
  const patterns = new Set([...listed.filter((each) => !shown.includes(each)), ...hide.map(pattern)]);
  if (patterns.size + listed.length === 0) return [];
  const block = patterns.size > 0 ? `${START}${[...patterns].join("\n")}\n${END}` : "";
  // At the top, the block needs no line end from the user's last line.
  return changeBetween(file, before, block + text.replace(BLOCK, "") || undefined);
}
