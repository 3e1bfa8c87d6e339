/** Tells a compiler's output from the agent's own work, where git does not ignore it. */
import { basename, relative } from "node:path";
import { git } from "../system/git.ts";
import { toPosix } from "../system/paths.ts";
import { mentions, type Window, wordsOf } from "./call-times.ts";

const COMPILED = /\.(?:[cm]?js|d\.[cm]?ts|pyi)(?:\.map)?$/;
const OUTPUT_FOLDER = /(?:^|\/)(?:dist|build|out|coverage)\//;
const OUTPUT_FLAGS = wordsOf("-o --outDir --outdir --out-dir --outFile --outfile --out-file");

/**
 * Gives a test for a file that a command has written or deleted. Hand-written files can show any two of the signs,
 * so it takes three: untracked, not named by the command, in an output folder, and named after a TypeScript file.
 */
export function outputTest(
  project: string,
): (path: string, command: Window, isUntracked: boolean) => boolean {
  let stems: Set<string> | undefined;
  function hasSource(name: string): boolean {
    stems ??= new Set(
      git(project, ["ls-files", "-zco", "--exclude-standard"])?.match(/[^/\0]+(?<!\.d)(?=\.[cm]?tsx?\0)/g),
    );
    return stems.has(basename(name).replace(COMPILED, ""));
  }
  return (path, command, isUntracked) => {
    if (!COMPILED.test(path)) return false;
    const name = toPosix(relative(project, path));
    const parts = wordsOf(name);
    // `--outfile=bundle.js` names the file, but as output.
    const isTarget = command.words.some(
      (word, index) => OUTPUT_FLAGS.includes(word) && command.words[index + 1] === parts[0],
    );
    const signs = [isUntracked, isTarget || !mentions(command, path), isTarget || OUTPUT_FOLDER.test(name)];
    const count = signs.filter(Boolean).length;
    return count === 3 || (count === 2 && hasSource(name));
  };
}
