/** Follows the index through a command line, to see whether a secret file ends up staged or committed. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { viaProject } from "../../../project/project.ts";
import { repositoryRoot, wouldBeTracked } from "../../../project/repository.ts";
import { type Analysis, type FileEffect, localWrites } from "../../../shell/analysis.ts";
import { gitList } from "../../../shell/git-answers.ts";
import { gitLine, type GitLine } from "../../../shell/git-line.ts";
import { isKnown, UNKNOWN } from "../../../shell/words.ts";
import { git } from "../../../system/git.ts";
import { isInside, resolveFrom } from "../../../system/paths.ts";
import { inTempFolder } from "../../../system/temp-folder.ts";
import { holdsSharedSettings, type Leak, type Secrets } from "../secrets.ts";

const MAX_NARROW_LISTINGS = 5;
const PATHSPEC_MAGIC = /^:|[*?[]/;

const isWithin = (areas: string[], path: string): boolean => areas.some((area) => isInside(area, path));

/** Where `git init` has yet to run, an empty repository elsewhere lets git apply the ignore rules. */
function listAsIfNew(folder: string, args: string[]): string[] {
  return inTempFolder("init", (empty) => {
    git(empty, ["init", "--bare", "--template=", "."]);
    return gitList(folder, [`--git-dir=${empty}`, "--work-tree=.", ...args]);
  });
}

/** The files and folders that the command takes out of the index again. */
function unstaged({ folder, verb, operands, has }: GitLine, root: string): string[] {
  if (verb !== "rm" && verb !== "reset" && !(verb === "restore" && has("-S --staged"))) return [];
  const paths = operands.filter((word) => !word.startsWith("HEAD")).map((word) => resolveFrom(folder, word));
  return paths.length > 0 || has("--soft") ? paths : [root];
}

export function leaksOfStaging(analysis: Analysis, secrets: Secrets): Leak[] {
  const isSecret = (path: string): boolean => !!secrets.named(path) && !holdsSharedSettings(path);
  const writes = localWrites(analysis).filter(({ path }) => isKnown(path));
  const listings = new Map<string, string[]>();
  // What the command line has done so far, which git cannot know yet.
  const newSecrets: string[] = [];
  const newExcludes: string[] = [];
  const lostIgnoreFiles: string[] = [];
  const removed: string[] = [];

  function noteWrite({ kind, path, text = UNKNOWN }: FileEffect): void {
    const isIgnoreFile = basename(path) === ".gitignore";
    if (isIgnoreFile && (kind === "delete" || (kind === "overwrite" && isKnown(text))))
      lostIgnoreFiles.push(viaProject(secrets.project, path));
    if (kind === "delete" || kind === "move") return;
    for (const rule of isIgnoreFile ? text.split(/\r?\n/) : [])
      if (rule && isKnown(rule)) newExcludes.push(`--exclude=${rule}`);
    if (isSecret(path) && !existsSync(path)) newSecrets.push(viaProject(secrets.project, path));
  }

  /** The secret files among those that a git command prints. */
  function list(root: string, folder: string, args: string[]): string[] {
    const key = [folder, ...args].join("\0");
    const lister = repositoryRoot(folder) ? gitList : listAsIfNew;
    const paths = (): string[] => lister(folder, args).map((name) => join(root, name));
    if (!listings.has(key)) listings.set(key, paths().filter(isSecret));
    return listings.get(key)!;
  }

  /** The secret files that were ignored only by a .gitignore which the command line replaces or deletes. */
  function noLongerIgnored(root: string): string[] {
    if (lostIgnoreFiles.length === 0) return [];
    const others = list(root, root, ["ls-files", "-z", "--others", ...newExcludes]);
    const ignoredBy = (path: string): string =>
      git(root, ["check-ignore", "-v", path])?.split(":", 1)[0] ?? "";
    return others.filter((path) => lostIgnoreFiles.includes(join(root, ignoredBy(path))));
  }

  /** After `git rm --cached`, the ignore rules apply to a file that was tracked. */
  const isNowIgnored = (path: string): boolean =>
    isWithin(removed, path) &&
    (newExcludes.length > 0 || git(dirname(path), ["check-ignore", "--no-index", path]) !== undefined);

  function added({ folder, operands, has }: GitLine, root: string): string[] {
    if (has("-n --dry-run") || (operands.length === 0 && !has("-A --all -u --update"))) return [];
    const pathspecs = operands.length > 0 && operands.every(isKnown) ? operands : [":/"];
    const areas = pathspecs.map((each) => (each === ":/" ? root : resolveFrom(folder, each)));
    const isCovered = (path: string): boolean => isWithin(areas, path);
    const [isForced, takesNew] = [has("-f --force"), !has("-u --update")];
    const others = ["--others", ...(isForced ? [] : ["--exclude-standard", ...newExcludes])];
    const choice = ["ls-files", "-z", "--full-name", "--modified", ...(takesNew ? others : [])];
    // Once git has been started many times, one listing of the whole tree is reused.
    const isPlain = !isForced && !pathspecs.some((each) => PATHSPEC_MAGIC.test(each));
    const present =
      isPlain && listings.size >= MAX_NARROW_LISTINGS
        ? list(root, root, choice).filter(isCovered)
        : list(root, folder, [...choice, "--", ...pathspecs]);
    const isTaken = (path: string): boolean => isForced || (newExcludes.length === 0 && wouldBeTracked(path));
    const coming = takesNew ? [...newSecrets.filter(isTaken), ...noLongerIgnored(root)] : [];
    return [...present.filter(existsSync), ...coming.filter(isCovered)].filter((path) => !isNowIgnored(path));
  }

  function committed({ folder, operands, has }: GitLine, root: string): string[] {
    if (has("--dry-run")) return [];
    const pathspecs = operands.filter(isKnown);
    const against = has("-a --all") || pathspecs.length > 0 ? "HEAD" : "--cached";
    const diff = ["diff", against, "-z", "--name-only", "--no-renames", "--no-relative", "--diff-filter=d"];
    return list(root, folder, [...diff, "--", ...pathspecs]).filter((path) => !isWithin(removed, path));
  }

  const inCommits: string[] = [];
  let inIndex: string[] = [];
  let isNew = false;
  for (const command of analysis.commands) {
    writes.filter((write) => write.command === command).forEach(noteWrite);
    if (command.name !== "git" || command.remote) continue;
    const line = gitLine({ words: command.words, cwd: viaProject(secrets.project, command.cwd) });
    isNew ||= line.verb === "init";
    const root = isKnown(line.folder) && (repositoryRoot(line.folder) ?? (isNew && line.folder));
    if (!root) continue;
    if (line.verb === "add" || line.verb === "stage") inIndex.push(...added(line, root));
    else if (line.verb === "commit") inCommits.push(...inIndex, ...committed(line, root));
    else {
      const gone = unstaged(line, root);
      removed.push(...gone);
      inIndex = inIndex.filter((path) => !isWithin(gone, path));
    }
  }

  const files = [...new Set([...inCommits, ...inIndex])].map((path) => secrets.named(path)!.name);
  return files.length > 0 ? [{ to: inCommits.length > 0 ? "commit" : "index", files }] : [];
}
