/** What a git command does, in terms that can be checked against a repository. */

/** `root` is the top of the working tree. */
export type GitAction = { root: string } & GitChange;

export type GitChange =
  /** Working files go back to `source`, or else to the index. No pathspec means the whole tree. */
  | { action: "revert"; pathspecs: string[]; source?: string; onlyStaged?: boolean }
  /** `git rm`. Without force, git itself protects what is not committed. */
  | { action: "remove"; pathspecs: string[]; forced: boolean }
  | {
      action: "clean";
      pathspecs: string[];
      folders: boolean;
      ignored: "no" | "too" | "only";
      excludes: string[];
    }
  /** A branch, the current one if none is named, is deleted or pointed at `to`. */
  | { action: "move-branch"; branch?: string; to?: string }
  /** All stashes if none is named. */
  | { action: "drop-stash"; stash?: string }
  /** Without force, git itself protects all but the ignored files. */
  | { action: "remove-worktree"; worktree: string; forced: boolean };

/** An earlier step of the same command line that changes what a later one can lose. */
export type EarlierStep = { root: string; mayNotRun?: boolean } & GitStep;

/** `paths` are absolute, and may hold wildcards. */
export type GitStep =
  | { step: "add"; paths: string[]; untracked: boolean; ignored?: boolean }
  | { step: "unstage"; paths: string[]; untrack?: boolean }
  /** `paths` are committed whether staged or not. Without any, what is staged is. */
  | { step: "commit"; paths: string[] }
  /** A soft or mixed reset, which leaves the commits' content in the working tree only. */
  | { step: "uncommit"; revision: string }
  | { step: "stash"; paths: string[]; untracked: boolean; ignored: boolean }
  | { step: "apply-stash"; stash: string; drop: boolean }
  /** `git diff > file`. */
  | { step: "patch"; paths: string[] }
  /** A merge, a push, a tag or a new branch keeps the commits of `revision`. */
  | { step: "keep"; revision: string; as?: string }
  | { step: "switch"; branch: string };
