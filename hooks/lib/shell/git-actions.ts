/** What a git command does, in terms that can be checked against a repository. */

export type GitAction =
  /** Working files go back to `source`, or to the index. No pathspec means the whole tree. */
  | { action: "revert"; pathspecs: string[]; source?: string; staged: boolean }
  /** `git rm --force`. */
  | { action: "remove"; pathspecs: string[] }
  /** `flags` choose the files, as `git clean` takes them. */
  | { action: "clean"; pathspecs: string[]; flags: string[] }
  /** A branch, the current one if none is named, is deleted or pointed at `to`. */
  | { action: "move-branch"; branch?: string; to?: string }
  /** All stashes if none is named. */
  | { action: "drop-stash"; stash?: string }
  | { action: "remove-worktree"; worktree: string };

/** An earlier step of the same command line that changes what a later one can lose. */
export type GitSaving = { root: string } & (
  | { step: "add"; paths: string[]; untracked: boolean }
  /** `paths` are committed whether staged or not. */
  | { step: "commit"; paths: string[] }
  | { step: "stash"; paths: string[]; untracked: boolean; ignored: boolean }
  | { step: "apply-stash"; stash: string }
  /** A merge, a push, a tag or a new branch keeps the commits of `revision`. */
  | { step: "keep"; revision: string; as?: string }
  | { step: "switch"; branch: string }
);
