/** Only source has its earlier text on record. For the rest a commit will do, unless it holds the change. */
import { dirname } from "node:path";
import { readBlobs } from "../../changes/repository.ts";
import type { Change } from "../../changes/session-changes.ts";
import { UNKNOWN } from "../../changes/versions.ts";
import { repositoryRoot } from "../../project/repository.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { readBytes } from "../../system/files.ts";
import { git, gitBytes } from "../../system/git.ts";
import { memoized } from "../../system/memoized.ts";
import { toPosix } from "../../system/paths.ts";
import type { Undone } from "./baseline.ts";

/** Null where the commit has no such file. */
type Committed = Buffer | null | undefined;

/** For each file, the first commit that was made here after `since` and has changed it. */
function firstCommits(root: string, since: number): Map<string, string> {
  const made = ["-g", "--grep-reflog=^commit", `--since=@${Math.ceil(since / 1000)}`];
  const shown = ["-z", "-c", "--name-only", "--no-renames", "--no-show-signature", "--format=/%H"];
  const commits = new Map<string, string>();
  let commit = "";
  // The latest comes first, and no name starts with a slash.
  for (const field of git(root, ["log", ...made, ...shown, "HEAD", "--"])?.split(/\0\n?/) ?? [])
    if (field.startsWith("/")) commit = field.slice(1);
    else commits.set(field, commit);
  return commits;
}

/** Undefined if that is more than one call can give. */
function readAtOnce(root: string, revisions: string[]): Committed[] | undefined {
  if (revisions.some((revision) => /[\r\n]/.test(revision))) return undefined;
  return ignoringErrors(() => readBlobs(root, revisions));
}

function readOne(root: string, revision: string): Committed {
  return git(root, ["rev-parse", "--verify", revision])
    ? gitBytes(root, ["cat-file", "blob", revision])
    : null;
}

/** Each file as it was before the commits that were made after `since`. */
function committedBefore(root: string, paths: string[], since?: number): Map<string, Committed> {
  const commits = since ? firstCommits(root, since) : undefined;
  const places = paths.map((path) => {
    const name = toPosix(path.slice(root.length + 1));
    // On macOS, the disk may spell an accent otherwise than git does.
    const first = commits?.get(name) ?? commits?.get(name.normalize());
    return { path, name, commit: first ? `${first}^` : "HEAD" };
  });
  const revisions = places.map(({ commit, name }) => `${commit}:./${name}`);
  const contents = readAtOnce(root, revisions) ?? revisions.map((revision) => readOne(root, revision));
  // Git calls a submodule missing too, since its commit is kept elsewhere.
  const foldersOf = memoized(
    (commit) => new Set(git(root, ["ls-tree", "-rdz", "--name-only", commit])?.split("\0")),
  );
  return new Map(
    places.map(({ path, name, commit }, index) => [
      path,
      contents[index] === null && foldersOf(commit).has(name) ? undefined : contents[index],
    ]),
  );
}

/** `since` is when the session began. Git is asked once for each repository, since a submodule has its own commits. */
export function withEarlierContent(changes: Change[], since?: number): Undone[] {
  const rootOf = memoized((path) => repositoryRoot(dirname(path)) ?? dirname(path));
  const committedIn = memoized((root) => {
    const unrecorded = changes.filter(({ path, before }) => rootOf(path) === root && before() === undefined);
    return committedBefore(
      root,
      unrecorded.map(({ path }) => path),
      since,
    );
  });
  function earlierContent({ path, before, beforeVersion, byCommand }: Change): ReturnType<Undone["before"]> {
    const text = before();
    if (text !== undefined) return text;
    const committed = committedIn(rootOf(path)).get(path);
    // Git saw no difference from the commit, so what that lacks is new.
    const wasClean = beforeVersion === UNKNOWN;
    if (wasClean && byCommand && committed === null) return null;
    const isTakenBack = wasClean || beforeVersion?.startsWith(`${UNKNOWN}${committed?.length}-`);
    return committed && (isTakenBack || !readBytes(path)?.equals(committed)) ? committed : undefined;
  }
  return changes.map((change) => ({ path: change.path, before: () => earlierContent(change) }));
}
