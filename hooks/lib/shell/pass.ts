/** What one pass over a command line has found out so far. */
import { checkDeadline } from "../system/deadline.ts";
import type { Analysis, EarlierStep, Effect, Input, Output, SimpleCommand } from "./analysis.ts";
import { Disk } from "./disk.ts";
import type { LazyTable } from "./registry.ts";
import { UNKNOWN } from "./words.ts";

export const LIMITS = { nesting: 64, steps: 100_000, seconds: 10, textLength: 4 << 20 };
export const TOO_LONG = `following the command takes more than ${LIMITS.steps} steps or ${LIMITS.seconds} s. Split it up.`;

export class Pass implements Analysis {
  commands: SimpleCommand[] = [];
  effects: Effect[] = [];
  gaps: string[] = [];
  disk = new Disk();
  gitSteps: EarlierStep[] = [];
  /** Callbacks that forget a backup step (`cp`, `git stash`) when that step may be skipped. */
  backupUndos: (() => void)[] = [];
  /** The text behind each `<(...)`. */
  pipes = new Map<string, string>();
  /** The tables of programs that this pass needed, and that were not loaded. */
  missing = new Set<LazyTable>();
  /** Slow look-ups are made, such as listing what `find` would find. */
  thorough = false;
  /** A slow look-up was left out. */
  skipped = false;
  /** A command was given code or input that is not known, which a slow look-up might supply. */
  hasUnknownInput = false;
  steps = 0;
}

/** Where commands print to. */
export interface Sink {
  output: Output;
  text: string;
  writers: SimpleCommand[];
}

/** Standard input. `rest` shrinks as `read` takes lines from it. */
export interface Source {
  input: Input;
  rest?: string;
  readers?: SimpleCommand[];
}

/** Where a command runs, and what it is connected to. */
export interface Surroundings extends Pick<SimpleCommand, "parent" | "remote" | "mounts" | "script"> {
  pass: Pass;
  stdin?: Source;
  stdout: Sink;
  /** The scripts and recipes that are being followed, outermost first. */
  entered?: string[];
  depth: number;
}

export function newSink(output: Output): Sink {
  return { output, text: "", writers: [] };
}

export function bounded(text: string): string {
  return text.length > LIMITS.textLength ? UNKNOWN : text;
}

export function print(sink: Sink, text: string): void {
  if (sink.output.to !== "shown") sink.text = bounded(sink.text + text);
}

export function noteGap({ gaps }: Pass, what: string): void {
  if (gaps.length < 100 && !gaps.includes(what)) gaps.push(what);
}

export function countStep(pass: Pass): void {
  checkDeadline();
  if (++pass.steps > LIMITS.steps) throw new Error(TOO_LONG);
}

export function deeper<Place extends Surroundings>(place: Place): Place {
  if (place.depth >= LIMITS.nesting) {
    throw new Error(`the command is nested more than ${LIMITS.nesting} levels deep. Simplify it.`);
  }
  return { ...place, depth: place.depth + 1 };
}

/** Starts a branch that may not run. The function returned ends it, and forgets the backups made in it. */
export function openBranch({ pass, stdout }: Surroundings): () => void {
  const known = pass.backupUndos.length;
  const printed = stdout.text.length;
  return () => {
    for (const forget of pass.backupUndos.splice(known).reverse()) forget();
    if (stdout.text.length > printed) print(stdout, UNKNOWN);
  };
}
