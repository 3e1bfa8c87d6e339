/** Git's conflict markers in a text. */

/** The line between the sides is left out, since `=======` also underlines a heading. */
export const hasConflict = (text = ""): boolean => /^\uFEFF?(?:<{7,}|>{7,}) \S/m.test(text);

export const isConflictMarker = (line = ""): boolean => /^\uFEFF?([<|=>])\1{6,}(?:\s|$)/.test(line);

const CONFLICT = /^<{7} .*\r?\n([^]*?)^(?:\|{7} [^]*?)?={7}\r?\n[^]*?^>{7} .*(?:\r?\n)?/gm;

/** The text with our side of each conflict. Unlike the text with markers, it parses. */
export const ourSide = (text: string): string => text.replace(CONFLICT, "$1");
