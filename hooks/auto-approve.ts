/** Skips the permission prompt when every part of a Bash command is on a list. In doubt, it says nothing. */
import { existsSync } from "node:fs";
import {
  allow,
  ancestors,
  type BeforeCall,
  defineHook,
  type EventContext,
  ignoringErrors,
  isInside,
  notSpelled,
  type OptionsOf,
  realPath,
  resolveFrom,
} from "hookpack";
import { analysisOf, isKnown, parentsOf, type Redirection, type SimpleCommand } from "hookpack/shell";
import * as z from "zod/mini";

/** An entry is compared with one command at a time, so these would never match. */
const oneCommand = z
  .string()
  .check(
    notSpelled(/^Bash\(/, "is written as a permission rule. For Bash(git log:*), write git log *"),
    notSpelled(/^[^"']*(?:\s(?:&&|\|\|?|\d?>\S*)(?!\S)|;\s)/, "must be one command, without a redirection"),
  );

const options = {
  commands: z
    ._default(z.array(oneCommand), [])
    .check(
      z.describe(
        "Commands to approve, word for word. `*` stands for any text, and a last ` *` for any arguments.",
      ),
    ),
};

const SEPARATORS = /^(?:\s|&&|\|\|?|;|#[^\n]*)*/;
/** With these, a search changes files. The client's own rule for `find *` does not cover them either. */
const FIND_WRITES = /^-(?:delete|fls|fprint[0f]?)$/;
const EXPANSION = /\$[^\s'"]|\$'|`|[<>]\(/;

function wordsOf(entry: string): string[] {
  return [...entry.matchAll(/"([^"]*)"|'([^']*)'|\S+/g)].map(
    ([word, double, single]) => double ?? single ?? word,
  );
}

/** A `*` never stands for a path that climbs out with `..`. */
function fitsWord(pattern: string, word: string | undefined): boolean {
  if (word === undefined || !pattern.includes("*")) return pattern === word;
  const parts = pattern.split("*").map((part) => part.replace(/[^\w\s]/g, "\\$&"));
  return !/(?:^|\/)\.\.(?:\/|$)/.test(word) && new RegExp(`^${parts.join(".*")}$`).test(word);
}

function fits(entry: string[], { name, assignments, words }: SimpleCommand): boolean {
  const written = [...Object.entries(assignments).map((pair) => pair.join("=")), ...words];
  const takesMore = entry.at(-1) === "*";
  const fixed = takesMore ? entry.slice(0, -1) : entry;
  if (!written.every(isKnown) || (!takesMore && written.length !== fixed.length)) return false;
  if (name === "find" && words.some((word) => FIND_WRITES.test(word) && !entry.includes(word))) return false;
  return fixed.every((pattern, index) => fitsWord(pattern, written[index]));
}

/** Whether a word, or an option's value, is a path out of the project. `/api/users` is only text if there is no /api. */
function leadsOut(word: string, cwd: string, project: string): boolean {
  const named = resolveFrom(cwd, word.replace(/^-[\w-]*=?/, ""));
  const path = ignoringErrors(() => realPath(named)) ?? named;
  const top = ancestors(path).at(-2) ?? path;
  return path !== "/dev/null" && !isInside(project, path) && existsSync(top);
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
    rest = rest.replace(SEPARATORS, "");
    if (!rest.startsWith(command.text) || EXPANSION.test(command.text)) return false;
    rest = rest.slice(command.text.length);
  }
  return commands.length > 0 && rest.replace(SEPARATORS, "") === "";
}

/**
 * Whether the list covers a command that another one starts. `npx vitest *` covers vitest, which it names,
 * but `xargs *` does not cover whatever follows xargs. What a listed script holds is the project's own affair.
 */
function isCoveredByParent(command: SimpleCommand, entries: string[][]): boolean {
  const covering = entries.filter(
    (entry) => entry.includes(command.words[0] ?? "") || !entry.join("").includes("*"),
  );
  return (
    !!command.script || parentsOf(command).some((parent) => covering.some((entry) => fits(entry, parent)))
  );
}

async function run(
  { call }: BeforeCall,
  context: EventContext<OptionsOf<typeof options>>,
): Promise<ReturnType<typeof allow> | undefined> {
  const entries = context.options.commands.map(wordsOf);
  if (call.kind !== "shell" || call.shell !== "bash" || call.unsandboxed || entries.length === 0) return;
  // A command that cannot be followed to its end gets the usual prompt.
  const analysis = await analysisOf(context).catch(() => undefined);
  if (!analysis || analysis.gaps.length > 0) return;

  const project = realPath(context.project);
  // `tail *` is not meant for ~/.ssh. An entry has to name such a place, as `tail /var/log/*` does.
  const namesPlaces = (entry: string[], { words, cwd }: SimpleCommand): boolean =>
    words
      .slice(1)
      .every(
        (word) => entry.some((each) => each !== "*" && fitsWord(each, word)) || !leadsOut(word, cwd, project),
      );
  const isListed = (command: SimpleCommand): boolean =>
    entries.some((entry) => fits(entry, command) && namesPlaces(entry, command));
  const staysInProject = ({ cwd, redirections }: SimpleCommand): boolean =>
    isKnown(cwd) && isInside(project, realPath(cwd)) && redirections.every(touchesNoFile);
  const typed = analysis.commands.filter(({ parent }) => !parent);
  const started = analysis.commands.filter(({ parent }) => parent);
  const isApproved =
    isPlainList(call.command, typed) &&
    typed.every((command) => isListed(command) && staysInProject(command)) &&
    started.every((command) => isListed(command) || isCoveredByParent(command, entries));
  return isApproved ? allow("Every part of this command is on the list.") : undefined;
}

export default defineHook({
  name: "auto-approve",
  summary: "Skips the permission prompt for commands that the user listed.",
  options,
  // Not PermissionRequest: an approval there would also override the question of a guard.
  on: {
    PreToolUse: { tools: ["Bash", "Monitor"], timeout: 10, run },
    PreSkillShellCommand: { timeout: 10, run },
  },
});
