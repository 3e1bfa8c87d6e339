/**
 * What git ignores and the project needs to run: packages, `.env`, generated code. It goes one way, into the
 * sandbox.
 */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { type TreeEntry, walk } from "../system/walk.ts";
import { copyWhole, isTiedToPlace, NEVER_COPIED } from "./copy.ts";
import { lstatOf, namesUpFrom, stampOf } from "./entries.ts";
import type { OpenSandbox, Side } from "./store.ts";

const CACHE = /^\.(?:git|hookpack|next|turbo|cache|\w+[-_]cache|DS_Store)$/;
const PACKAGES = /^(?:node_modules|vendor|Pods|\.yarn)$/;
export const MAX_MEGABYTES = 500;
/** A file's times can lag the clock by this much. */
const CLOCK_TICK_MS = 10;

export const isWorthCopying = (top: string, name: string): boolean =>
  !CACHE.test(basename(name)) && !NEVER_COPIED.test(`/${name}`) && !isTiedToPlace(join(top, name));

function isTooLarge(path: string): boolean {
  if (PACKAGES.test(basename(path)) || existsSync(join(path, "pyvenv.cfg"))) return false;
  const sizeOf = (file: string): number => Math.max(4096, ignoringErrors(() => lstatOf(file))?.size ?? 0);
  let room = MAX_MEGABYTES * 2 ** 20 - sizeOf(path);
  if (lstatOf(path)?.isDirectory())
    for (const entry of walk(path, { enters: (folder) => !NEVER_COPIED.test(folder.path) }))
      if ((room -= sizeOf(entry.path)) < 0) break;
  return room < 0;
}

/**
 * A text that changes with an ignored file or folder. Only a folder's top levels count, since any install
 * changes those.
 */
export function ignoredStamp(path: string): string {
  const stats = lstatOf(path);
  if (!stats?.isDirectory()) return stampOf(stats);
  const levels = basename(path) === "node_modules" ? 1 : 3;
  const enters = (folder: TreeEntry): boolean =>
    (folder.depth < levels || folder.name === "site-packages") && !NEVER_COPIED.test(folder.path);
  // A mere import adds __pycache__ to a package's folder, so there only the names count. They hold the versions.
  const stampOfEntry = (entry: TreeEntry): string =>
    entry.path.includes("site-packages", path.length)
      ? entry.name
      : stampOf(ignoringErrors(() => lstatOf(entry.path)));
  const stamps = [...walk(path, { enters })]
    .filter((entry) => !NEVER_COPIED.test(entry.path))
    .map(stampOfEntry);
  return shortHash(stamps.join());
}

/** The ignored file of that name, or the ignored folder that holds it. */
export const ignoredAround = ({ manifest }: OpenSandbox, name: string): string | undefined =>
  namesUpFrom(name).findLast((each) => manifest.ignored.has(each));

/** Whether `name` was copied, and that side has not changed it since. */
export function isAsCopied(side: Side, sandbox: OpenSandbox, name: string): boolean {
  const [top, path] = [ignoredAround(sandbox, name), join(sandbox[side], name)];
  const stamps = top ? sandbox.manifest.ignored.get(top) : undefined;
  if (!stamps?.times) return false;
  // The files in a folder have no stamps of their own.
  return top === name
    ? stamps[side] === ignoredStamp(path)
    : (lstatOf(path)?.ctimeMs ?? Infinity) < stamps.times[side];
}

/** Replaces the copy below `top` with what the real tree has now, dated `latestMs` at the latest. */
export function copyIgnored(sandbox: OpenSandbox, top: string, name: string, latestMs?: number): void {
  const { ignored } = sandbox.manifest;
  const from = join(sandbox.root, name);
  const [root, began] = [ignoredStamp(from), Date.now() - CLOCK_TICK_MS];
  if (isTooLarge(from)) ignored.set(name, { root });
  else if (!copyWhole({ ...sandbox, latestMs }, top, name)) ignored.delete(name);
  else {
    const tree = ignoredStamp(join(top, name));
    ignored.set(name, { root, tree, times: { root: began, tree: Date.now() + 1 } });
  }
}
