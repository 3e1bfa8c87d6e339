/** What a command line would do. Any text here may hold `UNKNOWN` from `words.ts`. */

export interface ShellCall {
  shell: "bash" | "powershell";
  command: string;
}

export interface Redirection {
  /** `<`, `>`, `>>`, `>|`, `&>`, `&>>`, `<>`, `<&`, `>&`, `<<`, `<<-` or `<<<`. */
  operator: string;
  descriptor: number;
  /** The expanded word. Empty for a heredoc or a here-string. */
  target: string;
}

export interface Input {
  /** A heredoc, a here-string, or what the command before it in a pipe prints. */
  text?: string;
  /** The absolute path after `<`. */
  file?: string;
  /** The commands that print into the pipe. */
  from?: SimpleCommand[];
}

export type Output =
  | { to: "shown" }
  /** By `$(...)` or `<(...)`. `into` has the commands whose words it became part of. */
  | { to: "captured"; into: SimpleCommand[] }
  /** `into` has the commands that read the pipe. */
  | { to: "pipe"; into: SimpleCommand[] }
  /** Also /dev/null. */
  | { to: "file"; path: string };

/** A folder that a container shares. Without `outside`, it is a volume. */
export interface Mount {
  inside: string;
  outside?: string;
}

export interface SimpleCommand {
  /** The program without its folder or `.exe`. Empty for bare assignments and redirections. */
  name: string;
  /** The program as written and its arguments, with variables, braces, `~` and globs expanded. */
  words: string[];
  /** The source text. A command that a wrapper starts has the wrapper's. It may hold a secret. */
  text: string;
  cwd: string;
  /** The `NAME=value` words in front of it. */
  assignments: Record<string, string>;
  /** The command that starts this one: `sudo`, `xargs`, `sh`, `npm`, a function. It is listed too. */
  parent?: SimpleCommand;
  /** The host or container that it runs in. Its paths are not this machine's. */
  remote?: string;
  /** Set in a throwaway container, where only what is mounted can be lost. */
  mounts?: Mount[];
  /** The script file that it comes from, if it is not on the command line itself. */
  script?: string;
  /** The command's own redirections. `stdin` and `stdout` also reflect those of the groups and wrappers around it. */
  redirections: Redirection[];
  stdin?: Input;
  stdout: Output;
  /**
   * The files that it sends to another machine, with `-` for standard input. With `excludes`, a folder
   * among them goes whole, but for what matches those patterns.
   */
  upload?: { words: string[]; excludes?: string[] };
  /** Others get to read its words and its input, as with the text of a pull request. */
  publishes?: boolean;
}

export type FileEffectKind =
  | "delete"
  /** Replaces the content of a file that exists, or may. */
  | "overwrite"
  /** Makes a file or folder where there is none. */
  | "create"
  | "append"
  /** Changes a file in place: `sed -i`, `patch`, `touch`. */
  | "edit"
  /** The source of a move. The destination has an effect of its own. */
  | "move"
  /** Changes modes or owners. */
  | "permissions"
  /** The source of a copy, a `<`, or a file given to `cat` or `source`. Not every read is listed. */
  | "read";

export interface FileEffect {
  kind: FileEffectKind;
  command: SimpleCommand;
  /** Absolute, with symlinks resolved as the command would. Check `isKnown`, and `command.remote`. */
  path: string;
  /** Absolute, with no symlink resolved. */
  named: string;
  recursive?: boolean;
  forced?: boolean;
  /** Where the content comes from, for the destination of a move or a copy. */
  source?: string;
  /** Where a move takes it. */
  destination?: string;
  /** What is written, when the command line tells. */
  text?: string;
  /** For a local delete or overwrite: what is at `path` once the earlier commands have run. */
  risk?: Risk;
}

/** What a delete or an overwrite would reach. These are paths on the real disk, as it is before the command line. */
export interface Risk {
  /** The files whose content is at the target by then, after any moves. Empty if the command line made it all. */
  destroyed: string[];
  /** The files of which an earlier command has left a copy elsewhere. */
  backedUp: string[];
  /** The earlier git commands, such as a commit or a stash. */
  gitSteps: readonly EarlierStep[];
  /** Set when the loss is worked out again as if those copies and git commands had failed. */
  isFallback?: boolean;
}

/** What a git command does, in terms that can be checked against a repository. `root` is the top of the working tree. */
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

/** A loss that only git can confirm: `discard` is about working files, `drop` about refs and stashes. */
export interface GitEffect {
  kind: "discard" | "drop";
  command: SimpleCommand;
  /** The folder that git runs in. */
  folder: string;
  git: GitAction;
  /** `destroyed` has only the files that earlier commands moved to where git would overwrite them. */
  risk: Risk;
}

export interface Loss {
  /** Completes "This would lose ...": `the table users`. It must not repeat a secret. */
  what: string;
  /** A sentence that says what to do instead. */
  instead: string;
  /** Refused outright, not asked about. */
  catastrophic?: boolean;
  /** The file that holds the data, as a word. The loss then counts only if deleting that file would. */
  file?: string;
  /** The program and the subcommand that cause it, where a tool is judged by those. */
  cause?: string[];
}

/** The loss of something other than files: a table, a volume, a cloud resource. */
export interface DropEffect extends Loss {
  kind: "drop";
  command: SimpleCommand;
}

export type Effect = FileEffect | GitEffect | DropEffect;

export interface Analysis {
  /** Every simple command that may run, in order: builtins, wrappers and what they start. */
  commands: SimpleCommand[];
  effects: Effect[];
  /** What was not followed, such as `eval` of unknown text. Empty when `commands` is complete. */
  gaps: string[];
}

/** The commands that led to this one, such as `sudo` or `npm run`, nearest first. */
export function parentsOf({ parent }: SimpleCommand): SimpleCommand[] {
  return parent ? [parent, ...parentsOf(parent)] : [];
}

/** Whether the effect is on one file or folder, and not on git or a service. */
export function isFileEffect(effect: Effect): effect is FileEffect {
  return "path" in effect;
}

/** The effects that change a file on this machine, other than through git. */
export function localWrites({ effects }: Analysis): FileEffect[] {
  return effects.filter(isFileEffect).filter(({ kind, command }) => kind !== "read" && !command.remote);
}
