import type { Notice } from "./delivery.ts";

const BELL = "\u0007";
const osc = (...fields: (string | number)[]): string => `\u001b]${fields.join(";")}${BELL}`;

/** A notification in the terminal's own dialect, then a bell for those that know none. */
export function terminalSequence({ title, body }: Notice): string {
  const { TERM = "", TERM_PROGRAM = "", LC_TERMINAL = "" } = process.env;
  // TERM and LC_TERMINAL are what SSH passes on.
  const terminal = `${TERM} ${TERM_PROGRAM} ${LC_TERMINAL}`;
  if (/kitty/i.test(terminal)) return osc(99, "i=1:d=0", title) + osc(99, "i=1:p=body", body) + BELL;
  // After `9;`, a digit would start one of ConEmu's commands.
  if (/iterm/i.test(terminal)) return osc(9, `Agent in ${title}: ${body}`) + BELL;
  return osc(777, "notify", title.replaceAll(";", ","), body.replaceAll(";", ",")) + BELL;
}
