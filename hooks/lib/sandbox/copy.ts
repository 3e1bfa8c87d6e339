/**
 * Copies real files for the sandbox. Nothing is linked, since a program that writes in place would reach the
 * original.
 */
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  type Stats,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { hasCode } from "../system/errors.ts";
import { foldersUpTo } from "../system/paths.ts";
import { diskPath } from "../system/raw-names.ts";
import { sandboxText, type Trees } from "../system/sandbox-paths.ts";
import { entriesOf } from "../system/walk.ts";
import { git } from "../system/git.ts";
import { linkInSandbox, lstatOf, removeTree } from "./entries.ts";
import { gitIn } from "./listing.ts";
import type { Sandbox } from "./store.ts";

/** Launchers and editable installs, into which a package manager writes the project's path. */
const HOLDS_PATHS =
  /[\\/](?:(?:\.bin|bin|Scripts)[\\/][^\\/]+|[^\\/]+\.(?:pth|egg-link)|__editable__[^\\/]+\.py|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^\\/]*|config)$/;
const MAX_LAUNCHER_BYTES = 1 << 20;
export const NEVER_COPIED =
  /[\\/](?:__pycache__|\.claude[\\/]worktrees|node_modules[\\/]\.(?:cache|tmp|vite[\w-]*))$/;
const NOT_OF_THIS_CHECKOUT = /^(?:objects|worktrees|modules|lfs|commondir|gitdir|locked)$|\.lock$/;

/**
 * CMake's and Cargo's output holds the project's path, so a copy of it would build, test and write the real tree.
 * Inside a package, such a folder holds the package's own binaries.
 */
export const isTiedToPlace = (folder: string): boolean =>
  !/[\\/](?:node_modules|site-packages)[\\/]/.test(folder) &&
  ["CMakeCache.txt", ".rustc_info.json"].some((name) => existsSync(`${folder}/${name}`));

/** No copy gets a later time than `latestMs`. */
type Dated = { latestMs?: number };

/** The file keeps its time, so that a build still knows what is out of date. */
export function copyFile(trees: Trees & Dated, from: string, to: string, stats: Stats): void {
  if (stats.isSymbolicLink()) return symlinkSync(linkInSandbox(trees, from), diskPath(to));
  // Without EXCL, Node truncates the new file, after which ext4 flushes it. That doubles the time.
  copyFileSync(diskPath(from), diskPath(to), constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  utimesSync(diskPath(to), stats.atimeMs / 1000, Math.min(stats.mtimeMs, trees.latestMs ?? Infinity) / 1000);
}

function pointAtSandbox(trees: Trees, file: string): void {
  const bytes = readFileSync(diskPath(file));
  const text = bytes.toString();
  const moved = bytes.includes(0) ? text : sandboxText(trees, text);
  if (moved !== text) writeFileSync(diskPath(file), moved);
}

/** Gives the copy a repository of its own, which reads the real one's objects and writes only its own. */
function copyRepository(trees: Trees, from: string, to: string): void {
  const folders = gitIn(resolve(from, ".."), ["rev-parse", "--git-dir", "--git-common-dir"], {
    gitFolder: from,
  });
  const [own, common] = folders?.toString().split("\n") ?? [];
  if (!own || !common) return;
  mkdirSync(join(to, "objects/info"), { recursive: true });
  writeFileSync(join(to, "objects/info/alternates"), `${join(common, "objects")}\n`);
  // A linked worktree has its own HEAD, index and merge under way, and shares the rest. The first copy of a name stays.
  const isShared = (name: string): boolean =>
    /^(?:refs|packed-refs|reftable|config|hooks|info|shallow)$/.test(name);
  for (const folder of new Set([own, common]))
    for (const { name } of entriesOf(folder))
      if (!NOT_OF_THIS_CHECKOUT.test(name) && (folder === own || isShared(name)))
        copyAll(trees, join(folder, name), join(to, name));
  for (const file of ["config", "config.worktree"].map((name) => join(to, name)).filter(existsSync)) {
    git(trees.root, ["config", "--file", file, "--unset", "core.worktree"]);
    git(trees.root, ["config", "--file", file, "core.bare", "false"]);
  }
}

/** Copies what git ignores: a file, or a folder with all that is in it. What may not be read is left out. */
function copyAll(trees: Trees & Dated, from: string, to: string): void {
  if (/[\\/]\.git$/.test(from)) return copyRepository(trees, from, to);
  try {
    const stats = NEVER_COPIED.test(from) ? undefined : lstatOf(from);
    if (stats?.isDirectory() && !isTiedToPlace(from)) {
      mkdirSync(diskPath(to), { recursive: true });
      for (const { name } of entriesOf(from)) copyAll(trees, `${from}/${name}`, `${to}/${name}`);
    } else if (stats?.isFile() || stats?.isSymbolicLink()) {
      copyFile(trees, from, to, stats);
      if (stats.isFile() && stats.size < MAX_LAUNCHER_BYTES && HOLDS_PATHS.test(from))
        pointAtSandbox(trees, to);
    }
  } catch (error) {
    if (!hasCode(error, "EACCES", "ENOENT", "EEXIST")) throw error;
  }
}

export const makeFolderOf = (path: string): unknown =>
  mkdirSync(diskPath(dirname(path)), { recursive: true });

/**
 * Replaces `name` below `top` with a copy of the real one, which appears only once it is whole. False if there
 * is none.
 */
export function copyWhole(sandbox: Sandbox & Dated, top: string, name: string): boolean {
  const [to, part] = [join(top, name), join(sandbox.records, "part")];
  // A link on the way would lead the write out of the sandbox.
  if (foldersUpTo(top, dirname(to)).some((folder) => lstatOf(folder)?.isDirectory() === false)) return false;
  removeTree(part);
  copyAll(sandbox, join(sandbox.root, name), part);
  removeTree(to);
  if (!lstatOf(part)) return false;
  makeFolderOf(to);
  renameSync(part, diskPath(to));
  return true;
}
