/** `status` and `diff`, and the words for changes that the other commands print too. */
import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import { lastTest } from "../project/last-test.ts";
import { shellQuote } from "../system/command-line.ts";
import { paintDiff, unifiedDiff } from "../system/diff.ts";
import { foldersUpTo } from "../system/paths.ts";
import { showRawBytes } from "../system/raw-names.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";
import { columns, listSome, plural } from "../system/text.ts";
import { entriesOf } from "../system/walk.ts";
import { type Entry, isSame, LINK, lstatOf } from "./entries.ts";
import { ignoredStamp, isWorthCopying, MAX_MEGABYTES } from "./ignored.ts";
import { othersIn, sourcesIn } from "./listing.ts";
import { heldNames, type Plan } from "./merge.ts";
import { withObstacles } from "./obstacles.ts";
import { ownCommits, workElsewhere } from "./repository.ts";
import type { Review } from "./review.ts";
import { type OpenSandbox, STRANDED_DAYS, strandedSandboxes } from "./store.ts";

export const EMPTY = "The sandbox holds no changes.";

/** A name cannot start a line of its own, or hide another. */
export const shown = (name: string): string =>
  showRawBytes(/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);

function stateOf({ conflict, after, real, copy }: Plan): string {
  if (conflict) return "conflict";
  if (!after || !real) return after ? "new" : "deleted";
  return isSame(after, copy) ? "modified" : "merged";
}

export const table = (plans: Plan[]): string =>
  columns(
    plans.map((plan) => [stateOf(plan), [plan.name, plan.conflict ?? []].flat().map(shown).join(": ")]),
  );

const summary = (plan: Plan): object => ({ path: plan.name, state: stateOf(plan), reason: plan.conflict });

/** What programs have written where git does not look. */
function ignoredChanges(sandbox: OpenSandbox): string[] {
  const sources = [
    ...sourcesIn(sandbox, sandbox.tree),
    ...sandbox.manifest.files.keys(),
    ...heldNames(sandbox),
  ];
  const isChanged = (name: string): boolean => {
    const path = join(sandbox.tree, name);
    const isEmpty = lstatOf(path)?.isDirectory() && entriesOf(path).length === 0;
    return !isEmpty && ignoredStamp(path) !== sandbox.manifest.ignored.get(name)?.tree;
  };
  return othersIn(sandbox.tree, sources).filter(
    (name) => isWorthCopying(sandbox.tree, name) && isChanged(name),
  );
}

type TestResult = Record<"command" | "result" | "time", string> & { outdated: boolean };

function testResult(sandbox: OpenSandbox, plans: Plan[]): TestResult | undefined {
  const test = lastTest(sandboxPath(sandbox, sandbox.project));
  if (!test) return undefined;
  // A deleted file has left its time on its folder.
  const changedAt = ({ name }: Plan): number =>
    foldersUpTo(sandbox.tree, join(sandbox.tree, name)).map(lstatOf).find(Boolean)?.ctimeMs ?? 0;
  const outdated = plans.some((plan) => changedAt(plan) > test.time + 1);
  return { ...test, time: new Date(test.time).toISOString(), outdated };
}

export function commitsNote(sandbox: OpenSandbox): string[] {
  const onHead = ownCommits(sandbox);
  const tree = shellQuote(sandbox.tree);
  return [
    onHead > 0 &&
      `Apply brings files, not the sandbox's ${plural(onHead, "commit")}. To get those: git fetch ${tree} HEAD`,
    ...workElsewhere(sandbox).map(
      (command) =>
        `The sandbox's stash, worktrees or other branches hold work, which apply does not bring: ${command}`,
    ),
  ].filter((note) => note !== false);
}

/** No command can be run in a project that is gone, so every other project's `status` names its sandbox. */
export const strandedNotes = (): string[] =>
  strandedSandboxes().map(
    ({ root, tree }) =>
      `${root} is gone. Its sandbox expires after ${STRANDED_DAYS} days, unless it holds work: ${tree}`,
  );

export function showStatus({ sandbox, chosen, flags, print }: Review): void {
  const plans = withObstacles(sandbox.root, chosen());
  const [test, ignored] = [testResult(sandbox, plans), ignoredChanges(sandbox)];
  const tooLarge = [...sandbox.manifest.ignored].flatMap(([name, { tree }]) =>
    tree === undefined ? name : [],
  );
  if (flags.json)
    return print(
      JSON.stringify({ folder: sandbox.tree, files: plans.map(summary), ignored, tooLarge, test }, null, 2),
    );
  if (tooLarge.length > 0)
    print(`Not in the sandbox, being ignored and over ${MAX_MEGABYTES} MB: ${listSome(tooLarge.map(shown))}`);
  print(plans.length > 0 ? `${plural(plans.length, "change")} in ${sandbox.tree}:\n${table(plans)}` : EMPTY);
  if (ignored.length > 0)
    print(`Written, but ignored by git and not applied: ${listSome(ignored.map(shown), 10)}`);
  const when = test?.outdated ? ", before the latest change" : "";
  if (plans.length > 0)
    print(
      test ? `Last test result${when}: ${test.result} (${shown(test.command)})` : "No test run was seen.",
    );
  [...commitsNote(sandbox), ...strandedNotes()].forEach(print);
}

function patchBetween(name: string, before: Entry | undefined, after: Entry | undefined): string {
  const modeOf = ({ mode }: Entry): string => (mode === LINK ? "a link" : mode.toString(8));
  const isPlain = after?.mode === before?.mode || (!before && !(after!.mode & (LINK | 0o111)));
  const note = after && !isPlain ? `Mode of ${name} becomes ${modeOf(after)}\n` : "";
  if (before && after?.bytes.equals(before.bytes)) return note;
  if ([before, after].some((entry) => entry && (entry.bytes.includes(0) || !isUtf8(entry.bytes))))
    return `${note}Binary file ${name} ${after ? "differs" : "is deleted"}\n`;
  return note + unifiedDiff([`a/${name}`, before?.bytes], [`b/${name}`, after?.bytes]);
}

function patchOf(plan: Plan): string {
  const { base, copy, real, after, conflict } = plan;
  const name = shown(plan.name);
  if (!conflict) return patchBetween(name, real, after);
  const side = (whose: string, entry: Entry | undefined): string =>
    isSame(base, entry) ? "" : `${whose} change:\n${patchBetween(name, base, entry)}`;
  return `Conflict in ${name}: ${shown(conflict)}\n${side("The sandbox's", copy)}${side("Your", real)}`;
}

export function showDiff({ sandbox, chosen, flags, print }: Review): void {
  const plans = withObstacles(sandbox.root, chosen());
  const files = plans.map((plan) => ({ ...summary(plan), diff: patchOf(plan) }));
  if (flags.json) print(JSON.stringify({ files }, null, 2));
  else print(plans.length > 0 ? paintDiff(files.map((file) => file.diff).join("")) : EMPTY);
}
