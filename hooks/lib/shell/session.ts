/** What one pass over a command line has found out so far. */
import { checkDeadline } from "../system/deadline.ts";
import type { Analysis, Input, Mount, Output, SimpleCommand } from "./analysis.ts";
import { Disk } from "./disk.ts";
import type { GitSaving } from "./git-actions.ts";
import type { LazyTable } from "./tool.ts";
import { UNKNOWN } from "./words.ts";

export const LIMITS = { nesting: 64, steps: 100_000, seconds: 10, textLength: 4 << 20 };
export const TOO_LONG = `following the command takes more than ${LIMITS.steps} steps or ${LIMITS.seconds} s. Split it up.`;

export interface Session extends Analysis {
  disk: Disk;
  saved: GitSaving[];
  /** Each takes back something that puts files in safety, in case its command does not run. */
  reassurances: (() => void)[];
  /** The text behind each `<(...)`. */
  pipes: Map<string, string>;
  /** The tables that this pass lacked. */
  missing: Set<LazyTable>;
  /** Whether costly look-ups are made, whether one was left out, and whether a row missed its result. */
  thorough: boolean;
  skipped: boolean;
  starved: boolean;
  steps: number;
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
export interface Surroundings {
  session: Session;
  stdin?: Source;
  stdout: Sink;
  parent?: SimpleCommand;
  remote?: string;
  mounts?: Mount[];
  script?: string;
  /** The scripts and recipes that are being followed, outermost first. */
  entered?: string[];
  depth: number;
}

export function newSession(thorough: boolean): Session {
  return {
    commands: [],
    effects: [],
    gaps: [],
    disk: new Disk(),
    saved: [],
    reassurances: [],
    pipes: new Map(),
    missing: new Set(),
    thorough,
    skipped: false,
    starved: false,
    steps: 0,
  };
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

export function noteGap({ gaps }: Session, what: string): void {
  if (gaps.length < 100 && !gaps.includes(what)) gaps.push(what);
}

export function countStep(session: Session): void {
  checkDeadline();
  if (++session.steps > LIMITS.steps) throw new Error(TOO_LONG);
}

export function deeper<Place extends Surroundings>(place: Place): Place {
  if (place.depth >= LIMITS.nesting) {
    throw new Error(`the command is nested more than ${LIMITS.nesting} levels deep. Simplify it.`);
  }
  return { ...place, depth: place.depth + 1 };
}

/** Starts a part that may not run. The function returned ends it: nothing later relies on what it did. */
export function openBranch({ session, stdout }: Surroundings): () => void {
  const known = session.reassurances.length;
  const printed = stdout.text.length;
  return () => {
    for (const takeBack of session.reassurances.splice(known).reverse()) takeBack();
    if (stdout.text.length > printed) print(stdout, UNKNOWN);
  };
}
