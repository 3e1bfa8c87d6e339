/** Notes what a call is about to write, and extends the files' chains if that is what they hold afterwards. */
import { join } from "node:path";
import type { AfterCall, BeforeCall, ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { repositoryRoot } from "../project/repository.ts";
import type { Analysis, SimpleCommand } from "../shell/analysis.ts";
import { locate } from "../shell/locate.ts";
import { realStats } from "../shell/real-disk.ts";
import { names } from "../shell/words.ts";
import { followUp } from "../state/background.ts";
import { ignoringErrors } from "../system/errors.ts";
import { git } from "../system/git.ts";
import { realPath } from "../system/paths.ts";
import { type Content, contentAt, fillingWrites, foreseeCall, OUTPUT } from "./foresee.ts";
import { hashOf, textAfter } from "./outcome.ts";
import { ABSENT, type Chain, chainOf, COMMITTED, extend, hashAt } from "./provenance.ts";
import { recordCopies } from "./provenance-copies.ts";
import { expectRun, recordRun, type RunKind } from "./provenance-runs.ts";
import { readRecord, writeRecord } from "./provenance-store.ts";

interface ExpectedWrite {
  path: string;
  /** The file that is moved or copied here, whose chain this one continues. */
  takenFrom?: string;
  /** What the call may leave in it. Absent for a tool that refuses a file which has changed since it was read. */
  contents?: Content[];
  /** A result that cannot be foreseen counts if the call starts at once and runs for no longer than this. */
  trustedMs?: number;
}

interface Expectation extends Chain, Pick<ExpectedWrite, "trustedMs"> {
  start: number;
  /** The hashes that the call alone can lead to. Any other means that someone else has saved the file too. */
  results?: string[];
}

/** The working tree of a formatter that is about to run, and the files in it that are modified already. */
interface Tree {
  root: string;
  modified: Chain[];
}

const INSTALLS =
  /^(?:p?npm|yarn|bun|composer|go|cargo|uv|poetry|bundle) (?:i|(?:un)?install|add|get|mod|remove|require|up\w*|version)(?: |$)/;
const MANIFESTS = names("package.json composer.json go.mod Cargo.toml pyproject.toml Gemfile");
/** A stash or a patch may hold the person's work. */
const BRINGS_WORK = /^(?:git (?!status|diff)|patch)/;
/** After a longer wait for permission, or a longer run, the person may have saved the file too. */
const LONGEST_MS = { wait: 2000, edit: 3000, install: 120_000 };
const MAX_FORMATTED_FILES = 200;

const changesText = (call: ToolCall): call is ToolCall & { kind: "write" | "edit" } =>
  call.kind === "write" || call.kind === "edit";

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
      .map(({ path, takenFrom, contents, trustedMs }): Expectation => {
        const hashes = chainOf(sessionId, realPath(takenFrom ?? path));
        // A program's output cannot be checked, so it is trusted only in a file that the session made.
        const isTrusted = contents?.at(-1) === OUTPUT && hashes[0] === ABSENT;
        const results = isTrusted ? undefined : contents?.filter((each) => Buffer.isBuffer(each)).map(hashOf);
        return { path: realPath(path), hashes, results, trustedMs, start: Date.now() };
      })
      .filter(({ hashes }) => hashes.length > 0);
    if (chains.length === 0) return;
    writeRecord(sessionId, call.id, chains);
    followUp({ call, subagent });
  });
}

function modifiedFiles(root: string): string[] | undefined {
  const listing = git(root, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"]);
  const paths = listing?.split("\0").flatMap((line) => (line ? join(root, line.slice(3)) : []));
  return paths && paths.length <= MAX_FORMATTED_FILES ? paths : undefined;
}

function expectFormatting({ sessionId, call, cwd, subagent }: BeforeCall): void {
  const root = repositoryRoot(realPath(cwd));
  const modified = root && modifiedFiles(root)?.map((path) => ({ path, hashes: chainOf(sessionId, path) }));
  if (!modified) return;
  writeRecord(sessionId, `tree ${call.id}`, { root, modified } satisfies Tree);
  followUp({ call, subagent });
}

function recordFormatting(sessionId: string, { root, modified }: Tree): void {
  for (const path of modifiedFiles(root) ?? [])
    extend(sessionId, modified.find((chain) => chain.path === path) ?? { path, hashes: [COMMITTED] });
}

export async function expectCommand(
  event: BeforeCall,
  analysis: Analysis,
  kinds: (RunKind | "formatter")[],
  { shared }: EventContext,
): Promise<void> {
  const { commands, effects } = analysis;
  const matching = (pattern: RegExp): SimpleCommand[] =>
    commands.filter(({ words }) => pattern.test(words.join(" ")));
  const contents = await shared(foreseeCall);
  // An archive is all that is left of what the same line packs and deletes.
  const reliesOnCopy = effects.some((each) => "risk" in each && each.risk?.backedUp.length);
  const mayTrust = matching(BRINGS_WORK).length === 0;
  const writes = fillingWrites(analysis)
    .filter(({ source }) => source || !reliesOnCopy)
    .map(({ kind, path, source }): ExpectedWrite => {
      const foreseen = contents?.get(path) ?? [];
      const isBlindEdit = kind === "edit" && foreseen.length === 1 && !Buffer.isBuffer(foreseen[0]);
      const trustedMs = mayTrust && isBlindEdit ? LONGEST_MS.edit : undefined;
      return { path, takenFrom: kind === "edit" ? undefined : source, contents: foreseen, trustedMs };
    });
  const manifests = matching(INSTALLS)
    .flatMap(({ cwd }) => MANIFESTS.map((name) => locate(cwd, name)))
    .filter((path) => mayTrust && !contents?.has(path) && realStats(path))
    .map((path) => ({ path, contents: [], trustedMs: LONGEST_MS.install }));
  expectWrites(event, [...writes, ...manifests]);
  ignoringErrors(() => {
    recordCopies(
      event.sessionId,
      writes.flatMap(({ takenFrom, path }) => (takenFrom ? [[takenFrom, path]] : [])),
    );
    if (kinds.includes("formatter")) expectFormatting(event);
    else if (kinds.length > 0) expectRun(event, kinds as RunKind[], analysis);
  });
}

export function recordCalls({ sessionId, calls }: AfterCall): void {
  for (const call of calls) {
    const { id, durationMs = 0 } = call;
    for (const { results, start, trustedMs, ...chain } of readRecord<Expectation[]>(sessionId, id) ?? []) {
      const hash = hashAt(chain.path);
      const isTrusted = trustedMs && Date.now() - start < LONGEST_MS.wait + Math.min(durationMs, trustedMs);
      if (hash && (isTrusted || (results?.includes(hash) ?? true))) extend(sessionId, chain, hash);
    }
    ignoringErrors(() => {
      const tree = readRecord<Tree>(sessionId, `tree ${id}`);
      if (tree) recordFormatting(sessionId, tree);
      else recordRun(sessionId, call);
    });
  }
}
