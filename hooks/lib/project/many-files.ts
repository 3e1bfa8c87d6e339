/** What git makes of many files. A call for each would cost a large repository seconds. */
import { dirname, relative } from "node:path";
import { git } from "../system/git.ts";
import { realEntry, toPosix } from "../system/paths.ts";
import { repositoryRoot } from "./repository.ts";

/** `ls-files` reads no list from its input, and a command line is short on Windows. With more, it lists all. */
const MAX_ARGUMENTS = 100;

/** Asks once for each repository. `pick` gets names from its top, each as `./name`, and returns some of them. */
function among(paths: string[], pick: (root: string, names: string[]) => string[]): Set<string> {
  const byRoot = new Map<string, [path: string, name: string][]>();
  for (const path of paths) {
    const entry = realEntry(path);
    const root = repositoryRoot(dirname(entry));
    if (!root) continue;
    if (!byRoot.has(root)) byRoot.set(root, []);
    byRoot.get(root)!.push([path, `./${toPosix(relative(root, entry))}`]);
  }
  return new Set(
    [...byRoot].flatMap(([root, files]) => {
      const names = files.map(([, name]) => name);
      // On macOS, git and the disk may spell an accent in different ways.
      const picked = new Set(pick(root, names).map((name) => name.normalize()));
      return files.flatMap(([path, name]) => (picked.has(name.normalize()) ? path : []));
    }),
  );
}

const list = (root: string, args: string[], names: string[] = []): string[] =>
  git(root, args, { input: names.join("\0") })?.split("\0") ?? [];

export const trackedAmong = (paths: string[]): Set<string> =>
  among(paths, (root, names) => {
    const wanted = names.length > MAX_ARGUMENTS ? [] : names;
    return list(root, ["--literal-pathspecs", "ls-files", "-z", ...wanted]).map((name) => `./${name}`);
  });

/** A tracked file is never ignored. */
export const ignoredAmong = (paths: string[]): Set<string> =>
  among(paths, (root, names) => list(root, ["check-ignore", "--stdin", "-z"], names));

/** The files for which .gitattributes sets this attribute. */
export const withAttribute = (attribute: string, paths: string[]): Set<string> =>
  among(paths, (root, names) =>
    list(root, ["check-attr", "--stdin", "-z", attribute], names).filter(
      (_, index, fields) => index % 3 === 0 && /^(?:set|true)$/.test(fields[index + 2]!),
    ),
  );
