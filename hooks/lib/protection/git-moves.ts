/**
 * Git commands that take the hooks' setup out of the working tree. The client then drops the hooks for the
 * rest of the session, even if the files come back. Each file is followed through the line's git commands.
 */
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { isIgnored, repositoryRoot } from "../project/repository.ts";
import type { Analysis, Effect, GitEffect, SimpleCommand } from "../shell/analysis.ts";
import { type GitLine, gitLine, NEW_BRANCH, stashedPathspecs } from "../shell/git-line.ts";
import { covers, locate } from "../shell/locate.ts";
import { patternMatcher } from "../shell/patterns.ts";
import { isKnown } from "../shell/words.ts";
import { readSmallText } from "../system/files.ts";
import { git } from "../system/git.ts";
import { memoized } from "../system/memoized.ts";
import { ancestors, displayPath, realPath, toPosix } from "../system/paths.ts";

/** One version of a file. A settings file that starts no hooks is "inactive". */
type Version = "active" | "inactive" | "missing";

/** A file of the setup, as the commands so far have left it. */
interface SetupFile {
  path: string;
  root: string;
  /** For a settings file: what its text holds as long as it starts the hooks. */
  mark?: RegExp;
  /** Its version in the repository, at a revision or in the `INDEX`. Undefined where git knows no such revision. */
  stored: (revision: string) => Version | undefined;
  /** Where the line has changed that: HEAD, the index, and the branches that it has made. */
  refs: Map<string, Version>;
}

/** The verb of a git command, and the name of the hooks' file that it would remove. */
export interface HookRemoval {
  verb: string;
  file: string;
}

const INDEX = "";
const MARKS = [/hookpack/, /"hooks"\s*:\s*\[/];
const SCRIPTS = /\.claude\/hookpack(?:\.local)?(?=[\\/"])/;
const EXCLUDES = /^:(?:[!^]|\(exclude\))/;

/** The settings files that start hooks, each with a script that it runs. */
function setupFiles(project: string): Pick<SetupFile, "path" | "mark">[] {
  return ["settings.json", "settings.local.json"].flatMap((name) => {
    const path = join(project, ".claude", name);
    const text = readSmallText(path) ?? "";
    const mark = MARKS.find((each) => each.test(text));
    const scripts = (SCRIPTS.exec(text) ?? [])
      .map((folder) => join(project, folder, "hooks"))
      .filter(existsSync);
    return mark ? [{ path, mark }, ...scripts.map((script) => ({ path: script }))] : [];
  });
}

/** Each git call adds to the step, so one lists all the files of a revision, and only when that is asked for. */
function inRepository(root: string, files: Pick<SetupFile, "path" | "mark">[]): SetupFile[] {
  const nameOf = ({ path }: { path: string }): string => toPosix(relative(root, path));
  const list = (...args: string[]): string | undefined =>
    git(root, ["--literal-pathspecs", ...args, ...files.map(nameOf)]);
  const entriesAt = memoized((revision) => {
    if (revision === INDEX) return list("ls-files", "-sz", "--");
    const inTree = (tree?: string): string | undefined => tree && list("ls-tree", "-z", "--", tree.trim());
    // A branch without a commit holds no file.
    if (revision === "HEAD") return inTree(revision) ?? "";
    // As for git, a name may be that of a remote's branch.
    const onRemote = ["for-each-ref", "--count=1", "--format=%(objectname)", `refs/remotes/*/${revision}`];
    return inTree(`${revision}^{commit}`) ?? inTree(git(root, onRemote) || undefined);
  });
  const textOf = memoized((id) => git(root, ["cat-file", "blob", id]) ?? "");
  return files.map((file) => ({
    ...file,
    root,
    refs: new Map(),
    stored(revision) {
      const entries = entriesAt(revision)?.split("\0");
      const id = entries?.find((entry) => entry.endsWith(`\t${nameOf(file)}`))?.match(/\w{40,}/)?.[0];
      if (!id) return entries && "missing";
      return !file.mark || file.mark.test(textOf(id)) ? "active" : "inactive";
    },
  }));
}

/** Undefined for a revision that is not there yet. */
function versionAt({ refs, stored }: SetupFile, name: string): Version | undefined {
  const revision = name === "-" ? "@{-1}" : name;
  return refs.get(revision) ?? (isKnown(revision) ? stored(revision) : undefined);
}

const atHead = (file: SetupFile): Version => versionAt(file, "HEAD")!;
const staged = (file: SetupFile): Version => versionAt(file, INDEX) ?? "missing";

/** No pathspec means the whole tree. */
function isSelected({ path, root }: SetupFile, folder: string, pathspecs: string[]): boolean {
  const matches = (pathspec: string): boolean => {
    const named = pathspec.startsWith(":/") ? join(root, pathspec.slice(2)) : locate(folder, pathspec);
    return /[*?]/.test(pathspec)
      ? patternMatcher(toPosix(named).replace(/[[(]/g, "\\$&"))(toPosix(path))
      : covers(named, path);
  };
  const wanted = pathspecs.filter((each) => !EXCLUDES.test(each));
  const unwanted = pathspecs.filter((each) => EXCLUDES.test(each)).map((each) => each.replace(EXCLUDES, ""));
  return (wanted.length === 0 || wanted.some(matches)) && !unwanted.some(matches);
}

/** Git touches the file only if the two commits differ in it. True if that takes the hooks away. */
function moveTo(file: SetupFile, revision: string): boolean {
  const [from, to] = [atHead(file), versionAt(file, revision)];
  if (!to || to === from) return false;
  file.refs.set("HEAD", to).set(INDEX, to);
  return from === "active";
}

function discards(file: SetupFile, { git: action, folder, command }: GitEffect): boolean {
  if (action.action === "move-branch") return !action.branch && !!action.to && moveTo(file, action.to);
  if (action.action === "revert") {
    if (!isSelected(file, realPath(folder), action.pathspecs)) return false;
    const version = action.source ? versionAt(file, action.source) : staged(file);
    // `git checkout other -- .` only adds and replaces files.
    const deletes = action.pathspecs.length === 0 || gitLine(command).verb === "restore";
    return version === "inactive" || (version === "missing" && deletes && staged(file) !== "missing");
  }
  if (action.action !== "clean" || staged(file) !== "missing") return false;
  const flags = [action.folders ? ["-d"] : [], { no: [], too: ["-x"], only: ["-X"] }[action.ignored]].flat();
  const excludes = action.excludes.map((pattern) => `--exclude=${pattern}`);
  // Any pathspec implies -d, so the one that stands for "no pathspec" is left out.
  const pathspecs = action.folders ? action.pathspecs : [];
  const dryRun = ["-c", "core.quotePath=false", "clean", "--dry-run", ...flags, ...excludes];
  const listing = `\n${git(folder, [...dryRun, "--", ...pathspecs]) ?? ""}`.replaceAll("\n", " ");
  // The words around each path are in the person's language.
  const isListed = (path: string): boolean =>
    listing.includes(` ${toPosix(relative(realPath(folder), path))}${path === file.path ? "" : "/"} `);
  return ancestors(file.path).some(isListed);
}

function stashes(file: SetupFile, folder: string, line: GitLine): boolean {
  const { has } = line;
  const pathspecs = stashedPathspecs(line);
  if (!pathspecs || !isSelected(file, folder, pathspecs)) return false;
  if (staged(file) === "missing")
    return has("-a --all") || (has("-u --include-untracked") && !isIgnored(file.path));
  if (has("-S --staged") && staged(file) !== "active") return false;
  return (has("-k --keep-index") ? staged(file) : atHead(file)) !== "active";
}

/** Whether applying the change between two revisions takes the hooks away. */
function applies(file: SetupFile, from: string | undefined, to: string): boolean {
  if (!from || (versionAt(file, to) ?? "active") === "active") return false;
  return atHead(file) === "active" && versionAt(file, from) === "active";
}

/** A rebase starts from a checkout of the new base, unless the branch is on it already. */
function integrates(file: SetupFile, other: string, rebases: boolean): boolean {
  if ((versionAt(file, other) ?? "active") === "active" || atHead(file) !== "active") return false;
  const base = git(file.root, ["merge-base", "--end-of-options", "HEAD", other])?.trim();
  if (!rebases) return applies(file, base, other);
  return base !== git(file.root, ["rev-parse", `${other}^{commit}`])?.trim();
}

function takesAway(file: SetupFile, command: SimpleCommand, effects: Effect[]): boolean {
  if (effects.some((effect) => effect.command === command && "git" in effect && discards(file, effect)))
    return true;
  const line = gitLine(command);
  const { verb, operands, dashes, has, value } = line;
  const folder = realPath(line.folder);
  const [first, second] = operands;
  switch (verb) {
    case "add":
      if (!(first || has("-A --all -u --update")) || !isSelected(file, folder, operands)) return false;
      if (staged(file) !== "missing" || (!has("-u --update") && (has("-f --force") || !isIgnored(file.path))))
        file.refs.set(INDEX, "active");
      return false;
    case "commit":
      if (has("-a --all") && staged(file) !== "missing") file.refs.set(INDEX, "active");
      if (isSelected(file, folder, operands)) file.refs.set("HEAD", staged(file));
      return false;
    case "checkout":
    case "switch": {
      const namesFiles = operands.length > (dashes ?? 1);
      if (first && !namesFiles && moveTo(file, first)) return true;
      const made = value(NEW_BRANCH);
      if (made) file.refs.set(made, atHead(file));
      return verb === "switch" && has("--orphan") && staged(file) !== "missing";
    }
    case "stash":
      return stashes(file, folder, line);
    case "revert":
      return operands.some((commit) => applies(file, commit, `${commit}^`));
    case "cherry-pick":
      return operands.some((commit) => applies(file, `${commit}^`, commit));
    case "merge":
      return operands.some((other) => integrates(file, other, false));
    case "pull":
      return integrates(file, second ? `${first}/${second}` : "@{upstream}", has("-r --rebase"));
    case "rebase":
      if (has("--continue --abort --skip --quit")) return false;
      return integrates(file, value("--onto") ?? first ?? "@{upstream}", true);
    default:
      return false;
  }
}

/** The first git command that would take the hooks' setup out of the working tree. */
export function findHookRemoval({ commands, effects }: Analysis, project: string): HookRemoval | undefined {
  const root = repositoryRoot(realPath(project));
  const isHere = (command: SimpleCommand): boolean => {
    const { folder } = gitLine(command);
    return (
      !command.remote && isKnown(folder) && existsSync(folder) && repositoryRoot(realPath(folder)) === root
    );
  };
  const steps = commands.filter((command) => command.name === "git" && isHere(command));
  if (!root || steps.length === 0) return undefined;
  for (const file of inRepository(root, setupFiles(realPath(project)))) {
    const culprit = steps.find((command) => takesAway(file, command, effects));
    if (culprit) return { verb: gitLine(culprit).verb, file: displayPath(realPath(project), file.path) };
  }
  return undefined;
}
