/** Looks at the real disk. What cannot be read counts as absent, and these throw only at the deadline. */
import { lstatSync, type Stats } from "node:fs";
import { checkDeadline } from "../system/deadline.ts";
import { ignoringErrors } from "../system/errors.ts";
import { readSmallText } from "../system/files.ts";
import { diskPath } from "../system/raw-names.ts";
import { entriesOf } from "../system/walk.ts";
import { childPath } from "./locate.ts";
import { UNKNOWN } from "./words.ts";

export const MAX_WALKED_ENTRIES = 200_000;

export function realStats(path: string): Stats | undefined {
  checkDeadline();
  return ignoringErrors(() => lstatSync(diskPath(path), { throwIfNoEntry: false }));
}

export function realText(path: string): string {
  checkDeadline();
  return readSmallText(path) ?? UNKNOWN;
}

function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** Whether the folder finds `name` under another spelling too, as on macOS's and Windows' own disks. */
export function ignoresCase(folder: string, name: string): boolean {
  const lower = name.toLowerCase();
  const other = lower === name ? name.toUpperCase() : lower;
  return other !== name && [other, name].every((each) => realStats(childPath(folder, each)));
}

/** Gives a name as the folder lists it. */
export function spellerOf(folder: string): (name: string) => string {
  const names = new Set(entriesOf(folder).map(({ name }) => name));
  const byFolded = new Map([...names].map((name) => [folded(name), name]));
  return (name) => (names.has(name) ? name : (byFolded.get(folded(name)) ?? name));
}
