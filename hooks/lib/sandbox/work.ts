/** The steps on a whole sandbox, for the hook, its commands and the installer. */
import { appendFileSync, existsSync, rmdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { endSandboxSessions } from "../state/session-sandbox.ts";
import { projectState, writeState } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import { toPosix } from "../system/paths.ts";
import { sandboxPath } from "../system/sandbox-paths.ts";
import { entriesOf } from "../system/walk.ts";
import { isSame, lstatOf, removeTree, writeEntry } from "./entries.ts";
import { migrate } from "./format-1.ts";
import { ignoredAround, isAsCopied } from "./ignored.ts";
import { changedOn, heldFile, heldNames, mergeAll, type Plan, versionsOf } from "./merge.ts";
import { feasible } from "./obstacles.ts";
import { formerSandbox, takeOver } from "./moved.ts";
import { workElsewhere } from "./repository.ts";
import { savedFolder } from "./saved.ts";
import {
  countFile,
  exclusively,
  expiredSandboxes,
  type OpenSandbox,
  readManifest,
  type Sandbox,
} from "./store.ts";
import { create, reviveChanges, sync, takeReal, update } from "./sync.ts";
import { rollBackInterrupted, writeReal } from "./transaction.ts";

export const hasSandbox = (sandbox: Sandbox): boolean =>
  existsSync(sandbox.tree) ||
  existsSync(join(sandbox.project, ".hookpack/sandbox-format")) ||
  !!formerSandbox(sandbox);

/** Makes the sandbox if there is none, and runs `work` while no other process works on it. */
export function withSandbox<Result>(sandbox: Sandbox, work: (open: OpenSandbox) => Result): Promise<Result> {
  return exclusively(sandbox, async () => {
    const former = !existsSync(sandbox.tree) && formerSandbox(sandbox);
    if (former) takeOver(sandbox, former);
    rollBackInterrupted(sandbox);
    const open = existsSync(sandbox.tree)
      ? { ...sandbox, manifest: readManifest(sandbox) }
      : await create(sandbox);
    migrate(open);
    reviveChanges(open);
    return work(open);
  });
}

export async function refresh(sandbox: Sandbox): Promise<void> {
  if (hasSandbox(sandbox)) return withSandbox(sandbox, sync);
  // A copy that is only now being made, maybe by another process, is up to date.
  await exclusively(sandbox, async () => existsSync(sandbox.tree) || create(sandbox));
}

/** The changes that the real tree does not have yet. Those that it has are settled. */
export function waiting(sandbox: OpenSandbox): Plan[] {
  const all = mergeAll(
    sandbox,
    changedOn("tree", sandbox).map((name) => versionsOf(sandbox, name)),
  );
  const settled = all.filter(({ real, after }) => isSame(real, after));
  takeReal(sandbox, settled);
  writeState(countFile(sandbox), all.length - settled.length);
  return all.filter(({ real, after }) => !isSame(real, after));
}

/** Before an edit tool writes `path`: what it writes is meant, so it counts even if git ignores the file. */
export function hold(sandbox: Sandbox, path: string): void {
  const name = toPosix(relative(sandbox.tree, path));
  const open = { ...sandbox, manifest: readManifest(sandbox) };
  if (open.manifest.files.has(name) || heldNames(sandbox).includes(name)) return;
  if (ignoredAround(open, name) && lstatOf(join(sandbox.root, name))) {
    // What a command has already done to the copy is a part of the change. If both sides changed, they conflict.
    const { copy, real } = versionsOf(open, name);
    const isUnchanged = isSame(copy, real) || isAsCopied("tree", open, name);
    const base = isUnchanged ? copy : isAsCopied("root", open, name) ? real : undefined;
    writeEntry(sandbox, sandbox.base, name, base);
  }
  appendFileSync(heldFile(sandbox), `${name}\0`);
}

export function applyPlans(sandbox: OpenSandbox, plans: Plan[]): void {
  writeReal(sandbox, plans);
  const applied = plans.map((plan) => ({ ...plan, base: plan.after }));
  update(sandbox, applied);
}

/** At the end of a turn: applies the changes that need no review, and returns the names of those that wait. */
export function endTurn(sandbox: Sandbox, needsReview: (path: string) => boolean): Promise<string[]> {
  return withSandbox(sandbox, (open) => {
    const plans = waiting(open);
    const free = plans.filter(({ name }) => !needsReview(join(open.root, name)));
    const ready = feasible(open.root, free);
    if (ready.length > 0) applyPlans(open, ready);
    return (ready.length > 0 ? waiting(open) : plans).map(({ name }) => name);
  });
}

async function holdsWork(sandbox: Sandbox): Promise<boolean> {
  if (existsSync(sandbox.root))
    return withSandbox(sandbox, (open) => waiting(open).length > 0 || workElsewhere(open).length > 0);
  // The project may only be unmounted. So the tree is compared with its bases alone, and nothing is written.
  if (changedOn("tree", { ...sandbox, manifest: readManifest(sandbox) }).length > 0) return true;
  // Without the real repository git cannot count commits, so any object of the sandbox's own may be work.
  return entriesOf(join(sandbox.tree, ".git/objects")).some(({ name }) => name !== "info");
}

/** Removes the sandbox and all that it has saved. Returns false, and keeps it, if it holds work. */
export async function removeSandbox(sandbox: Sandbox): Promise<boolean> {
  const { root, tree, records, project } = sandbox;
  endSandboxSessions(root);
  if (!hasSandbox(sandbox) && !existsSync(records)) return true;
  // The lock also waits for a copy that is being made.
  await exclusively(sandbox, async () => {});
  if (hasSandbox(sandbox) && (await holdsWork(sandbox))) return false;
  const saved = [savedFolder(sandbox, "applied"), savedFolder(sandbox, "discarded")];
  for (const folder of [...saved, projectState(sandboxPath(sandbox, project)), dirname(tree), records])
    removeTree(folder);
  ignoringErrors(() => rmdirSync(dirname(records)));
  return true;
}

/** What a session's start leaves to the background. A renamed project takes over its sandbox before that can expire. */
export async function start(sandbox: Sandbox): Promise<void> {
  await refresh(sandbox);
  // One that cannot be read stays, and holds up no other.
  for (const each of expiredSandboxes()) await removeSandbox(each).catch(() => {});
}
