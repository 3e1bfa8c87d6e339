/** What git ignores and the project needs to run: packages, `.env`, generated code. It goes one way, into the sandbox. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { walk } from "../system/walk.ts";
import { copyWhole, NEVER_COPIED } from "./copy.ts";
import { lstatOf, stampOf } from "./entries.ts";
import type { OpenSandbox, Side } from "./store.ts";

const CACHE = /^\.(?:git|hookpack|next|turbo|cache|\w+[-_]cache|DS_Store)$/;
const PACKAGES = /^(?:node_modules|vendor|Pods|\.yarn)$/;
export const MAX_MEGABYTES = 500;

export const isWorthCopying = (name: string): boolean =>
  !CACHE.test(basename(name)) && !NEVER_COPIED.test(`/${name}`);

function isTooLarge(path: string): boolean {
  if (PACKAGES.test(basename(path)) || existsSync(join(path, "pyvenv.cfg"))) return false;
  const sizeOf = (file: string): number => Math.max(4096, ignoringErrors(() => lstatOf(file))?.size ?? 0);
  let room = MAX_MEGABYTES * 2 ** 20 - sizeOf(path);
  if (lstatOf(path)?.isDirectory())
    for (const entry of walk(path, { enters: (folder) => !NEVER_COPIED.test(folder.path) }))
      if ((room -= sizeOf(entry.path)) < 0) break;
  return room < 0;
}

/** Of a folder, only the top levels are looked at. An install changes those, down to a Python's site-packages. */
export function ignoredStamp(path: string): string {
  const stats = lstatOf(path);
  if (!stats?.isDirectory()) return stampOf(stats);
  const levels = basename(path) === "node_modules" ? 1 : 3;
  const stamps = [
    ...walk(path, { enters: (folder) => folder.depth < levels && !NEVER_COPIED.test(folder.path) }),
  ]
    .filter((entry) => !NEVER_COPIED.test(entry.path))
    .map((entry) => stampOf(ignoringErrors(() => lstatOf(entry.path))));
  return shortHash(stamps.join());
}

/** Whether `name` was copied, and that side has not changed it since. */
export function isAsCopied(side: Side, sandbox: OpenSandbox, name: string): boolean {
  const stamps = sandbox.manifest.ignored.get(name);
  return stamps?.tree !== undefined && stamps[side] === ignoredStamp(join(sandbox[side], name));
}

/** Replaces the copy below `top` with what the real tree has now. */
export function copyIgnored(sandbox: OpenSandbox, top: string, name: string): void {
  const { ignored } = sandbox.manifest;
  const from = join(sandbox.root, name);
  const root = ignoredStamp(from);
  if (isTooLarge(from)) ignored.set(name, { root });
  else if (copyWhole(sandbox, top, name)) ignored.set(name, { root, tree: ignoredStamp(join(top, name)) });
  else ignored.delete(name);
}
