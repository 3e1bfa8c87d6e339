/** Follows the index through a command line, to see whether a secret file ends up staged or committed. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { repositoryRoot } from "../../../project/working-tree.ts";
import { viaProject } from "../../../project/aliases.ts";
import { git } from "../../../system/git.ts";
import { type Analysis, type FileEffect, localWrites } from "../../../shell/analysis.ts";
import { gitList } from "../../../shell/git-answers.ts";
import { gitLine } from "../../../shell/git-line.ts";
import { isKnown } from "../../../shell/words.ts";
import type { Leak } from "../leak.ts";
import { holdsSharedSettings, type Secrets } from "../secrets.ts";
import { added, committed, isWithin, type PendingChanges, type Repository, unstaged } from "./git-index.ts";

const MAX_NARROW_LISTINGS = 5;

function ignoreRulesIn({ path, text = "" }: FileEffect): string[] {
  return basename(path) === ".gitignore" ? text.split(/\r?\n/).filter((rule) => rule && isKnown(rule)) : [];
}

function losesIgnoreRules({ kind, path, text }: FileEffect): boolean {
  const isRewritten = kind === "overwrite" && text !== undefined && isKnown(text);
  return basename(path) === ".gitignore" && (isRewritten || kind === "delete");
}

export function leaksOfStaging(analysis: Analysis, secrets: Secrets): Leak[] {
  const isSecret = (path: string): boolean => !!secrets.named(path) && !holdsSharedSettings(path);
  const writes = localWrites(analysis).filter(({ path }) => isKnown(path));
  const listings = new Map<string, string[]>();
  const pending: PendingChanges = { newSecrets: [], newIgnoreRules: [], lostIgnoreFiles: [] };
  const { newSecrets, newIgnoreRules, lostIgnoreFiles } = pending;
  const removed: string[] = [];
  const inCommits: string[] = [];
  let inIndex: string[] = [];

  /** After `git rm --cached`, the ignore rules apply to a file that was tracked. */
  const isNowIgnored = (path: string): boolean =>
    isWithin(removed)(path) &&
    (newIgnoreRules.length > 0 || git(dirname(path), ["check-ignore", "--no-index", path]) !== undefined);

  function repositoryAt(root: string): Repository {
    const list = (folder: string, args: string[]): string[] => {
      const key = [folder, ...args].join("\0");
      if (!listings.has(key))
        listings.set(
          key,
          gitList(folder, args)
            .map((file) => join(root, file))
            .filter(isSecret),
        );
      return listings.get(key)!;
    };
    return { root, list, ...pending, listsWholeTree: listings.size >= MAX_NARROW_LISTINGS };
  }

  for (const command of analysis.commands) {
    for (const write of writes.filter((each) => each.command === command)) {
      if (losesIgnoreRules(write)) lostIgnoreFiles.push(viaProject(secrets.project, write.path));
      if (write.kind === "delete" || write.kind === "move") continue;
      newIgnoreRules.push(...ignoreRulesIn(write));
      if (isSecret(write.path) && !existsSync(write.path))
        newSecrets.push(viaProject(secrets.project, write.path));
    }
    const line =
      command.name === "git" && !command.remote
        ? gitLine({ ...command, cwd: viaProject(secrets.project, command.cwd) })
        : undefined;
    const root = line && repositoryRoot(line.folder);
    if (!line || !root || !isKnown(line.folder)) continue;
    if (line.verb === "add" || line.verb === "stage")
      inIndex.push(...added(line, repositoryAt(root)).filter((path) => !isNowIgnored(path)));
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

  const files = [...new Set([...inCommits, ...inIndex])].map((path) => secrets.named(path)!.name);
  return files.length > 0 ? [{ to: inCommits.length > 0 ? "commit" : "index", files }] : [];
}
