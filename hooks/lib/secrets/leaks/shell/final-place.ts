import type { FileEffect } from "../../../shell/analysis.ts";

/** Where a file that the command line writes ends up: a draft is often moved into place, or deleted. */
export function finalPlace(path: string, writes: FileEffect[]): string | undefined {
  const last = writes.findLast((write) => write.path === path);
  if (last?.kind === "delete") return undefined;
  return (
    (last?.kind === "move" &&
      writes.find(({ command, source }) => command === last.command && source === path)?.path) ||
    path
  );
}
