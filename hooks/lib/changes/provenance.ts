/**
 * Which files hold only this session's own work. A file's record is the unbroken chain of its contents
 * before and after the session's tool calls. Any change between two calls starts a new chain.
 */
import { basename, dirname, join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import type { AfterCall, BeforeCall, FinishedCall, ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { isTracked, repositoryRoot } from "../project/repository.ts";
import { git, gitBytes } from "../system/git.ts";
import { shortHash } from "../system/hash.ts";
import { isInside, realPath } from "../system/paths.ts";
import { type Analysis, localWrites } from "../shell/analysis.ts";
import { locate } from "../shell/locate.ts";
import { realStats } from "../shell/real-disk.ts";
import { isKnown } from "../shell/words.ts";
import { followUp } from "../state/background.ts";
import { prune, readState, sessionState, writeState } from "../state/state.ts";
import { hashOf, textAfter } from "./outcome.ts";
import { type Content, contentAt, fillingWrites, foreseeCall, OUTPUT } from "./foresee.ts";

interface ExpectedWrite {
  path: string;
  /** The file that is moved here, whose chain this one continues. */
  takenFrom?: string;
  /** What the call may leave in it. Absent for a tool that refuses a file which has changed since it was read. */
  contents?: Content[];
}

interface Chain {
  path: string;
  /** Oldest first. */
  hashes: string[];
}

interface Expectation extends Chain {
  /** The hashes that the call alone can lead to. Any other means that someone else has saved the file too. */
  results?: string[];
}

type RunKind = "formatter" | "program" | "build" | "tool";

/** A formatter, a program, a build or any other tool that is about to run. */
interface Run {
  start: number;
  kinds: RunKind[];
  /** For a tool: the files and folders that it is given. It may replace these with new ones. */
  given: string[];
  /** For a formatter: its working tree, and the files that are modified already. */
  tree?: { root: string; modified: Chain[] };
}

type RunTimes = [start: number, end: number, kinds?: RunKind[], given?: string[]];

const ABSENT = "absent";
const COMMITTED = "committed";
const PROGRAM_TIMES = "program times";
const MAX_FORMATTED_FILES = 200;
const MAX_HASHES = 50;
const MAX_RUNS = 200;
const MAX_GIVEN = 20;
/** Tests and servers run for long, and the person goes on making files meanwhile. */
const BRIEF_MS = 5000;
const BOUNDS = { days: 30, entries: 5000 };

const changesText = (call: ToolCall): call is ToolCall & { kind: "write" | "edit" } =>
  call.kind === "write" || call.kind === "edit";

/** Undefined for what cannot be followed: a folder, a large file. */
function hashAt(path: string): string | undefined {
  if (!realStats(path)) return ABSENT;
  const content = contentAt(path);
  return content && hashOf(content);
}

function recordFile(sessionId: string, subject: string): string {
  return join(sessionState(sessionId, "provenance"), shortHash(subject));
}

/** The chain that ends with `hash`. An edit that was noted and then refused is left off its end. */
function chainOf(sessionId: string, path: string, hash = hashAt(path)): string[] {
  if (hash === undefined) return [];
  const hashes = (hash !== ABSENT && readState<string[]>(recordFile(sessionId, path))) || [];
  const end = hashes.lastIndexOf(hash) + 1;
  return end > 0 ? hashes.slice(0, end) : [hash];
}

function extend(sessionId: string, { path, hashes }: Chain, hash = hashAt(path)): void {
  if (hashes.length === 0 || hash === undefined || hash === ABSENT) return;
  const longer = hash === hashes.at(-1) ? hashes : [hashes[0]!, ...hashes.slice(1).slice(-MAX_HASHES), hash];
  writeState(recordFile(sessionId, path), longer);
  if (Math.random() < 0.002) prune(sessionState(sessionId, "provenance"), BOUNDS);
}

/**
 * Records an edit's result before it runs, so that no hook has to start afterwards. If the person changes
 * the file while a permission prompt is open, the real result differs and the chain breaks.
 */
export function expectEdit(event: BeforeCall): void {
  const { sessionId, call, parts = [call] } = event;
  if (call.kind === "notebook") expectWrites(event, [{ path: call.path }]);
  // A patch's hunks build on each other before any is on the disk, so the first one's event serves for all.
  if (parts.find(changesText)?.id !== call.id) return;
  let earlier: (Chain & { text: string }) | undefined;
  for (const edit of parts.filter(changesText))
    ignoringErrors(() => {
      const path = realPath(edit.path);
      // A patch that also moves the file repeats its hunks under the new name.
      if (earlier && earlier.path !== path && edit.kind === "edit" && !realStats(path))
        return extend(sessionId, { ...earlier, path }, hashOf(Buffer.from(earlier.text)));
      const text = textAfter(edit, earlier?.path === path ? earlier.text : contentAt(path)?.toString());
      earlier = { path, hashes: chainOf(sessionId, path), text };
      extend(sessionId, earlier, hashOf(Buffer.from(text)));
    });
}

/** Notes what a call is about to write. Without the notes the guard only asks more often, so a failure is ignored. */
function expectWrites({ sessionId, call, subagent }: BeforeCall, writes: ExpectedWrite[]): void {
  ignoringErrors(() => {
    const chains = writes
      .map(({ path, takenFrom, contents }): Expectation => {
        const hashes = chainOf(sessionId, realPath(takenFrom ?? path));
        // A program's output cannot be checked, so it is trusted only in a file that the session made.
        const isTrusted = contents?.at(-1) === OUTPUT && hashes[0] === ABSENT;
        const results = isTrusted ? undefined : contents?.filter((each) => Buffer.isBuffer(each)).map(hashOf);
        return { path: realPath(path), hashes, results };
      })
      .filter(({ hashes }) => hashes.length > 0);
    if (chains.length === 0) return;
    writeState(recordFile(sessionId, call.id), chains);
    followUp({ call, subagent });
  });
}

export async function expectShellWrites(
  event: BeforeCall,
  analysis: Analysis,
  { shared }: EventContext,
): Promise<void> {
  const writes = localWrites(analysis).filter(({ path }) => isKnown(path));
  const taken = new Set(
    writes.filter(({ kind }) => kind === "move" || kind === "delete").map(({ path }) => path),
  );
  const discards = analysis.effects.some(({ kind }) => kind === "discard");
  const contents = await shared(foreseeCall);
  const expected = fillingWrites(analysis).map(({ kind, path, source }) => ({
    path,
    takenFrom: source && kind !== "edit" && (discards || taken.has(source)) ? source : undefined,
    contents: contents?.get(path) ?? [],
  }));
  expectWrites(event, expected);
}

function modifiedFiles(root: string): string[] | undefined {
  const listing = git(root, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"]);
  const paths = listing?.split("\0").flatMap((line) => (line ? join(root, line.slice(3)) : []));
  return paths && paths.length <= MAX_FORMATTED_FILES ? paths : undefined;
}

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
  { sessionId, call, cwd, subagent }: BeforeCall,
  kinds: RunKind[],
  analysis: Analysis,
): void {
  ignoringErrors(() => {
    const root = kinds.includes("formatter") ? repositoryRoot(realPath(cwd)) : undefined;
    const modified = root && modifiedFiles(root)?.map((path) => ({ path, hashes: chainOf(sessionId, path) }));
    const given = kinds.join() === "tool" ? givenPaths(analysis) : [];
    if (!given || (kinds.includes("formatter") && !modified)) return;
    const run: Run = { start: Date.now(), kinds, given, tree: modified ? { root, modified } : undefined };
    writeState(recordFile(sessionId, `run ${call.id}`), run);
    followUp({ call, subagent });
  });
}

function recordRun(sessionId: string, { id, durationMs = Infinity }: FinishedCall): void {
  const run = readState<Run>(recordFile(sessionId, `run ${id}`));
  if (run?.tree) {
    const { root, modified } = run.tree;
    for (const path of modifiedFiles(root) ?? [])
      extend(sessionId, modified.find((chain) => chain.path === path) ?? { path, hashes: [COMMITTED] });
  } else if (run) {
    const isBrief = durationMs <= BRIEF_MS && !run.kinds.includes("build");
    const kinds = run.kinds.map((kind) => (kind === "tool" && isBrief ? "program" : kind));
    // The duration leaves out a wait for permission, during which the person may have saved files.
    const times: RunTimes = [
      Math.max(run.start, Date.now() - durationMs - 1000),
      Date.now(),
      kinds,
      run.given,
    ];
    const file = recordFile(sessionId, PROGRAM_TIMES);
    writeState(file, [...(readState<RunTimes[]>(file) ?? []).slice(-MAX_RUNS), times]);
  }
}

/** Gives a test of whether a path was made, and a file last changed, while such commands of this session ran. */
export function madeInRuns(sessionId: string, kind: RunKind): (path: string) => boolean {
  const runs = readState<RunTimes[]>(recordFile(sessionId, PROGRAM_TIMES)) ?? [];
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

/** After a call, extends the chain of each file that holds what the call was expected to write. */
export function recordWrites({ sessionId, calls }: AfterCall): void {
  const expected = calls.flatMap(({ id }) => readState<Expectation[]>(recordFile(sessionId, id)) ?? []);
  for (const { results, ...chain } of expected) {
    const hash = hashAt(chain.path);
    if (hash && (results?.includes(hash) ?? true)) extend(sessionId, chain, hash);
  }
  for (const call of calls) ignoringErrors(() => recordRun(sessionId, call));
}

/** What a formatter makes of the agent's work is still the agent's work. */
export function recordRewrite(sessionId: string, file: string, before: Buffer): void {
  const path = realPath(file);
  ignoringErrors(() => extend(sessionId, { path, hashes: chainOf(sessionId, path, hashOf(before)) }));
}

/** Whether deleting the file, or overwriting it with `replacement`, would lose only this session's work. */
export function isOwnWork(
  sessionId: string,
  { path, replacement }: { path: string; replacement?: string },
): boolean {
  const earlier = ignoringErrors(() => chainOf(sessionId, path).slice(0, -1)) ?? [];
  if (earlier.length === 0) return madeInRuns(sessionId, "program")(path) && !isTracked(path);
  if (
    earlier[0] === ABSENT ||
    earlier[0] === COMMITTED ||
    (replacement && earlier.includes(hashAt(replacement) ?? ""))
  )
    return true;
  const committed = gitBytes(dirname(path), ["cat-file", "blob", `HEAD:./${basename(path)}`]);
  return committed !== undefined && earlier.includes(hashOf(committed));
}
