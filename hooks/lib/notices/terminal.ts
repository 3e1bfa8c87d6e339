import type { Notice } from "./notice.ts";

const BELL = "\u0007";
const osc = (...fields: (string | number)[]): string => `\u001b]${fields.join(";")}${BELL}`;

/** The escape sequence that shows a notice, then a bell. iTerm has no titles, so it shows `untitled` alone. */
export function terminalSequence({ title, body }: Notice, untitled: string): string {
  // TERM and LC_TERMINAL are what SSH passes on.
  const terminal = [process.env.TERM, process.env.TERM_PROGRAM, process.env.LC_TERMINAL].join();
  if (/kitty/i.test(terminal)) return osc(99, "i=1:d=0", title) + osc(99, "i=1:p=body", body) + BELL;
  if (/iterm/i.test(terminal)) return osc(9, untitled) + BELL;
  return osc(777, "notify", title.replaceAll(";", ","), body.replaceAll(";", ",")) + BELL;
}
