/**
 * Which files hold only this session's own work. A file's record is the unbroken chain of its contents
 * before and after the session's tool calls. Any change between two calls starts a new chain.
 */
import { basename, dirname, join, relative } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import type { AfterCall, BeforeCall, FinishedCall, ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { isTracked, repositoryRoot } from "../project/repository.ts";
import { git, gitBytes } from "../system/git.ts";
import { shortHash } from "../system/hash.ts";
import { isInside, realPath } from "../system/paths.ts";
import { type Analysis } from "../shell/analysis.ts";
import { locate } from "../shell/locate.ts";
import { realStats } from "../shell/real-disk.ts";
import { isKnown } from "../shell/words.ts";
import { followUp } from "../state/background.ts";
import { prune, readState, sessionState, writeState } from "../state/state.ts";
import { hashOf, textAfter } from "./outcome.ts";
import { type Content, contentAt, fillingWrites, foreseeCall, OUTPUT } from "./foresee.ts";

interface ExpectedWrite {
  path: string;
  /** The file that is moved or copied here, whose chain this one continues. */
  takenFrom?: string;
  /** A result that cannot be foreseen counts until this time. After a longer wait the person may have saved the file. */
  trustedUntil?: number;
  /** What the call may leave in it. Absent for a tool that refuses a file which has changed since it was read. */
  contents?: Content[];
}

interface Chain {
  path: string;
  /** Oldest first. */
  hashes: string[];
}

interface Expectation extends Chain, Pick<ExpectedWrite, "trustedUntil"> {
  /** The hashes that the call alone can lead to. Any other means that someone else has saved the file too. */
  results?: string[];
}

type RunKind = "program" | "build" | "tool";

/** Whether all that a command changes in tracked files is taken for its own doing, or only what a tool would change. */
export type Rewrites = "all" | "some";

/** A formatter, a program, a build or any other tool that is about to run. */
interface Run {
  start: number;
  kinds: RunKind[];
  /** For a tool: the files and folders that it is given. It may replace these with new ones. */
  given?: string[];
  /** For one that rewrites tracked files: its working tree, and the files that are modified already. */
  tree?: { root: string; modified: Chain[]; rewrites: Rewrites };
}

type RunTimes = [start: number, end: number, kinds?: RunKind[], given?: string[]];

const ABSENT = "absent";
const COMMITTED = "committed";
const COPIES = "copies";
/** What a long install, migration or test run rewrites, and the person rarely does meanwhile. */
const KEPT_BY_TOOLS = /(?:(?:package|composer)\.json|go\.mod|Gemfile|\.toml|\.snap|schema\.rb)$|generated/;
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
  if (end > 0) return hashes.slice(0, end);
  return madeInRuns(sessionId, "program")(path) && !isTracked(path) ? [ABSENT, hash] : [hash];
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
      .map(({ path, takenFrom, contents, trustedUntil }): Expectation => {
        const hashes = chainOf(sessionId, realPath(takenFrom ?? path));
        // A program's output cannot be checked, so it is trusted only in a file that the session made.
        const isTrusted = contents?.at(-1) === OUTPUT && hashes[0] === ABSENT;
        const results = isTrusted ? undefined : contents?.filter((each) => Buffer.isBuffer(each)).map(hashOf);
        return { path: realPath(path), hashes, results, trustedUntil };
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
  const reliesOnCopy = analysis.effects.some((each) => "risk" in each && each.risk?.backedUp.length);
  const contents = await shared(foreseeCall);
  // An archive is all that is left of what the same line packs and deletes.
  const writes = fillingWrites(analysis).filter(({ source }) => source || !reliesOnCopy);
  const expected = writes.map(({ kind, path, source, command }) => {
    const foreseen = contents?.get(path) ?? [];
    // A patch may hold the person's work.
    const isKnowable =
      Buffer.isBuffer(foreseen.at(-1)) || (kind === "edit" && /^(?:git|patch)$/.test(command.name));
    return {
      path,
      takenFrom: kind === "edit" ? undefined : source,
      contents: foreseen,
      trustedUntil: isKnowable ? 0 : Date.now() + BRIEF_MS,
    };
  });
  expectWrites(event, expected);
  const copies = expected.flatMap(({ takenFrom, path }) => (takenFrom ? [[takenFrom, path]] : []));
  if (copies.length > 0) ignoringErrors(() => addToRecord(event.sessionId, COPIES, copies));
}

function addToRecord(sessionId: string, subject: string, entries: unknown[]): void {
  const file = recordFile(sessionId, subject);
  writeState(file, [...(readState<unknown[]>(file) ?? []).slice(-MAX_RUNS), ...entries]);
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
  rewrites?: Rewrites,
): void {
  ignoringErrors(() => {
    const root = rewrites && repositoryRoot(realPath(cwd));
    const modified = root && modifiedFiles(root)?.map((path) => ({ path, hashes: chainOf(sessionId, path) }));
    const given = kinds.join() === "tool" ? givenPaths(analysis) : [];
    const tree = modified ? { root, modified, rewrites } : undefined;
    if (!given && !tree) return;
    const run: Run = { start: Date.now(), kinds: given ? kinds : [], given, tree };
    writeState(recordFile(sessionId, `run ${call.id}`), run);
    followUp({ call, subagent });
  });
}

function recordRun(sessionId: string, { id, durationMs = Infinity }: FinishedCall): void {
  const run = readState<Run>(recordFile(sessionId, `run ${id}`));
  if (run?.tree) {
    const { root, modified, rewrites } = run.tree;
    const takesAll = rewrites !== "some" || Date.now() - run.start <= BRIEF_MS;
    for (const path of modifiedFiles(root)?.filter((each) => takesAll || KEPT_BY_TOOLS.test(each)) ?? [])
      extend(sessionId, modified.find((chain) => chain.path === path) ?? { path, hashes: [COMMITTED] });
  }
  if (run) {
    const isBrief = durationMs <= BRIEF_MS && !run.kinds.includes("build");
    const kinds = run.kinds.map((kind) => (kind === "tool" && isBrief ? "program" : kind));
    // The duration leaves out a wait for permission, during which the person may have saved files.
    const times: RunTimes = [
      Math.max(run.start, Date.now() - durationMs - 1000),
      Date.now(),
      kinds,
      run.given,
    ];
    addToRecord(sessionId, PROGRAM_TIMES, [times]);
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
  for (const { results, trustedUntil = 0, ...chain } of expected) {
    const hash = hashAt(chain.path);
    if (hash && (Date.now() < trustedUntil || (results?.includes(hash) ?? true)))
      extend(sessionId, chain, hash);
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
  if (earlier.length === 0) return false;
  if (
    earlier[0] === ABSENT ||
    earlier[0] === COMMITTED ||
    (replacement && earlier.includes(hashAt(replacement) ?? ""))
  )
    return true;
  return earlier.includes(committedHash(path));
}

function committedHash(path: string): string {
  const committed = gitBytes(dirname(path), ["cat-file", "blob", `HEAD:./${basename(path)}`]);
  return committed ? hashOf(committed) : "";
}

/**
 * Gives a test of whether a file is a copy that this session made, and its original still has what was copied.
 * With `orOriginal`, a file that was copied by its name passes too, if the copy has it. No file in `lost` counts.
 */
export function hasTwin(
  sessionId: string,
  lost: Set<string>,
): (path: string, orOriginal: boolean) => boolean {
  const copies = readState<[from: string, to: string][]>(recordFile(sessionId, COPIES)) ?? [];
  const holds = (twin: string, path: string): boolean => {
    const [start] = chainOf(sessionId, path);
    return (
      !!start &&
      ((!lost.has(twin) && chainOf(sessionId, twin).includes(start)) || committedHash(twin) === start)
    );
  };
  return (path, orOriginal) => {
    let original = path;
    // A copy may have been moved or copied again.
    return copies.toReversed().some(([from, to]) => {
      if (!isInside(to, original)) return orOriginal && from === path && holds(to, path);
      original = join(from, relative(to, original));
      return holds(original, path);
    });
  };
}
