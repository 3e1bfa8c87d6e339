/** `hookpack/changes/outgoing`: the files that a command line would commit or push. */
import { resolve } from "node:path";
import { ignoredAmong, trackedAmong } from "../../project/many-files.ts";
import { currentBranch, repositoryRoot } from "../../project/repository.ts";
import { type Analysis, type FileEffect, localWrites } from "../../shell/analysis.ts";
import { gitList, readGit } from "../../shell/git-answers.ts";
import { type GitLine, gitLine, NEW_BRANCH, plainPaths } from "../../shell/git-line.ts";
import { isKnown } from "../../shell/words.ts";
import { isFolder } from "../../system/files.ts";
import { groupBy } from "../../system/group-by.ts";
import { isInside } from "../../system/paths.ts";

/** Absolute paths in the project's working tree, deleted files included. */
export interface Outgoing {
  commit: string[];
  push: string[];
  /** Those that would go out with another text than is on disk now: another branch's, or one that the line writes first. */
  unseen: string[];
}

/** The checkout, as the commands so far would leave it. */
interface Checkout {
  root: string;
  branch?: string;
  /** The revision that is checked out, and those that are merged into it. */
  heads: string[];
  added: string[];
  written: string[];
}

const NAMES = ["--name-only", "--no-renames", "-z"];
const LOG = ["log", ...NAMES, "--no-show-signature", "--format="];

const isRevision = (root: string, name: string): boolean =>
  isKnown(name) && readGit(root, ["rev-parse", "--verify", "--quiet", `${name}^{commit}`]) !== undefined;

const writesFile = ({ kind, path, command }: FileEffect): boolean =>
  /create|overwrite|append|edit/.test(kind) && command.name !== "mkdir" && isKnown(path) && !isFolder(path);

function pathsFrom(root: string, folder: string, args: string[]): string[] {
  return gitList(folder, args).map((name) => resolve(root, name));
}

/** The files that the line's pathspecs cover, of the kind that `flag` asks `git ls-files` for. */
function covered({ root, written }: Checkout, { folder, operands }: GitLine, flag: string): string[] {
  const pathspecs = operands.length > 0 && operands.every(isKnown) ? operands : [":/"];
  const listing = ["ls-files", "-z", "--full-name", "--exclude-standard", flag, "--", ...pathspecs];
  const places = plainPaths(folder, pathspecs) ?? [root];
  const coming = written.filter((path) => places.some((place) => isInside(place, path)));
  const [tracked, ignored] = [trackedAmong(coming), ignoredAmong(coming)];
  const isTaken = (path: string): boolean => tracked.has(path) || (flag === "-mo" && !ignored.has(path));
  return [...pathsFrom(root, folder, listing), ...coming.filter(isTaken)];
}

function committed(checkout: Checkout, line: GitLine): string[] {
  const { root, added } = checkout;
  const pathspecs = line.operands.every(isKnown) && !line.has("-i --include") ? line.operands : [];
  const places = plainPaths(line.folder, pathspecs) ?? [root];
  return [
    ...pathsFrom(root, line.folder, ["diff", "--cached", "--no-relative", ...NAMES, "--", ...pathspecs]),
    ...added.filter((path) => places.some((place) => isInside(place, path))),
    ...(line.has("-a --all") || line.operands.length > 0 ? covered(checkout, line, "-m") : []),
  ];
}

/** The revisions that a push sends, with `HEAD` for whatever is checked out by then. */
function pushed({ root, branch }: Checkout, { operands, has }: GitLine): string[] {
  const named = has("--all --branches --mirror")
    ? (readGit(root, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"])?.match(/.+/g) ?? [])
    : operands.slice(1).map((refspec) => refspec.replace(/^\+|:.*/g, ""));
  if (named.length === 0) return ["HEAD"];
  // A name that git does not know yet is made by the line. An empty one deletes.
  return named.filter(Boolean).map((name) => (name !== branch && isRevision(root, name) ? name : "HEAD"));
}

function moveHead(checkout: Checkout, { verb, operands, dashes, value }: GitLine): void {
  const revisions = operands.slice(0, dashes).filter((name) => isRevision(checkout.root, name));
  if (verb === "merge" || verb === "rebase") checkout.heads.push(...revisions);
  else if ((verb === "switch" || verb === "checkout") && operands.length <= 1) {
    checkout.branch = value(NEW_BRANCH) ?? revisions[0] ?? checkout.branch;
    if (revisions.length > 0) checkout.heads = revisions;
  }
}

/** Nothing of the line has run yet. */
export function outgoingFiles(analysis: Analysis, project: string): Outgoing {
  const root = repositoryRoot(project);
  if (!root) return { commit: [], push: [], unseen: [] };
  const checkout: Checkout = { root, branch: currentBranch(root), heads: ["HEAD"], added: [], written: [] };
  const [commit, push, unseen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const writes = groupBy(localWrites(analysis).filter(writesFile), ({ command }) => [command]);
  for (const command of analysis.commands) {
    for (const { path } of writes.get(command) ?? []) checkout.written.push(path);
    if (command.name !== "git" || command.remote) continue;
    const named = gitLine(command);
    const line = { ...named, folder: isKnown(named.folder) ? named.folder : project };
    const { verb, has } = line;
    if (repositoryRoot(line.folder) !== root || has(verb === "commit" ? "--dry-run" : "-n --dry-run"))
      continue;

    if (verb === "add" || verb === "stage")
      checkout.added.push(...covered(checkout, line, has("-u --update") ? "-m" : "-mo"));
    else if (verb === "rm") checkout.added.push(...covered(checkout, line, "-c"));
    else if (verb === "commit") {
      for (const path of committed(checkout, line)) commit.add(path);
      for (const path of checkout.written) if (commit.has(path)) unseen.add(path);
    } else if (verb === "push" && !has("-d --delete")) {
      const sources = pushed(checkout, line);
      for (const revision of sources.flatMap((each) => (each === "HEAD" ? checkout.heads : each))) {
        const sent = new Set(pathsFrom(root, root, [...LOG, revision, "--not", "--remotes", "--"]));
        for (const path of sent) push.add(path);
        for (const path of pathsFrom(root, root, ["diff", ...NAMES, `HEAD...${revision}`, "--"]))
          if (sent.has(path)) unseen.add(path);
      }
      if (sources.includes("HEAD")) for (const path of commit) push.add(path);
    } else moveHead(checkout, line);
  }
  return { commit: [...commit], push: [...push], unseen: [...unseen] };
}
