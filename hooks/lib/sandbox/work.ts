/** The steps on a whole sandbox, for the hook, its commands and the installer. */
import { appendFileSync, existsSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { endSandboxSessions } from "../state/session-sandbox.ts";
import { projectState, writeState } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import { toPosix } from "../system/paths.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";
import { isSame, lstatOf, readEntry, writeEntry } from "./entries.ts";
import { migrate } from "./format-1.ts";
import { changedOn, heldFile, heldNames, merge, type Plan, versionsOf, withObstacles } from "./merge.ts";
import { formerSandbox, takeOver } from "./moved.ts";
import { ownCommits } from "./repository.ts";
import { savedFolder } from "./saved.ts";
import { countFile, exclusively, type Manifest, readManifest, type Sandbox } from "./store.ts";
import { create, sync, update } from "./sync.ts";
import { rollBackInterrupted, writeReal } from "./transaction.ts";

export const hasSandbox = (sandbox: Sandbox): boolean =>
  existsSync(sandbox.tree) ||
  existsSync(join(sandbox.project, ".hookpack/sandbox-format")) ||
  !!formerSandbox(sandbox);

/** Makes the sandbox if there is none, and runs `work` while no other process works on it. */
export function withSandbox<Result>(sandbox: Sandbox, work: (manifest: Manifest) => Result): Promise<Result> {
  return exclusively(sandbox, () => {
    const former = !existsSync(sandbox.tree) && formerSandbox(sandbox);
    if (former) takeOver(sandbox, former);
    rollBackInterrupted(sandbox);
    if (!existsSync(sandbox.tree)) create(sandbox);
    const manifest = readManifest(sandbox);
    migrate(sandbox, manifest);
    return work(manifest);
  });
}

export const refresh = (sandbox: Sandbox): Promise<void> =>
  withSandbox(sandbox, (manifest) => sync(sandbox, manifest));

/** The changes that the real tree does not have yet. Those that it has are settled. */
export function waiting(sandbox: Sandbox, manifest: Manifest): Plan[] {
  const all = changedOn("tree", sandbox, manifest).map((name) => merge(sandbox, versionsOf(sandbox, name)));
  const settled = withObstacles(
    sandbox.tree,
    all.filter(({ real, after }) => isSame(real, after)),
  );
  update(
    sandbox,
    manifest,
    settled.filter(({ conflict }) => !conflict).map((plan) => ({ ...plan, base: plan.real })),
  );
  const plans = all.filter(({ real, after }) => !isSame(real, after));
  writeState(countFile(sandbox), plans.length);
  return plans;
}

/** Before an edit tool writes `path`: what it writes is meant, so it counts even if git ignores the file. */
export function hold(sandbox: Sandbox, path: string): void {
  const name = toPosix(relative(sandbox.tree, path));
  if (lstatOf(join(sandbox.base, name)) || heldNames(sandbox).includes(name)) return;
  const wasCopied = [...readManifest(sandbox).ignored.keys()].some((each) =>
    `${name}/`.startsWith(`${each}/`),
  );
  if (wasCopied && lstatOf(join(sandbox.root, name)))
    writeEntry(sandbox, sandbox.base, name, readEntry(sandbox, sandbox.tree, name));
  appendFileSync(heldFile(sandbox), `${name}\0`);
}

export function applyPlans(sandbox: Sandbox, manifest: Manifest, plans: Plan[]): void {
  writeReal(sandbox, plans);
  update(
    sandbox,
    manifest,
    plans.map((plan) => ({ ...plan, base: plan.after })),
  );
}

/** At the end of a turn: applies the changes that need no review, and returns the names of those that wait. */
export function endTurn(sandbox: Sandbox, needsReview: (path: string) => boolean): Promise<string[]> {
  return withSandbox(sandbox, (manifest) => {
    const plans = waiting(sandbox, manifest);
    const free = withObstacles(
      sandbox.root,
      plans.filter(({ name }) => !needsReview(join(sandbox.root, name))),
    );
    const ready = free.filter(({ conflict }) => !conflict);
    if (ready.length > 0) applyPlans(sandbox, manifest, ready);
    return (ready.length > 0 ? waiting(sandbox, manifest) : plans).map(({ name }) => name);
  });
}

/** Removes the sandbox and all that it has saved. Returns false, and keeps it, if it holds work. */
export async function removeSandbox(sandbox: Sandbox): Promise<boolean> {
  const { root, tree, records, project } = sandbox;
  endSandboxSessions(root);
  if (!hasSandbox(sandbox) && !existsSync(records)) return true;
  const holdsWork = (manifest: Manifest): boolean =>
    waiting(sandbox, manifest).length + ownCommits(sandbox, manifest, "elsewhere") > 0;
  // The lock also waits for a copy that is being made.
  await exclusively(sandbox, () => {});
  if (hasSandbox(sandbox) && (await withSandbox(sandbox, holdsWork))) return false;
  const saved = [savedFolder(sandbox, "applied"), savedFolder(sandbox, "discarded")];
  for (const folder of [...saved, projectState(sandboxPath(sandbox, project)), dirname(tree), records])
    rmSync(folder, { recursive: true, force: true });
  ignoringErrors(() => rmdirSync(dirname(records)));
  return true;
}
