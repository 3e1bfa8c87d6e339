/** Which files of a tree are the project's own, as git sees it. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { isDraft } from "../state/drafts.ts";
import { git, gitBytes } from "../system/git.ts";
import { decodeNames } from "../system/raw-names.ts";
import { entriesOf } from "../system/walk.ts";
import { foldersHolding, lstatOf } from "./entries.ts";
import type { Sandbox } from "./store.ts";

// These hold whatever the project's own ignore files say. A wiki that is not committed is still work.
const IGNORED = ["node_modules", ".venv/", "/.hookpack/", "**/.claude/worktrees/", "!/.llmwiki/"];
/** Prints `? <name>` for an untracked file, and `<tag> <mode> <hash> <stage>\t<name>` for a tracked one. */
const LIST = ["ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"];
const MAX_FILES = 500_000;

/** Keeps git to this very tree, never a repository above it, and from starting any of its hooks. */
export function gitOptions(top: string, gitFolder = join(top, ".git")): string[] {
  const quiet = ["-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"];
  return ["--git-dir", gitFolder, "--work-tree", top, ...quiet];
}

export function gitIn(
  top: string,
  args: string[],
  { gitFolder = join(top, ".git"), input = "" } = {},
): Buffer | undefined {
  return gitBytes(top, [...gitOptions(top, gitFolder), ...args], { input, timeoutMs: 120_000 });
}

/** Lets git apply the ignore files and attributes of a tree that is no repository. */
function emptyRepository({ records }: Sandbox): string {
  const folder = join(records, "empty.git");
  if (!existsSync(folder)) git(records, ["init", "--bare", "--template=", folder]);
  return folder;
}

const gitInAny = (sandbox: Sandbox, top: string, args: string[], input?: string): Buffer | undefined =>
  gitIn(top, args, { input }) ?? gitIn(top, args, { input, gitFolder: emptyRepository(sandbox) });

/** Those of which the project tells git to keep both sides' lines, as the wiki does for its log. */
export function mergedByUnion(sandbox: Sandbox, names: string[]): Set<string> {
  const args = ["check-attr", "--stdin", "-z", "merge"];
  const fields = String(gitInAny(sandbox, sandbox.root, args, names.join("\0"))).split("\0");
  return new Set(names.filter((_, index) => fields[3 * index + 2] === "union"));
}

/** The tracked files and those that git does not ignore, also in submodules. Some may have been deleted. */
export function sourcesIn(sandbox: Sandbox, top: string): string[] {
  const args = [...LIST, ...IGNORED.map((pattern) => `--exclude=${pattern}`)];
  const listed = gitInAny(sandbox, top, args);
  if (!listed) throw new Error(`the sandbox needs git, which could not list ${top}`);
  const names = new Set<string>();
  for (const line of decodeNames(listed).split("\0").slice(0, -1)) {
    const isTracked = !line.startsWith("?");
    const name = line.slice(isTracked ? line.indexOf("\t") + 1 : 2, line.endsWith("/") ? -1 : undefined);
    const isRepository = isTracked ? line.startsWith("160000", 2) : line.endsWith("/");
    if (isRepository && lstatOf(join(top, name))?.isDirectory())
      for (const each of sourcesIn(sandbox, join(top, name))) names.add(`${name}/${each}`);
    else if (!isDraft(name)) names.add(name);
  }
  if (names.size > MAX_FILES) throw new Error(`${top} has over ${MAX_FILES} files that git does not ignore`);
  return [...names];
}

/** The topmost files and folders that hold no source. A `.git` is among them. No link is followed. */
export function othersIn(top: string, sources: string[]): string[] {
  const [files, folders] = [new Set(sources), foldersHolding(sources)];
  // A Mac's disk may spell a name in another case, or compose its accents otherwise, than git does.
  const fold = (name: string): string => name.normalize().toLowerCase();
  let spellings: Map<string, string> | undefined;
  function asListed(name: string): string {
    if (files.has(name) || folders.has(name)) return name;
    spellings ??= new Map([...files, ...folders].map((each) => [fold(each), each]));
    const listed = spellings.get(fold(name));
    return listed && lstatOf(join(top, listed))?.ino === lstatOf(join(top, name))?.ino ? listed : name;
  }
  const below = (prefix: string): string[] =>
    entriesOf(join(top, prefix)).flatMap((entry) => {
      const name = asListed(prefix + entry.name);
      if (entry.kind === "folder" && folders.has(name)) return below(`${name}/`);
      return files.has(name) || folders.has(name) || isDraft(name) ? [] : name;
    });
  return below("");
}
