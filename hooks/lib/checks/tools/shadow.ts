/**
 * Some tools only work properly on files. To have them treat another text by a file's own rules,
 * without writing to the project, they run in a temporary folder that mirrors it.
 */
import { copyFileSync, existsSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { ancestors, isInside } from "../../system/paths.ts";
import { inTempFolder } from "../../system/temp-folder.ts";
import { foldersUp } from "./find.ts";

/** A text, to be treated by the rules for `path`. It may be an earlier text. */
export interface Source {
  path: string;
  text: string;
}

// A config's patterns count from where it really is, so a link to it would not do.
const CONFIG = /^\.|\.jsonc?$|\.config\./;

/** `work` is given the mirror of `cwd`, in which each of `sources` has its text. */
export function inShadow<Value>(
  project: string,
  cwd: string,
  sources: Source[],
  work: (cwd: string) => Value,
): Value {
  const root = foldersUp(project, cwd).at(-1)!;
  const folders = new Set(
    sources.flatMap(({ path }) => ancestors(dirname(path))).filter((each) => isInside(root, each)),
  );
  const texts = new Map(sources.map(({ path, text }) => [path, text]));
  return inTempFolder("shadow", (mirror) => {
    const mirrored = (path: string): string => join(mirror, relative(root, path));
    for (const folder of folders) mkdirSync(mirrored(folder), { recursive: true });
    for (const [path, text] of texts) writeFileSync(mirrored(path), text);
    for (const folder of [...folders].filter((each) => existsSync(each))) {
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const path = join(folder, entry.name);
        if (folders.has(path) || texts.has(path)) continue;
        // Windows lets anyone link to a folder, but not to a file.
        const isCopied = entry.isFile() && (CONFIG.test(entry.name) || process.platform === "win32");
        if (isCopied) copyFileSync(path, mirrored(path));
        else symlinkSync(path, mirrored(path), "junction");
      }
    }
    return work(mirrored(cwd));
  });
}
