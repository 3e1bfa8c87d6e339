/** Makes the sandbox, and brings the person's later work into it. The caller holds the lock. */
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { diskPath } from "../system/raw-names.ts";
import { copyAll, copyFile } from "./copy.ts";
import {
  type Entry,
  inWritingOrder,
  isSame,
  lstatOf,
  readEntry,
  stampOf,
  statsBelow,
  writeEntry,
} from "./entries.ts";
import { copyIgnored, ignoredStamp, isWorthCopying } from "./ignored.ts";
import { foldersOf, gitIn, othersIn, sourcesIn } from "./listing.ts";
import { changedOn, merge, versionsOf, withObstacles } from "./merge.ts";
import { followHead, followRefs, headOf, refsOf } from "./repository.ts";
import { type Manifest, type Sandbox, writeManifest } from "./store.ts";

/** What a file is to be in the sandbox's tree, and in its base. */
export interface Update {
  name: string;
  after?: Entry;
  base?: Entry;
  /** What the tree had when this was planned. */
  copy?: Entry;
}

/** Copies each `.git` among `names` that `top` lacks. The person may run `git init` or add a submodule at any time. */
function addRepositories(sandbox: Sandbox, top: string, names: string[]): void {
  const part = join(sandbox.records, "part");
  for (const name of names) {
    const to = join(top, name);
    if (basename(name) !== ".git" || lstatOf(to) || !lstatOf(dirname(to))?.isDirectory()) continue;
    rmSync(part, { recursive: true, force: true });
    copyAll(sandbox, join(sandbox.root, name), part);
    if (existsSync(part)) renameSync(part, diskPath(to));
  }
}

export function create(sandbox: Sandbox): void {
  const { root, tree, base, records } = sandbox;
  const draft = join(records, "draft");
  for (const folder of [draft, base]) rmSync(folder, { recursive: true, force: true });
  const manifest: Manifest = { files: new Map(), ignored: new Map(), head: headOf(root), refs: refsOf(root) };
  const statsOf = statsBelow(root);
  const found = sourcesIn(sandbox, root).flatMap((name) => {
    const stats = statsOf(name);
    return stats ? { name, stats } : [];
  });
  const sources = found.map(({ name }) => name);
  for (const folder of foldersOf(sources))
    for (const top of [draft, base]) mkdirSync(diskPath(join(top, folder)), { recursive: true });
  for (const { name, stats } of found) {
    const [real, copy] = [`${root}/${name}`, `${draft}/${name}`];
    copyFile(sandbox, real, copy, stats);
    // From the copy, since the person may save the real file between the two.
    copyFile(sandbox, stats.isFile() ? copy : real, `${base}/${name}`, stats);
    manifest.files.set(name, { root: stampOf(stats), tree: stampOf(lstatOf(copy)) });
  }
  const others = othersIn(root, sources);
  addRepositories(sandbox, draft, others);
  for (const name of others.filter(isWorthCopying)) copyIgnored(sandbox, manifest, draft, name);
  // The copied index knows the real files, so every `git status` would read all of these.
  gitIn(draft, ["update-index", "-q", "--refresh"]);
  writeManifest(sandbox, manifest);
  mkdirSync(dirname(tree), { recursive: true });
  renameSync(draft, tree);
}

/** The tree is written before the base, so that a kill between the two never reads as the agent undoing something. */
export function update(sandbox: Sandbox, manifest: Manifest, updates: Update[]): void {
  if (updates.length === 0) return;
  for (const { name } of updates) manifest.files.set(name, {});
  writeManifest(sandbox, manifest);
  const write = (top: string, items: Update[]): void => {
    for (const { name, after } of inWritingOrder(items))
      if (!isSame(readEntry(sandbox, top, name), after)) writeEntry(sandbox, top, name, after);
  };
  // A session may be at work meanwhile, so a file that was to stay as it is must not be put back.
  write(
    sandbox.tree,
    updates.filter((each) => !("copy" in each && isSame(each.copy, each.after))),
  );
  write(
    sandbox.base,
    updates.map(({ name, base }) => ({ name, after: base })),
  );
  for (const { name, after, base } of updates) if (!after && !base) manifest.files.delete(name);
  writeManifest(sandbox, manifest);
}

/**
 * A conflict is left for `apply`. The sandbox keeps the packages, builds and commits that the agent has made for
 * as long as its changes wait. `afresh` drops those even where the real tree has nothing new.
 */
export function sync(sandbox: Sandbox, manifest: Manifest, afresh = false): void {
  const { root, tree } = sandbox;
  const sources = sourcesIn(sandbox, root);
  const plans = changedOn("root", sandbox, manifest, sources).map((name) =>
    merge(sandbox, versionsOf(sandbox, name)),
  );
  const clean = withObstacles(tree, plans).filter(({ conflict }) => !conflict);
  update(
    sandbox,
    manifest,
    clean.map((plan) => ({ ...plan, base: plan.real })),
  );

  let changes: string[] | undefined;
  const waiting = (): string[] => (changes ??= changedOn("tree", sandbox, manifest));
  const allOthers = othersIn(root, sources);
  addRepositories(sandbox, tree, allOthers);
  const others = allOthers.filter(isWorthCopying);
  for (const name of manifest.ignored.keys())
    if (!lstatOf(join(root, name))) others.push(name);
    else if (!others.includes(name)) manifest.ignored.delete(name);
  for (const name of others) {
    const stamps = manifest.ignored.get(name) ?? { tree: "" };
    const isTouched = (): boolean => stamps.tree !== ignoredStamp(join(tree, name));
    if (
      stamps.tree === undefined ||
      (stamps.root === ignoredStamp(join(root, name)) && !(afresh && isTouched()))
    )
      continue;
    const isInUse = waiting().some(
      (each) => `${each}/`.startsWith(`${name}/`) || name.startsWith(`${each}/`),
    );
    if (!isInUse && (waiting().length === 0 || !isTouched())) copyIgnored(sandbox, manifest, tree, name);
  }

  const head = existsSync(join(tree, ".git")) ? headOf(root) : "";
  if ((afresh || head !== manifest.head) && (headOf(tree) === manifest.head || waiting().length === 0))
    followHead(sandbox, manifest, head);
  if (head) followRefs(sandbox, manifest);
  writeManifest(sandbox, manifest);
}
