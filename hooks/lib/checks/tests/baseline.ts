/** A temporary copy of the repository without the session's changes, in which tests can run and write. */
import {
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { secretFileKind } from "../../secrets/secret-files.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { isInside, realPath } from "../../system/paths.ts";
import { inTempFolder } from "../../system/temp-folder.ts";

export interface Undone {
  path: string;
  /** Null for a file that was not there. Without its content, no copy is made. */
  before: () => string | Buffer | null | undefined;
}

const MAX_BYTES = 1 << 30;
const MAX_FILES = 50_000;
const LEFT_OUT =
  /^(?:\.(?:git|claude|hookpack|angular|next|turbo|cache|vite.*|tox|\w+_cache)|__pycache__|coverage)$/;

/** Installed packages are linked. Links to the repository's own packages lead into the copy. */
function copyTree(root: string, copy: string, only?: string[]): void {
  const inCopy = (path: string): string => (isInside(root, path) ? copy + path.slice(root.length) : path);
  const isNeedless = (folder: string): boolean =>
    only?.every((each) => !isInside(folder, each) && (each === root || !isInside(each, folder))) ?? false;
  let [files, bytes] = [0, 0];
  function copyFolder(folder: string, holdsPackages: boolean): void {
    mkdirSync(inCopy(folder), { recursive: true });
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const { name } = entry;
      const path = join(folder, name);
      const has = (marker: string): boolean => entry.isDirectory() && existsSync(join(path, marker));
      if (LEFT_OUT.test(name) || path === copy || (has("CACHEDIR.TAG") && !has("pyvenv.cfg"))) continue;
      // Through a link, the copy's tools would write into these.
      if (holdsPackages && /^\.(?:tmp|astro|vue-global-types)$/.test(name)) continue;
      if (entry.isSymbolicLink())
        symlinkSync(inCopy(resolve(folder, readlinkSync(path))), inCopy(path), "junction");
      else if ((holdsPackages && !name.startsWith("@")) || has("pyvenv.cfg") || secretFileKind(path))
        symlinkSync(path, inCopy(path), "junction");
      else if (entry.isDirectory() && (holdsPackages || name === "node_modules")) copyFolder(path, true);
      else if (entry.isDirectory() && isNeedless(path)) symlinkSync(path, inCopy(path), "junction");
      else if (entry.isDirectory()) copyFolder(path, false);
      else if (entry.isFile()) {
        if (++files > MAX_FILES || (bytes += statSync(path).size) > MAX_BYTES) throw new Error("too large");
        copyFileSync(path, inCopy(path), constants.COPYFILE_FICLONE);
      }
    }
  }
  copyFolder(root, false);
}

/**
 * Gives `work` the copy's root. Undefined if no true copy can be made.
 * Work that writes nowhere else can name the `only` paths to copy, and other folders are linked.
 */
export function inBaseline<Value>(
  root: string,
  changes: Undone[],
  work: (copy: string) => Promise<Value>,
  { only }: { only?: string[] } = {},
): Promise<Value | undefined> {
  return inTempFolder("baseline", async (parent) => {
    const copy = join(parent, basename(root));
    const isReady = ignoringErrors(() => {
      copyTree(root, copy, only);
      for (const change of changes) {
        const [path, content] = [copy + change.path.slice(root.length), change.before()];
        if (content === undefined) return false;
        // Through a link, this would change the real file.
        if (!isInside(copy, realPath(path))) return false;
        mkdirSync(dirname(path), { recursive: true });
        if (content === null) rmSync(path, { force: true, recursive: true });
        else writeFileSync(path, content);
      }
      return true;
    });
    return isReady ? work(copy) : undefined;
  });
}
