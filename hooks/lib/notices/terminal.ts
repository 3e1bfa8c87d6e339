import type { Notice } from "./notice.ts";

const BELL = "\u0007";
const osc = (...fields: (string | number)[]): string => `\u001b]${fields.join(";")}${BELL}`;

/** The escape sequence that shows a notice, then a bell. */
export function terminalSequence({ title, body }: Notice): string {
  // TERM and LC_TERMINAL are what SSH passes on.
  const terminal = [process.env.TERM, process.env.TERM_PROGRAM, process.env.LC_TERMINAL].join();
  if (/kitty/i.test(terminal)) return osc(99, "i=1:d=0", title) + osc(99, "i=1:p=body", body) + BELL;
  // This form has no title. Its text starts with a word, since ConEmu takes a leading digit for a command.
  if (/iterm/i.test(terminal)) return osc(9, `Agent in ${title}: ${body}`) + BELL;
  return osc(777, "notify", title.replaceAll(";", ","), body.replaceAll(";", ",")) + BELL;
}
