import type { SimpleCommand } from "./analysis.ts";

/** The commands that led to this one, nearest first. */
export function startersOf({ parent }: SimpleCommand): SimpleCommand[] {
  return parent ? [parent, ...startersOf(parent)] : [];
}
