/** `apply` and `discard`, and `undo` and `restore`, which take them back. */
import { basename } from "node:path";
import { commandLine } from "../system/command-line.ts";
import { plural } from "../system/text.ts";
import { isSame, readEntry } from "./entries.ts";
import { mergeAll, NO_TEXT, type Plan } from "./merge.ts";
import { withObstacles } from "./obstacles.ts";
import type { Review } from "./review.ts";
import { saveDiscarded, savedVersions } from "./saved.ts";
import { commitsNote, EMPTY, shown, table } from "./show.ts";
import { sync, update } from "./sync.ts";
import { writeReal } from "./transaction.ts";
import { applyPlans, waiting } from "./work.ts";

const INSTALL_INPUTS = /^(?:package\.json|pyproject\.toml|requirements.*\.txt|.*[.-]lock(?:\.json|\.yaml)?)$/;

const count = (plans: Plan[]): string => plural(plans.length, "change");
const namesOf = (plans: Plan[]): string => plans.map(({ name }) => shown(name)).join(", ");

/** The plans, if all can be written to the real tree. If not, it prints the conflicts. */
function withoutConflicts(
  { sandbox, flags, print }: Review,
  wanted: Plan[],
  advice: string,
): Plan[] | undefined {
  const overrule = (plan: Plan): Plan =>
    flags.force && plan.conflict ? { ...plan, conflict: undefined, forced: plan.base ?? NO_TEXT } : plan;
  const plans = withObstacles(sandbox.root, wanted.map(overrule));
  const conflicts = plans.filter(({ conflict }) => conflict);
  if (conflicts.length === 0) return plans;
  print(`Nothing was changed, because of ${plural(conflicts.length, "conflict")}:\n${table(conflicts)}`);
  if (!flags.force) print(advice);
  return undefined;
}

export function apply(review: Review): number {
  const { sandbox, chosen, script, print } = review;
  const advice = "Make the two sides agree, name only the other files, or let the sandbox win with --force.";
  const plans = withoutConflicts(review, chosen(), advice);
  if (!plans) return 1;
  if (plans.length === 0) {
    print(EMPTY);
    return 0;
  }
  applyPlans(sandbox, plans);
  print(`Applied ${count(plans)}:\n${table(plans)}\nTo undo: ${commandLine(script, "undo")}`);
  if (plans.some(({ name }) => INSTALL_INPUTS.test(basename(name))))
    print("Installed packages are not applied. If the dependencies have changed, install them.");
  commitsNote(sandbox).forEach(print);
  waiting(sandbox);
  return 0;
}

export function undo(review: Review): number {
  const { sandbox, script, print } = review;
  const { changes, forget } = savedVersions(sandbox, "applied");
  sync(sandbox);
  const versions = changes.map(({ name, base, after }) => ({
    name,
    base,
    copy: after,
    real: readEntry(sandbox, sandbox.root, name),
  }));
  const reversed = mergeAll(sandbox, versions).map((plan) => ({
    ...plan,
    conflict: plan.conflict && "it has changed since the apply",
  }));
  const plans = withoutConflicts(review, reversed, "To take the apply back all the same, add --force.");
  if (!plans) return 1;
  const waitAgain = plans.map(({ name, base: applied, real, after }, index) => {
    const base = changes[index]!.forced ?? after;
    const copy = readEntry(sandbox, sandbox.tree, name);
    // If the person has reverted a file by hand, so has the sync, and only the saved version is left.
    return { name, copy, after: isSame(real, after) && isSame(copy, after) ? applied : copy, base };
  });
  // --force overwrites edits made since the apply. Those that the sync could not bring into the sandbox are saved.
  const lost = plans
    .filter(({ forced, real }, index) => forced && real && !isSame(real, waitAgain[index]!.copy))
    .map(({ name, real, after }) => ({ name, base: after, after: real }));
  if (lost.length > 0)
    print(`Your later edits are saved: ${commandLine(script, "restore", saveDiscarded(sandbox, lost))}`);
  const stayIfBlocked = (plan: Plan): Plan => (plan.conflict ? { ...plan, after: plan.copy } : plan);
  // The base first: if this is cut short, the next sync must not take the changes out of the sandbox too.
  update(sandbox, withObstacles(sandbox.tree, waitAgain).map(stayIfBlocked));
  writeReal(sandbox, plans, "undo");
  forget();
  print(`Took back ${count(plans)}. ${count(waiting(sandbox))} in the sandbox.`);
  return 0;
}

export function discard({ sandbox, chosen, script, args, print }: Review): void {
  const plans = chosen();
  const reverted = plans.map((plan) => ({ ...plan, after: plan.base, conflict: undefined }));
  const blocked = withObstacles(sandbox.tree, reverted).filter(({ conflict }) => conflict);
  if (blocked.length > 0)
    throw new Error(
      `Nothing was discarded: other files in the sandbox stand in the way of ${namesOf(blocked)}.`,
    );
  const dropped = plans.map((plan) => ({ ...plan, after: plan.copy }));
  const id = plans.length > 0 && saveDiscarded(sandbox, dropped);
  update(sandbox, reverted);
  sync(sandbox, args.length === 0);
  waiting(sandbox);
  print(id ? `Discarded ${count(plans)}. To undo: ${commandLine(script, "restore", id)}` : EMPTY);
}

export function restore({ sandbox, args, print }: Review): void {
  const { changes, forget } = savedVersions(sandbox, "discarded", args[0]);
  const copies = new Map(waiting(sandbox).map(({ name, copy }) => [name, copy]));
  // A discard or a restore that was cut short leaves some of these very changes in the sandbox.
  const newer = withObstacles(sandbox.tree, changes).filter(
    ({ name, after, conflict }) => conflict ?? (copies.has(name) && !isSame(copies.get(name), after)),
  );
  if (newer.length > 0) throw new Error(`Apply or discard the newer changes first: ${namesOf(newer)}`);
  update(sandbox, changes);
  forget();
  waiting(sandbox);
  print(`Back in the sandbox: ${namesOf(changes)}`);
}
