/** The steps on a whole sandbox, for the hook, its commands and the installer. */
import { appendFileSync, existsSync, rmdirSync, rmSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { removeAbandonedDrafts } from "../state/drafts.ts";
import { endSandboxSessions } from "../state/session-sandbox.ts";
import { projectState, writeState } from "../state/state.ts";
import { ignoringErrors, messageOf } from "../system/errors.ts";
import { toPosix } from "../system/paths.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";
import { inWritingOrder, isSame, lstatOf, readEntry, writeEntry } from "./entries.ts";
import { migrate } from "./format-1.ts";
import { changedOn, heldFile, heldNames, merge, type Plan, versionsOf, withObstacles } from "./merge.ts";
import { ownCommits } from "./repository.ts";
import { savedFolder, saveVersions } from "./saved.ts";
import { countFile, exclusively, type Manifest, readManifest, type Sandbox } from "./store.ts";
import { create, sync, update } from "./sync.ts";

export const hasSandbox = ({ tree, project }: Sandbox): boolean =>
  existsSync(tree) || existsSync(join(project, ".hookpack/sandbox-format"));

/** Makes the sandbox if there is none, and runs `work` while no other process works on it. */
export function withSandbox<Result>(sandbox: Sandbox, work: (manifest: Manifest) => Result): Promise<Result> {
  return exclusively(sandbox, () => {
    if (!existsSync(sandbox.tree)) create(sandbox);
    const manifest = readManifest(sandbox);
    migrate(sandbox, manifest);
    return work(manifest);
  });
}

export const refresh = (sandbox: Sandbox): Promise<void> =>
  withSandbox(sandbox, (manifest) => sync(sandbox, manifest));

/** The changes that the real tree does not have yet. Those that it has, as after a killed apply, are settled. */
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

/** Writes all the plans to the real tree, or on a failure none. */
export function writeReal(sandbox: Sandbox, plans: Plan[]): void {
  const { root } = sandbox;
  ignoringErrors(() => removeAbandonedDrafts(plans.map(({ name }) => join(root, name))));
  const begun: Plan[] = [];
  try {
    for (const plan of inWritingOrder(plans)) {
      if (!isSame(readEntry(sandbox, root, plan.name), plan.real))
        throw new Error(`${plan.name} changed just now`);
      begun.unshift(plan);
      writeEntry(sandbox, root, plan.name, plan.after);
    }
  } catch (cause) {
    for (const { name, real } of begun)
      if (!isSame(readEntry(sandbox, root, name), real)) writeEntry(sandbox, root, name, real);
    throw new Error(`Nothing was changed: ${messageOf(cause)}`, { cause });
  }
}

export function applyPlans(sandbox: Sandbox, manifest: Manifest, plans: Plan[]): void {
  // Saved as the change that leads back.
  saveVersions(
    sandbox,
    "applied",
    plans.map(({ name, real, after }) => ({ name, base: after, after: real })),
  );
  writeReal(sandbox, plans);
  update(
    sandbox,
    manifest,
    plans.map(({ name, after }) => ({ name, after, base: after })),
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
