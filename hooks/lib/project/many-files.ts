/** What git makes of many files. A call for each would cost a large repository seconds. */
import { dirname, relative } from "node:path";
import { git } from "../system/git.ts";
import { realEntry, toPosix } from "../system/paths.ts";
import { repositoryRoot } from "./repository.ts";

/** Names are from the top of the repository, each as `./name`. A name with no answer is left out. */
type Question = (root: string, names: string[]) => [name: string, answer: string][];

/** A command line is short on Windows. With more names than this, git is asked about all its files. */
const MAX_ARGUMENTS = 100;

/** Asks once for each repository, and gives the answers by path. */
function among(paths: string[], ask: Question): Map<string, string> {
  const byRoot = new Map<string, [path: string, name: string][]>();
  for (const path of paths) {
    const entry = realEntry(path);
    const root = repositoryRoot(dirname(entry));
    if (!root) continue;
    if (!byRoot.has(root)) byRoot.set(root, []);
    byRoot.get(root)!.push([path, `./${toPosix(relative(root, entry))}`]);
  }
  const found = new Map<string, string>();
  for (const [root, files] of byRoot) {
    const names = files.map(([, name]) => name);
    // On macOS, git and the disk may spell an accent in different ways.
    const answers = new Map(ask(root, names).map(([name, answer]) => [name.normalize(), answer]));
    for (const [path, name] of files) {
      const answer = answers.get(name.normalize());
      if (answer !== undefined) found.set(path, answer);
    }
  }
  return found;
}

const onInput = (root: string, args: string[], names: string[]): string[] =>
  git(root, [...args, "--stdin", "-z"], { input: names.join("\0") })?.split("\0") ?? [];

const asArguments = (root: string, args: string[], names: string[]): string[] =>
  git(root, ["--literal-pathspecs", ...args, "-z", ...(names.length > MAX_ARGUMENTS ? [] : names)])?.split(
    "\0",
  ) ?? [];

export const trackedAmong = (paths: string[]): Map<string, string> =>
  among(paths, (root, names) => asArguments(root, ["ls-files"], names).map((name) => [`./${name}`, ""]));

/** A tracked file is never ignored. */
export const ignoredAmong = (paths: string[]): Map<string, string> =>
  among(paths, (root, names) => onInput(root, ["check-ignore"], names).map((name) => [name, ""]));

/** The two letters of `git status`, for each file that it lists. It may leave out an untracked one. */
export const statusOf = (paths: string[]): Map<string, string> =>
  among(paths, (root, names) =>
    asArguments(root, ["status", "--porcelain", "--no-renames"], names).map((line) => [
      `./${line.slice(3)}`,
      line.slice(0, 2),
    ]),
  );

/** The value that .gitattributes gives each file: `set`, `unset`, `unspecified` or a text. */
export const attributeOf = (attribute: string, paths: string[]): Map<string, string> =>
  among(paths, (root, names) => {
    const fields = onInput(root, ["check-attr", attribute], names);
    return names.map((name, index) => [name, fields[3 * index + 2] ?? ""]);
  });
