import type { ToolCall } from "../api/events.ts";
import { isInside, realPath } from "../system/paths.ts";
import { analyse } from "./analyse.ts";
import { parentsOf, type Redirection, type SimpleCommand } from "./analysis.ts";
import { isKnown } from "./words.ts";

const JOINT = /^(?:\s|&&|\|\|?|;|#[^\n]*)*/;
const EXPANSION = /\$[^\s'"]|\$'|`|[<>]\(/;

function wordsOf(entry: string): string[] {
  return [...entry.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

function fitsWord(pattern: string, word: string | undefined): boolean {
  if (word === undefined || !pattern.includes("*")) return pattern === word;
  const parts = pattern.split("*").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return !/(?:^|\/)\.\.(?:\/|$)/.test(word) && new RegExp(`^${parts.join(".*")}$`).test(word);
}

function fits(entry: string[], { assignments, words }: SimpleCommand): boolean {
  const written = [...Object.entries(assignments).map(([name, value]) => `${name}=${value}`), ...words];
  const takesMore = entry.at(-1) === "*";
  const fixed = takesMore ? entry.slice(0, -1) : entry;
  if (!written.every(isKnown) || (!takesMore && written.length !== fixed.length)) return false;
  return fixed.every((pattern, index) => fitsWord(pattern, written[index]));
}

function touchesNoFile({ operator, target }: Redirection): boolean {
  return target === "/dev/null" || (operator === ">&" && (target === "1" || target === "2"));
}

/**
 * The commands, with `&&`, `||`, `|`, `;` and comments between them, are the whole text. That rules out functions,
 * loops and substitutions, which can change what a listed command means.
 */
function isPlainList(text: string, commands: SimpleCommand[]): boolean {
  let rest = text;
  for (const command of commands) {
    rest = rest.replace(JOINT, "");
    if (!rest.startsWith(command.text) || EXPANSION.test(command.text)) return false;
    rest = rest.slice(command.text.length);
  }
  return commands.length > 0 && rest.replace(JOINT, "") === "";
}

export async function isWhollyListed(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  project: string,
  list: string[],
): Promise<boolean> {
  // What cannot be analysed gets the usual prompt.
  const analysis = await analyse(call, cwd).catch(() => undefined);
  if (!analysis) return false;
  const entries = list.map(wordsOf);
  const typed = analysis.commands.filter(({ parent }) => !parent);
  const root = realPath(project);

  const isListed = (command: SimpleCommand): boolean => entries.some((entry) => fits(entry, command));
  const isHarmlessAround = ({ cwd: folder, redirections }: SimpleCommand): boolean =>
    isKnown(folder) && isInside(root, realPath(folder)) && redirections.every(touchesNoFile);
  /** `npx vitest *` vouches for vitest, but `xargs *` does not vouch for whatever follows it. */
  const vouches = (entry: string[], child: SimpleCommand): boolean =>
    entry.includes(child.words[0] ?? "") || !entry.join("").includes("*");
  const isVouchedFor = (child: SimpleCommand): boolean =>
    parentsOf(child).some((starter) =>
      entries.some((entry) => fits(entry, starter) && vouches(entry, child)),
    );

  return (
    isPlainList(call.command, typed) &&
    typed.every((command) => isListed(command) && isHarmlessAround(command)) &&
    analysis.commands.every(
      (command) => !command.parent || command.script || isListed(command) || isVouchedFor(command),
    ) &&
    analysis.gaps.length === 0
  );
}
