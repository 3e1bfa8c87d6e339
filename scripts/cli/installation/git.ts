/** Keeps personal files out of commits, and shared ones in them. */
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { textHash } from "../../../hooks/lib/system/hash.ts";
import { git } from "../../../hooks/lib/system/git.ts";
import { displayPath, realPath } from "../../../hooks/lib/system/paths.ts";
import { type Change, changeBetween } from "../changes.ts";
import { FILE_NAMES } from "./file-names.ts";
import type { Hashes } from "./file-plan.ts";
import { type ShippedFile, shippedText } from "./shipped-files.ts";

const IGNORE_NOTHING = "# No rule further up may keep a part of this folder from a commit.\n!*\n";
const [START, END] = ["# hookpack: personal files", "# hookpack: end"];
const BLOCK = new RegExp(`${START}(.*?)${END}\\r?\\n?`, "s");

export function isTracked(project: string, path: string): boolean {
  return Boolean(git(project, ["--literal-pathspecs", "ls-files", "--", path]));
}

/** The project's folder in each of the repository's other worktrees. `prefix` is its path from their top. */
function otherWorktrees(project: string, prefix: string): string[] {
  const tops = git(project, ["worktree", "list", "--porcelain"])?.match(/(?<=^worktree ).+/gm) ?? [];
  return tops.map((top) => resolve(top, prefix)).filter((folder) => realPath(folder) !== realPath(project));
}

/** Personal files are hidden through `.git/info/exclude`, since a change to `.gitignore` would itself show. */
export function planExclusions(project: string, hide: string[], show: string[] = []): Change[] {
  const [location, prefix = ""] =
    git(project, ["rev-parse", "--git-path", "info/exclude", "--show-prefix"])?.split("\n") ?? [];
  if (!location) return [];
  // Git goes by bytes, and the person's lines need not be UTF-8. Latin-1 carries each byte as one character.
  const pattern = (path: string): string =>
    Buffer.from(`/${prefix}${displayPath(project, path)}`.replace(/[\\*?[]| $/g, "\\$&")).toString("latin1");
  const file = resolve(project, location);
  const before = readBytes(file);
  const text = before?.toString("latin1") ?? "";
  const listed: string[] = BLOCK.exec(text)?.[1]?.match(/.+/g) ?? [];
  const leaving = show.filter((path) => !hide.includes(path) && listed.includes(pattern(path)));
  // All worktrees share this file, so a pattern stays while another of them has a file that it hides.
  const elsewhere = leaving.length > 0 ? otherWorktrees(project, prefix) : [];
  const isNeeded = (path: string): boolean =>
    elsewhere.some((folder) => existsSync(join(folder, displayPath(project, path))));
  const shown = leaving.filter((path) => !isNeeded(path)).map(pattern);
  const patterns = new Set([...listed.filter((each) => !shown.includes(each)), ...hide.map(pattern)]);
  if (patterns.size + listed.length === 0) return [];
  const block = patterns.size > 0 ? [START, ...patterns, END, ""].join("\n") : "";
  // At the top, the block needs no line end from the user's last line. Only a byte order mark has to come first.
  const after = text.replace(BLOCK, "").replace(/^(?:\xEF\xBB\xBF)?/, (mark) => mark + block);
  return changeBetween(file, before, after ? Buffer.from(after, "latin1") : undefined);
}

/** A `.gitignore` for the scripts' folder, only where a rule such as `*.lock` would drop some of its files. */
export function ignoreOverride(project: string, scripts: string, recorded: Hashes = {}): ShippedFile[] {
  const file = shippedText(`${basename(scripts)}/.gitignore`, IGNORE_NOTHING);
  // Once written, it hides the rule that called for it, so it is kept without asking git.
  if (recorded[file.name]?.includes(textHash(file.content))) return [file];
  // 0.1.0's .gitignore exempts hookpack.lock by name, so a rule such as `*.lock` is tested with another name.
  const paths = [...FILE_NAMES, "other.lock"].map((name) => join(scripts, name));
  const ignored = git(project, ["check-ignore", "--no-index", ...paths])?.match(/\n/g)?.length;
  return ignored && ignored < paths.length ? [file] : [];
}
