import type { Output } from "../../analysis.ts";
import type { Call } from "../../call.ts";
import { UNKNOWN } from "../../words.ts";
import type { Statement } from "./syntax.ts";

/** Objects are kept as text: a file as its path, a truth value as `True` or `False`. */
export interface Value {
  texts: string[];
  /** A hashtable's entries, by their keys in lower case. */
  fields?: Map<string, Value>;
  block?: Statement[];
}

export interface Argument {
  /** The parameter as written, without its dash. A switch has no value. */
  name?: string;
  value?: Value;
  /** Written without quotes, so a program gets it with `~` and wildcards expanded. */
  bare?: boolean;
}

/** One PowerShell process, as the statements so far have left it. */
export class Session {
  readonly call: Call;
  variables = new Map<string, Value>();
  functions = new Map<string, Statement[]>();
  aliases = new Map<string, string>();
  /** The current location, then those that Push-Location has put aside. */
  locations: string[];
  /** The files that have been read whole. To write one of them is to edit it. */
  read = new Set<string>();
  /** How many of the enclosing branches may or may not run. */
  uncertainBranches = 0;
  /** The last command is sure to have failed. */
  failed = false;
  /** Nothing more of the current script or function runs. */
  ended = false;
  /** The blocks being run, so that recursion is followed once. */
  running: Statement[][] = [];
  steps = 0;

  constructor(call: Call) {
    this.call = call;
    this.locations = [call.command.cwd];
  }
}

/** One stage of a pipeline. */
export interface Step {
  session: Session;
  input?: Value;
  stdout?: Output;
}

export const NOTHING: Value = { texts: [] };
export const ANYTHING: Value = { texts: [UNKNOWN] };

export const truthValue = (truth: boolean | undefined): Value =>
  truth === undefined ? ANYTHING : { texts: [truth ? "True" : "False"] };

export function truthOf({ texts }: Value): boolean | undefined {
  if (texts.some((text) => text.includes(UNKNOWN))) return undefined;
  return texts.length > 1 || !["", "0", "False"].includes(texts[0] ?? "");
}

/** Follows a program, or the POSIX command that does what a cmdlet does. */
export function start({ session, input, stdout }: Step, words: string[]): Value {
  const stdin = input && { text: input.texts.map((text) => `${text}\n`).join("") };
  const nesting = { cwd: session.locations[0], stdin, stdout };
  if (stdout?.to === "captured")
    return { texts: session.call.capture(words, nesting).split("\n").filter(Boolean) };
  session.call.run(words, nesting);
  return ANYTHING;
}
