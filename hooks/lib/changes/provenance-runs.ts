/** When the session's programs and builds ran, to know the files that they make without naming them. */
import type { BeforeCall, FinishedCall } from "../api/events.ts";
import type { Analysis } from "../shell/analysis.ts";
import { locate } from "../shell/locate.ts";
import { realStats } from "../shell/real-disk.ts";
import { isKnown } from "../shell/words.ts";
import { followUp } from "../state/background.ts";
import { isInside, realPath } from "../system/paths.ts";
import { addToRecord, readRecord, writeRecord } from "./provenance-store.ts";

export type RunKind = "program" | "build" | "tool";

/** A program, a build or any other tool that is about to run. */
interface Run {
  start: number;
  kinds: RunKind[];
  /** For a tool: the files and folders that it is given. It may replace these with new ones. */
  given: string[];
}

type RunTimes = [start: number, end: number, kinds?: RunKind[], given?: string[]];

const PROGRAM_TIMES = "program times";
const MAX_GIVEN = 20;
/** Tests and servers run for long, and the person goes on making files meanwhile. */
const BRIEF_MS = 5000;

/** Undefined if they are many, or not all known, as where the tool is left to match a wildcard. */
function givenPaths({ commands }: Analysis): string[] | undefined {
  const paths = commands.flatMap(({ name, cwd, words }) =>
    name === "cd" ? [] : words.slice(1).map((word) => locate(cwd, word.replace(/^-[\w-]+=/, ""))),
  );
  if (paths.some((path) => path.includes("*"))) return undefined;
  const existing = [...new Set(paths)].filter((path) => !isKnown(path) || realStats(path));
  return existing.length <= MAX_GIVEN && existing.every(isKnown) ? existing.map(realPath) : undefined;
}

export function expectRun(
  { sessionId, call, subagent }: BeforeCall,
  kinds: RunKind[],
  analysis: Analysis,
): void {
  const given = kinds.join() === "tool" ? givenPaths(analysis) : [];
  if (!given) return;
  writeRecord(sessionId, `run ${call.id}`, { start: Date.now(), kinds, given } satisfies Run);
  followUp({ call, subagent });
}

export function recordRun(sessionId: string, { id, durationMs = Infinity }: FinishedCall): void {
  const run = readRecord<Run>(sessionId, `run ${id}`);
  if (!run) return;
  const isBrief = durationMs <= BRIEF_MS && !run.kinds.includes("build");
  const kinds = run.kinds.map((kind) => (kind === "tool" && isBrief ? "program" : kind));
  // The duration leaves out a wait for permission, during which the person may have saved files.
  const start = Math.max(run.start, Date.now() - durationMs - 1000);
  addToRecord(sessionId, PROGRAM_TIMES, [[start, Date.now(), kinds, run.given] satisfies RunTimes]);
}

/** Gives a test of whether a path was made, and a file last changed, while such commands of this session ran. */
export function madeInRuns(sessionId: string, kind: RunKind): (path: string) => boolean {
  const runs = readRecord<RunTimes[]>(sessionId, PROGRAM_TIMES) ?? [];
  return (path) => {
    const isInRun = (time: number): boolean =>
      runs.some(
        ([start, end, kinds, given]) =>
          time >= start &&
          time <= end + 1 &&
          kinds?.includes(kind) &&
          !given?.some((each) => isInside(each, path)),
      );
    const stats = realStats(path);
    return !!stats && isInRun(stats.birthtimeMs) && (stats.isDirectory() || isInRun(stats.mtimeMs));
  };
}
