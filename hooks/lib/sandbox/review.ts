/** The person's commands: status, diff, apply, undo, discard and restore. */
import { isUtf8 } from "node:buffer";
import { basename, join, relative, resolve } from "node:path";
import type { CommandContext } from "../api/commands.ts";
import { lastTest } from "../project/last-test.ts";
import { commandLine, shellQuote } from "../system/command-line.ts";
import { paintDiff, unifiedDiff } from "../system/diff.ts";
import { UsageError } from "../system/errors.ts";
import { foldersUpTo, isInside, toPosix } from "../system/paths.ts";
import { showRawBytes } from "../system/raw-names.ts";
import { originalPath, sandboxPath } from "../system/sandbox-paths.ts";
import { columns } from "../system/terminal.ts";
import { listSome, plural, suggestion } from "../system/text.ts";
import { entriesOf } from "../system/walk.ts";
import { type Entry, isSame, LINK, lstatOf, readEntry } from "./entries.ts";
import { ignoredStamp, isWorthCopying, MAX_MEGABYTES } from "./ignored.ts";
import { othersIn, sourcesIn } from "./listing.ts";
import { heldNames, merge, type Plan, versionsOf, withObstacles } from "./merge.ts";
import { ownCommits } from "./repository.ts";
import { saveDiscarded, savedVersions } from "./saved.ts";
import { type Manifest, type Sandbox, sandboxOf, takeInterruption } from "./store.ts";
import { sync, update } from "./sync.ts";
import { writeReal } from "./transaction.ts";
import { applyPlans, hasSandbox, waiting, withSandbox } from "./work.ts";

type Call = CommandContext<unknown>;
type Review = Call & { sandbox: Sandbox; manifest: Manifest };

const EMPTY = "The sandbox holds no changes.";

/** A name cannot start a line of its own, or hide another. */
const shown = (name: string): string => showRawBytes(/\p{Cc}/u.test(name) ? JSON.stringify(name) : name);

function chosenPlans({ sandbox, manifest, args }: Review): Plan[] {
  const all = waiting(sandbox, manifest);
  if (args.length === 0) return all;
  const chosen = args.flatMap((arg) => {
    // `status` prints names from the root, so those work in any folder.
    const paths = [process.cwd(), sandbox.root].map((from) => originalPath(resolve(from, arg)));
    for (const path of paths.filter((each) => isInside(sandbox.root, each))) {
      const below = all.filter(({ name }) => isInside(path, join(sandbox.root, name)));
      if (below.length > 0) return below;
      // A file that git ignores is taken when it is named.
      const versions = versionsOf(sandbox, toPosix(relative(sandbox.root, path)));
      const isAsCopied = manifest.ignored.get(versions.name)?.root === ignoredStamp(path);
      const named = merge(sandbox, { ...versions, base: isAsCopied ? versions.real : versions.base });
      if (!isSame(named.real, named.after) && !/(?:^|\/)\.git\//i.test(named.name)) return [named];
    }
    const names = all.map(({ name }) => name);
    throw new UsageError(`The sandbox holds no change to ${arg}.${suggestion(arg, names)}`);
  });
  return [...new Map(chosen.map((plan) => [plan.name, plan])).values()];
}

function stateOf({ conflict, after, real, base }: Plan): string {
  if (conflict) return "conflict";
  if (!after || !real) return after ? "new" : "deleted";
  return isSame(real, base) ? "modified" : "merged";
}

const table = (plans: Plan[]): string =>
  columns(plans.map((plan) => [stateOf(plan), [shown(plan.name), plan.conflict ?? []].flat().join(": ")]));

const summary = (plan: Plan): object => ({ path: plan.name, state: stateOf(plan), reason: plan.conflict });

/** What programs have written where git does not look. */
function ignoredChanges({ sandbox, manifest }: Review): string[] {
  const sources = [...sourcesIn(sandbox, sandbox.tree), ...manifest.files.keys(), ...heldNames(sandbox)];
  const isChanged = (name: string): boolean => {
    const path = join(sandbox.tree, name);
    const isEmpty = lstatOf(path)?.isDirectory() && entriesOf(path).length === 0;
    return !isEmpty && ignoredStamp(path) !== manifest.ignored.get(name)?.tree;
  };
  return othersIn(sandbox.tree, sources).filter(isWorthCopying).filter(isChanged);
}

function testResult(
  { sandbox }: Review,
  plans: Plan[],
): { command: string; result: string; time: string; outdated: boolean } | undefined {
  const test = lastTest(sandboxPath(sandbox, sandbox.project));
  if (!test) return undefined;
  // A deleted file has left its time on its folder.
  const changedAt = ({ name }: Plan): number =>
    foldersUpTo(sandbox.tree, join(sandbox.tree, name)).map(lstatOf).find(Boolean)?.ctimeMs ?? 0;
  const outdated = plans.some((plan) => changedAt(plan) > test.time + 1);
  return { ...test, time: new Date(test.time).toISOString(), outdated };
}

function commitsNote({ sandbox, manifest }: Review): string[] {
  const [onHead, elsewhere] = [
    ownCommits(sandbox, manifest, "HEAD"),
    ownCommits(sandbox, manifest, "elsewhere"),
  ];
  const tree = shellQuote(sandbox.tree);
  return [
    onHead > 0 &&
      `Apply brings files, not the sandbox's ${plural(onHead, "commit")}. To get those: git fetch ${tree} HEAD`,
    elsewhere > 0 &&
      `The sandbox's stash or other branches hold work, which apply does not bring: git -C ${tree} log --all`,
  ].filter((note) => note !== false);
}

function showStatus(review: Review): void {
  const { sandbox, manifest, flags, print } = review;
  const plans = withObstacles(sandbox.root, chosenPlans(review));
  const [test, ignored] = [testResult(review, plans), ignoredChanges(review)];
  const tooLarge = [...manifest.ignored].flatMap(([name, { tree }]) => (tree === undefined ? name : []));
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
  commitsNote(review).forEach(print);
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
  return `Conflict in ${name}: ${conflict}\n${side("The sandbox's", copy)}${side("Your", real)}`;
}

function showDiff(review: Review): void {
  const plans = withObstacles(review.sandbox.root, chosenPlans(review));
  const files = plans.map((plan) => ({ ...summary(plan), diff: patchOf(plan) }));
  if (review.flags.json) review.print(JSON.stringify({ files }, null, 2));
  else review.print(plans.length > 0 ? paintDiff(files.map((file) => file.diff).join("")) : EMPTY);
}

/** The plans, unless one of them cannot be written to the real tree. */
function withoutConflicts({ sandbox, flags }: Review, wanted: Plan[]): Plan[] | string {
  const plans = withObstacles(
    sandbox.root,
    flags.force ? wanted.map((plan) => ({ ...plan, conflict: undefined })) : wanted,
  );
  const conflicts = plans.filter(({ conflict }) => conflict);
  if (conflicts.length === 0) return plans;
  return `Nothing was changed, because of ${plural(conflicts.length, "conflict")}:\n${table(conflicts)}`;
}

const INSTALL_INPUTS = /^(?:package\.json|pyproject\.toml|requirements.*\.txt|.*[.-]lock(?:\.json|\.yaml)?)$/;

function applyChosen(review: Review): number {
  const { sandbox, manifest, script, print } = review;
  const plans = withoutConflicts(review, chosenPlans(review));
  if (typeof plans === "string") {
    print(
      `${plans}\nMake the two sides agree, name only the other files, or let the sandbox win with --force.`,
    );
    return 1;
  }
  if (plans.length === 0) return (print(EMPTY), 0);
  applyPlans(sandbox, manifest, plans);
  print(
    `Applied ${plural(plans.length, "change")}:\n${table(plans)}\nTo undo: ${commandLine(script, "undo")}`,
  );
  if (plans.some(({ name }) => INSTALL_INPUTS.test(basename(name))))
    print("Installed packages are not applied. If the dependencies have changed, install them.");
  commitsNote(review).forEach(print);
  waiting(sandbox, manifest);
  return 0;
}

function undoApply(review: Review): number {
  const { sandbox, manifest, print } = review;
  const { changes, forget } = savedVersions(sandbox, "applied");
  sync(sandbox, manifest);
  const plans = withoutConflicts(
    review,
    changes.map(({ name, base, after }) =>
      merge(sandbox, { name, base, copy: after, real: readEntry(sandbox, sandbox.root, name) }),
    ),
  );
  if (typeof plans === "string") return (print(plans), 1);
  // The base first: if this is cut short, the next sync must not take the changes out of the sandbox too.
  const waitAgain = plans.map(({ name, base: applied, real, after }) => {
    const copy = readEntry(sandbox, sandbox.tree, name);
    // If the person has reverted a file by hand, so has the sync, and only the saved version is left.
    return { name, copy, after: isSame(real, after) && isSame(copy, after) ? applied : copy, base: after };
  });
  update(
    sandbox,
    manifest,
    withObstacles(sandbox.tree, waitAgain).map((plan) =>
      plan.conflict ? { ...plan, after: plan.copy } : plan,
    ),
  );
  writeReal(sandbox, plans, "undo");
  forget();
  print(
    `Took back ${plural(plans.length, "change")}. ${plural(waiting(sandbox, manifest).length, "change")} in the sandbox.`,
  );
  return 0;
}

function discardChosen(review: Review): void {
  const { sandbox, manifest, script, args, print } = review;
  const plans = chosenPlans(review);
  const dropped = withObstacles(
    sandbox.tree,
    plans.map((plan) => ({ ...plan, after: plan.base, conflict: undefined })),
  );
  const blocked = dropped.find(({ conflict }) => conflict);
  if (blocked)
    throw new Error(
      `Nothing was discarded: other files in the sandbox stand in the way of ${shown(blocked.name)}.`,
    );
  const id =
    plans.length > 0 &&
    saveDiscarded(
      sandbox,
      plans.map((plan) => ({ ...plan, after: plan.copy })),
    );
  update(sandbox, manifest, dropped);
  sync(sandbox, manifest, args.length === 0);
  waiting(sandbox, manifest);
  print(
    id
      ? `Discarded ${plural(plans.length, "change")}. To undo: ${commandLine(script, "restore", id)}`
      : EMPTY,
  );
}

function restoreSaved({ sandbox, manifest, args, print }: Review): void {
  const { changes, forget } = savedVersions(sandbox, "discarded", args[0]);
  const copies = new Map(waiting(sandbox, manifest).map(({ name, copy }) => [name, copy]));
  // A discard or a restore that was cut short leaves some of these very changes in the sandbox.
  const newer = withObstacles(sandbox.tree, changes).filter(
    ({ name, after, conflict }) => conflict ?? (copies.has(name) && !isSame(copies.get(name), after)),
  );
  if (newer.length > 0)
    throw new Error(
      `Apply or discard the newer changes first: ${newer.map(({ name }) => shown(name)).join(", ")}`,
    );
  update(sandbox, manifest, changes);
  forget();
  waiting(sandbox, manifest);
  print(`Back in the sandbox: ${changes.map(({ name }) => shown(name)).join(", ")}`);
}

const VERBS = {
  status: showStatus,
  diff: showDiff,
  apply: applyChosen,
  undo: undoApply,
  discard: discardChosen,
  restore: restoreSaved,
};

export async function review(verb: keyof typeof VERBS, call: Call): Promise<number | void> {
  const sandbox = sandboxOf(call.project);
  if (!hasSandbox(sandbox)) {
    if (verb !== "undo" && verb !== "restore")
      return call.print(call.flags.json ? JSON.stringify({ files: [] }, null, 2) : EMPTY);
    // This throws if nothing is saved, before the project is copied for it.
    savedVersions(sandbox, verb === "undo" ? "applied" : "discarded", call.args[0]);
  }
  return withSandbox(sandbox, (manifest) => {
    const interruption = call.flags.json ? undefined : takeInterruption(sandbox);
    if (interruption) call.print(interruption.notice);
    // That was the apply which the person meant, not the one before it.
    if (verb === "undo" && interruption?.verb === "apply") return undefined;
    return VERBS[verb]({ ...call, sandbox, manifest });
  });
}
