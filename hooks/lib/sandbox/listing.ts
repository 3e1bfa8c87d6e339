/** Which files of a tree are the project's own, as git sees it. */
import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import { isDraft } from "../state/drafts.ts";
import { git, gitBytes } from "../system/git.ts";
import { decodeNames } from "../system/raw-names.ts";
import { entriesOf } from "../system/walk.ts";
import { lstatOf } from "./entries.ts";
import type { Sandbox } from "./store.ts";

// These hold whatever the project's own ignore files say. A wiki that is not committed is still work.
const IGNORED = ["node_modules", ".venv/", "/.hookpack/", "**/.claude/worktrees/", "!/.llmwiki/"];
const LIST = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
const MAX_FILES = 500_000;

/** Runs git on this very tree, never on a repository above it, and starts none of its hooks. */
export function gitIn(
  top: string,
  args: string[],
  { gitFolder = join(top, ".git"), input = "" } = {},
): Buffer | undefined {
  const quiet = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
  return gitBytes(top, ["--git-dir", gitFolder, "--work-tree", top, ...quiet, ...args], {
    input,
    timeoutMs: 120_000,
  });
}

/** Lets git apply the ignore files of a tree that is no repository. */
function emptyRepository({ records }: Sandbox): string {
  const folder = join(records, "empty.git");
  if (!existsSync(folder)) git(records, ["init", "--bare", "--template=", folder]);
  return folder;
}

/** The tracked files and those that git does not ignore, also in submodules. Some may have been deleted. */
export function sourcesIn(sandbox: Sandbox, top: string): string[] {
  const args = [...LIST, ...IGNORED.map((pattern) => `--exclude=${pattern}`)];
  const listed = gitIn(top, args) ?? gitIn(top, args, { gitFolder: emptyRepository(sandbox) });
  if (!listed) throw new Error(`the sandbox needs git, which could not list ${top}`);
  const names = new Set(decodeNames(listed).split("\0").slice(0, -1));
  if (names.size > MAX_FILES) throw new Error(`${top} has over ${MAX_FILES} files that git does not ignore`);
  const modules = decodeNames(gitIn(top, ["ls-files", "-z", "--stage"]) ?? Buffer.of());
  const nested = new Set(modules.match(/(?<=(?:^|\0)160000 [^\t]+\t)[^\0]+/g));
  return [...names].flatMap((name) => {
    if (!name.endsWith("/") && !nested.has(name)) return isDraft(name) ? [] : name;
    const folder = name.replace(/\/$/, "");
    if (!lstatOf(join(top, folder))?.isDirectory()) return folder;
    return sourcesIn(sandbox, join(top, folder)).map((each) => `${folder}/${each}`);
  });
}

/** The folders that hold `names`, each after its parent. The root is ".". */
export function foldersOf(names: string[]): Set<string> {
  const folders = new Set(["."]);
  const add = (folder: string): void => {
    if (folders.has(folder)) return;
    add(posix.dirname(folder));
    folders.add(folder);
  };
  for (const name of names) add(posix.dirname(name));
  return folders;
}

/** The topmost files and folders that hold no source. A `.git` is among them. */
export function othersIn(top: string, sources: string[]): string[] {
  const folders = foldersOf(sources);
  const known = new Set([...sources, ...folders]);
  return [...folders]
    .flatMap((folder) => entriesOf(join(top, folder)).map(({ name }) => `${folder}/${name}`))
    .map((name) => name.replace(/^\.\//, ""))
    .filter((name) => !known.has(name) && !isDraft(name));
}
