/** Asks git which files an add or a commit would take, and looks for secret files among them. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { viaProject } from "../../lib/aliases.ts";
import { wouldBeTracked } from "../../lib/git-tracking.ts";
import { git } from "../../lib/git.ts";
import { ask, type Objection } from "../../lib/outcomes.ts";
import { ancestors, isInside, resolveFrom } from "../../lib/paths.ts";
import { type Analysis, type FileEffect, localWrites } from "../../lib/shell/analysis.ts";
import { parseArguments } from "../../lib/shell/arguments.ts";
import { COMMIT_SYNTAX, type GitLine, gitLine } from "../../lib/shell/git-line.ts";
import { isKnown } from "../../lib/shell/words.ts";
import { listSome } from "../../lib/text.ts";
import { holdsSharedSettings, type Secrets } from "../secrets.ts";

interface Repository {
  root: string;
  /** The secret files among those that a git command prints. */
  list: (folder: string, args: string[]) => string[];
  /** What the command line has done so far, which git cannot know yet. */
  newSecrets: string[];
  newIgnoreRules: string[];
  /** Git has been started so often that one listing of the whole tree should serve from here on. */
  isBusy: boolean;
}

const MOST_NARROW_LISTINGS = 5;
const PATHSPEC_MAGIC = /^:|[*?[]/;

function isWithin(areas: string[]): (path: string) => boolean {
  return (path) => areas.some((area) => isInside(area, path));
}

function added(
  { folder, args }: GitLine,
  { root, list, newSecrets, newIgnoreRules, isBusy }: Repository,
): string[] {
  const { operands, has } = parseArguments(args);
  if (has("-n --dry-run") || (operands.length === 0 && !has("-A --all -u --update"))) return [];
  const pathspecs = operands.length > 0 && operands.every(isKnown) ? operands : [":/"];
  const isForced = has("-f --force");
  const ignoring = isForced
    ? []
    : ["--exclude-standard", ...newIgnoreRules.map((rule) => `--exclude=${rule}`)];
  const choice = [
    "ls-files",
    "-z",
    "--full-name",
    "--modified",
    ...(has("-u --update") ? [] : ["--others", ...ignoring]),
  ];
  const isCovered = isWithin(pathspecs.map((each) => (each === ":/" ? root : resolveFrom(folder, each))));

  const isPlain = !isForced && !pathspecs.some((each) => PATHSPEC_MAGIC.test(each));
  const present =
    isPlain && isBusy ? list(root, choice).filter(isCovered) : list(folder, [...choice, "--", ...pathspecs]);
  const isTaken = (path: string): boolean =>
    isForced || (newIgnoreRules.length === 0 && wouldBeTracked(path));
  return [
    ...present.filter((path) => existsSync(path)),
    ...(has("-u --update") ? [] : newSecrets.filter(isCovered).filter(isTaken)),
  ];
}

function committed({ folder, args }: GitLine, { list }: Repository): string[] {
  const { operands, has } = parseArguments(args, COMMIT_SYNTAX);
  if (has("--dry-run")) return [];
  const pathspecs = operands.filter(isKnown);
  const against = has("-a --all") || pathspecs.length > 0 ? "HEAD" : "--cached";
  const names = ["-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=d"];
  return list(folder, ["diff", against, ...names, "--", ...pathspecs]);
}

/** The files and folders that the command takes out of the index again. */
function unstaged({ folder, verb, args }: GitLine, root: string): string[] {
  const { operands, has } = parseArguments(args);
  if (verb !== "rm" && verb !== "reset" && !(verb === "restore" && has("-S --staged"))) return [];
  const paths = operands.filter((word) => !word.startsWith("HEAD")).map((word) => resolveFrom(folder, word));
  return paths.length > 0 || has("--soft") ? paths : [root];
}

function ignoreRulesIn({ path, text = "" }: FileEffect): string[] {
  return basename(path) === ".gitignore" ? text.split(/\r?\n/).filter((rule) => rule && isKnown(rule)) : [];
}

export function judgeStaging(analysis: Analysis, secrets: Secrets): Objection[] {
  const isSecret = (path: string): boolean => !!secrets.named(path) && !holdsSharedSettings(path);
  const writes = localWrites(analysis).filter(
    ({ kind, path }) => kind !== "delete" && kind !== "move" && isKnown(path),
  );
  const listings = new Map<string, string[]>();
  const newSecrets: string[] = [];
  const newIgnoreRules: string[] = [];
  const removed: string[] = [];
  const inCommits: string[] = [];
  let inIndex: string[] = [];

  /** `git rm --cached` is how a tracked file comes under the ignore rules. */
  const isLetGo = (path: string): boolean =>
    isWithin(removed)(path) &&
    (newIgnoreRules.length > 0 || git(dirname(path), ["check-ignore", "--no-index", path]) !== undefined);

  function repositoryAt(root: string): Repository {
    const list = (folder: string, args: string[]): string[] => {
      const key = [folder, ...args].join("\0");
      const files =
        listings.get(key) ??
        (git(folder, args) ?? "")
          .split("\0")
          .filter(Boolean)
          .map((file) => join(root, file))
          .filter(isSecret);
      listings.set(key, files);
      return files;
    };
    return { root, list, newSecrets, newIgnoreRules, isBusy: listings.size >= MOST_NARROW_LISTINGS };
  }

  for (const command of analysis.commands) {
    for (const write of writes.filter((each) => each.command === command)) {
      newIgnoreRules.push(...ignoreRulesIn(write));
      if (isSecret(write.path) && !existsSync(write.path))
        newSecrets.push(viaProject(secrets.project, write.path));
    }
    const line =
      command.name === "git" && !command.remote
        ? gitLine({ ...command, cwd: viaProject(secrets.project, command.cwd) })
        : undefined;
    const root = line && ancestors(line.folder).find((folder) => existsSync(join(folder, ".git")));
    if (!line || !root || !isKnown(line.folder)) continue;
    if (line.verb === "add" || line.verb === "stage")
      inIndex.push(...added(line, repositoryAt(root)).filter((path) => !isLetGo(path)));
    else if (line.verb === "commit") {
      inCommits.push(
        ...inIndex,
        ...committed(line, repositoryAt(root)).filter((path) => !isWithin(removed)(path)),
      );
    } else {
      const gone = unstaged(line, root);
      removed.push(...gone);
      inIndex = inIndex.filter((path) => !isWithin(gone)(path));
    }
  }

  const names = [...new Set([...inCommits, ...inIndex])].map((path) => secrets.named(path)!.name);
  const advice = "Add such files to .gitignore, and unstage them with `git rm --cached`.";
  return names.length > 0
    ? [ask(`This ${inCommits.length > 0 ? "commits" : "stages"} secrets: ${listSome(names)}. ${advice}`)]
    : [];
}
