import { toPosix } from "./paths.ts";

/** One word for a POSIX shell, whatever it holds. */
export function shellQuote(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A hook's own command as the agent or a teammate can run it from any folder, with only Node. */
export function commandLine(script: string[], ...args: string[]): string {
  return ["node", ...script.map(toPosix), ...args].map(shellQuote).join(" ");
}
