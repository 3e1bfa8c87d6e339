/** The markers that git leaves in a file that it could not merge. */

const CONFLICT = /^<{7} .*\r?\n([^]*?)(?:^\|{7}.*\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7} .*(?:\r?\n)?/gm;

/** Where the first conflict starts, or -1. */
export function conflictOffset(text: string): number {
  return text.search(CONFLICT);
}

/** The text as our side has it, and as theirs has it. */
export function conflictSides(text: string): string[] {
  return ["$1", "$2"].map((side) => text.replace(CONFLICT, side));
}
