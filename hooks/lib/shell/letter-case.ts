/** Disks that ignore case: macOS's and Windows' own, also when mounted in WSL or a container. */
import { entriesOf } from "../system/walk.ts";
import { childPath } from "./locate.ts";
import { realStats } from "./real-disk.ts";

function folded(name: string): string {
  return name.normalize().toLowerCase();
}

/** Whether the folder has something under another spelling of `name`. */
export function ignoresCase(folder: string, name: string): boolean {
  const lower = name.toLowerCase();
  const other = lower === name ? name.toUpperCase() : lower;
  return other !== name && realStats(childPath(folder, other)) !== undefined;
}

/** Gives a name as the folder lists it. */
export function spellerOf(folder: string): (name: string) => string {
  const names = new Set(entriesOf(folder).map(({ name }) => name));
  const byFolded = new Map([...names].map((name) => [folded(name), name]));
  return (name) => (names.has(name) ? name : (byFolded.get(folded(name)) ?? name));
}
