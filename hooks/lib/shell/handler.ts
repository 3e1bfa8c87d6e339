/** How knowledge of a program is written: a handler, which says what a call of the program does. */
import type { FileKind, FolderEntry, TreeEntry } from "../system/walk.ts";
import type { FileEffect, FileEffectKind, Input, Loss, Mount, Output, SimpleCommand } from "./analysis.ts";
import type { Arguments, Syntax } from "./arguments.ts";
import type { GitAction, EarlierStep } from "./git-actions.ts";

export interface Nesting {
  /** The host or container. Its files and variables are unknown. */
  remote?: string;
  /** Makes `remote` a throwaway container. Each `outside` is a word. */
  mounts?: Mount[];
  /** The folder to run in, as a word. */
  cwd?: string;
  env?: Record<string, string>;
  /** The caller's own input and output are passed on unless these are given. */
  stdin?: Input;
  stdout?: Output;
  /** The source text, for a front end that parses another language. */
  text?: string;
  /** For a script: `$0`, `$1` and so on. */
  args?: string[];
  /** The file that a script was read from. */
  file?: string;
  /** Which of the file's scripts or recipes it is. */
  entry?: string;
  /** Do not follow this script again when it calls itself: it has no parameters, so it would do the same. */
  once?: boolean;
}

export type EffectDetails = Pick<FileEffect, "recursive" | "forced" | "text">;

/** One call of a tool. Paths are given as words: relative to the command's folder, or absolute. */
export interface Call {
  command: SimpleCommand;
  /** The words after the program. */
  args: string[];
  /** Reads `args` as getopt does. `valued` lists the options that take a value, with spaces between them. */
  parse: (valued?: string, syntax?: Syntax) => Arguments;
  variable: (name: string) => string | undefined;
  /**
   * The text on standard input, be it a heredoc, a pipe or a file. Undefined if nothing is connected.
   * Set `passing` if the program only passes the text on: then unknown text causes no slow look-up.
   */
  input: (passing?: boolean) => string | undefined;

  /** These see the disk as the earlier commands leave it, and see nothing on a remote machine. */
  path: (word: string) => string;
  kindOf: (word: string, followLink?: boolean) => FileKind | undefined;
  /** The real path whose content is at `word`. Undefined if the command line made it. */
  origin: (word: string) => string | undefined;
  list: (folder: string) => FolderEntry[];
  /** Visits `start` and, where `visit` returns true, what lies below. Returns false if there was too much. */
  walk: (start: string, visit: (entry: TreeEntry) => boolean, followLinks?: boolean) => boolean;
  glob: (pattern: string) => string[];
  readFile: (word: string) => string | undefined;
  /** Runs `work`, which may walk a tree or start git, only if some effect turns out to depend on it. */
  ifNeeded: <Value>(work: () => Value) => Value | undefined;

  /** `overwrite`, `append` and `edit` become `create` where there is no file. */
  affect: (kind: FileEffectKind, word: string, details?: EffectDetails) => void;
  makeFolder: (word: string) => void;
  makeLink: (word: string, target: string) => void;
  /** `to` is the new name itself, not a folder to put it in. An `archive` holds `from` in another form. */
  transfer: (how: "move" | "copy" | "archive", from: string, to: string) => void;
  lose: (loss: Loss) => void;
  git: (folder: string, action: GitAction) => void;
  gitSteps: readonly EarlierStep[];
  noteGitStep: (step: EarlierStep) => void;

  /** Says what the tool prints. A handler that never calls this prints unknown text. */
  print: (text: string) => void;
  /** Follows a command that this one starts. */
  run: (words: string[], nesting?: Nesting) => void;
  /** The same, and returns what the command prints. */
  capture: (words: string[], nesting: Nesting & { stdout: Output }) => string;
  /** Follows Bash text that this one runs in a new shell. */
  script: (text: string, nesting?: Nesting) => void;
  /** Notes something that could not be followed. It stops nothing, but rules out auto-approval. */
  gap: (what: string) => void;
}

/** Returns true or false only when the call is sure to succeed or to fail. */
export type Handler = (call: Call) => boolean | void;

/** A key may hold several names with spaces between them. */
export type Handlers = Record<string, Handler>;

/** A table that is loaded when a command first names one of its tools. */
export interface LazyTable {
  /** With spaces between them. `mkfs.ext4` and `python3.12` also find the handlers `mkfs` and `python`. */
  names: string;
  load: () => Promise<{ default: Handlers }>;
}
