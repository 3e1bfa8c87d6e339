/** Makes the sandbox, and brings the person's later work into it. The caller holds the lock. */
import { existsSync, lutimesSync, mkdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { writeState } from "../state/state.ts";
import { sha256 } from "../system/hash.ts";
import { diskPath } from "../system/raw-names.ts";
import { copyFile, copyWhole, makeFolderOf } from "./copy.ts";
import {
  isSame,
  lstatOf,
  namesUpFrom,
  reachableBelow,
  removeTree,
  stampOf,
  statsBelow,
  writeEntries,
  writeEntry,
} from "./entries.ts";
import { copyIgnored, ignoredStamp, isAsCopied, isWorthCopying } from "./ignored.ts";
import { othersIn, sourcesIn } from "./listing.ts";
import { changedOn, heldNames, mergeAll, type Plan, versionsOf } from "./merge.ts";
import { feasible } from "./obstacles.ts";
import { copySmallFiles } from "./packs.ts";
import { followHead, followRefs, headOf, ownCommits, refreshIndex, refsOf } from "./repository.ts";
import { countFile, type Manifest, type OpenSandbox, type Sandbox, writeManifest } from "./store.ts";

const isRepository = (name: string): boolean => basename(name) === ".git";

export async function create(closed: Sandbox): Promise<OpenSandbox> {
  const { root, tree, base, packs, records } = closed;
  const draft = join(records, "draft");
  for (const folder of [draft, base, packs]) {
    removeTree(folder);
    mkdirSync(folder);
  }
  const manifest: Manifest = { files: new Map(), ignored: new Map(), refs: new Map() };
  const sandbox = { ...closed, manifest };
  const sources = sourcesIn(sandbox, root).filter(reachableBelow(root));
  manifest.files = await copySmallFiles({ ...sandbox, tree: draft }, sources, () => {
    Object.assign(manifest, { head: headOf(root), refs: refsOf(root) });
    const others = othersIn(root, sources);
    for (const name of others.filter(isRepository)) copyWhole(sandbox, draft, name);
    for (const name of others) if (isWorthCopying(root, name)) copyIgnored(sandbox, draft, name);
  });
  const statsOf = statsBelow(root);
  for (const name of sources) {
    const stats = !manifest.files.has(name) && statsOf(name);
    if (!stats) continue;
    const [real, copy] = [join(root, name), join(draft, name)];
    [copy, join(base, name)].forEach(makeFolderOf);
    copyFile(sandbox, real, copy, stats);
    // From the copy, since the person may save the real file between the two.
    copyFile(sandbox, stats.isFile() ? copy : real, join(base, name), stats);
    manifest.files.set(name, { root: stampOf(stats), tree: stampOf(lstatOf(copy)) });
  }
  writeManifest(sandbox);
  makeFolderOf(tree);
  renameSync(draft, tree);
  // env-loader learns from this file that the copy is there.
  writeState(countFile(sandbox), 0);
  refreshIndex(sandbox);
  return sandbox;
}

/**
 * Gives each file its plan's `after` in the tree, and then its `base`. In that order, a kill between the two never
 * reads as the agent undoing something.
 */
export function update(sandbox: OpenSandbox, plans: Plan[]): void {
  if (plans.length === 0) return;
  const { files } = sandbox.manifest;
  for (const { name } of plans) files.set(name, { packed: files.get(name)?.packed });
  writeManifest(sandbox);
  // A session may be at work meanwhile, so a file that was to stay as it is must not be put back.
  const changed = plans.filter((plan) => !("copy" in plan && isSame(plan.copy, plan.after)));
  const bases = plans.map(({ name, base }) => ({ name, after: base }));
  writeEntries(sandbox, sandbox.tree, changed);
  // A file that now agrees with the real one is dated now. Else a build would take older output for up to date.
  const [statsOf, now] = [statsBelow(sandbox.tree), new Date()];
  for (const { name, after, base } of plans)
    if (isSame(after, base) && statsOf(name)) lutimesSync(diskPath(join(sandbox.tree, name)), now, now);
  writeEntries(sandbox, sandbox.base, bases);
  for (const { name, after, base } of plans)
    if (after ?? base) files.set(name, {});
    else files.delete(name);
  writeManifest(sandbox);
}

/** Takes the real side of these files into the sandbox, where nothing stands in the way. */
export function takeReal(sandbox: OpenSandbox, plans: Plan[]): void {
  const { tree, manifest } = sandbox;
  const taken = feasible(tree, plans);
  update(
    sandbox,
    taken.map((plan) => ({ ...plan, base: plan.real })),
  );
  const met = taken.filter(({ base, copy, real }) => base && isSame(copy, real));
  // The old base is noted for `reviveChanges`, unless the sides agree because the person fetched the agent's commits.
  if (met.length === 0 || (headOf(tree) !== manifest.head && ownCommits(sandbox) === 0)) return;
  for (const { name, base } of met) manifest.files.set(name, { formerBase: sha256(base!.bytes) });
  writeManifest(sandbox);
}

/** Say the agent deleted a file, and the person visits a branch that lacks it. On their return it is a change again. */
export function reviveChanges(sandbox: OpenSandbox): void {
  const statsOf = statsBelow(sandbox.root);
  const plans: Plan[] = [];
  sandbox.manifest.files.forEach(({ formerBase, root }, name) => {
    if (!formerBase || root === stampOf(statsOf(name))) return;
    const { copy, real } = versionsOf(sandbox, name);
    if (real && sha256(real.bytes) === formerBase) plans.push({ name, copy, after: copy, base: real });
  });
  update(sandbox, plans);
}

/** Copies again what git ignores and is out of date, unless the `waiting` changes need it as it is. */
function followIgnored(
  sandbox: OpenSandbox,
  others: Set<string>,
  waiting: () => string[],
  afresh: boolean,
): void {
  const { root, tree, manifest } = sandbox;
  for (const name of manifest.ignored.keys())
    if (!lstatOf(join(root, name))) others.add(name);
    else if (!others.has(name)) manifest.ignored.delete(name);
  const isTouched = (name: string): boolean =>
    (manifest.ignored.get(name)?.tree ?? "") !== ignoredStamp(join(tree, name));
  const outdated = [...others].filter((name) => {
    const stamps = manifest.ignored.get(name) ?? { tree: "" };
    if (stamps.tree === undefined) return false;
    return stamps.root !== ignoredStamp(join(root, name)) || (afresh && isTouched(name));
  });
  if (outdated.length === 0) return;
  const [changes, places] = [new Set(waiting()), new Set(waiting().flatMap(namesUpFrom))];
  // The copies are dated before the agent's changes, or a build would think that those were already built.
  const before = (name: string): number => (lstatOf(join(tree, name))?.mtimeMs ?? Infinity) - 1000;
  const latestMs = waiting().reduce((time, name) => Math.min(time, before(name)), Infinity);
  for (const name of outdated) {
    const isInUse = places.has(name) || namesUpFrom(name).some((each) => changes.has(each));
    if (!isInUse && (changes.size === 0 || !isTouched(name))) copyIgnored(sandbox, tree, name, latestMs);
  }
}

/**
 * A conflict is left for `apply`. The sandbox keeps the packages, builds and commits that the agent has made for
 * as long as its changes wait. `afresh` drops those even where the real tree has nothing new.
 */
export function sync(sandbox: OpenSandbox, afresh = false): void {
  const { root, tree, manifest } = sandbox;
  const sources = sourcesIn(sandbox, root);
  const versions = changedOn("root", sandbox, sources).map((name) => versionsOf(sandbox, name));
  takeReal(sandbox, mergeAll(sandbox, versions));

  let changes: string[] | undefined;
  const waiting = (): string[] => (changes ??= changedOn("tree", sandbox));
  const allOthers = othersIn(root, sources);
  // The person may run `git init` or add a submodule at any time.
  for (const name of allOthers.filter(isRepository).filter(reachableBelow(tree)))
    if (!lstatOf(join(tree, name))) copyWhole(sandbox, tree, name);
  const others = allOthers.filter((name) => isWorthCopying(root, name));
  followIgnored(sandbox, new Set(others), waiting, afresh);
  // A file that git has come to ignore needs no base any more, unless a change to it waits.
  const listed = new Set([...sources, ...heldNames(sandbox)]);
  const ignored = [...manifest.files.keys()].filter(
    (name) => !listed.has(name) && isAsCopied("tree", sandbox, name),
  );
  const kept = new Set(ignored.length > 0 ? [...waiting(), ...sourcesIn(sandbox, tree)] : []);
  for (const name of ignored.filter((each) => !kept.has(each))) {
    writeEntry(sandbox, sandbox.base, name, undefined);
    manifest.files.delete(name);
  }

  const head = existsSync(join(tree, ".git")) ? headOf(root) : "";
  // The person may have fetched the agent's commits.
  if (head !== manifest.head && head === headOf(tree)) manifest.head = head;
  if ((afresh || head !== manifest.head) && (headOf(tree) === manifest.head || waiting().length === 0))
    followHead(sandbox, head);
  if (head) followRefs(sandbox);
  writeManifest(sandbox);
}
