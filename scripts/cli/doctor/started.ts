/** The commands that an entry starts, found by reading it. */
import { resolve } from "node:path";
import { analyse } from "../../../hooks/lib/shell/analyse.ts";
import type { SimpleCommand } from "../../../hooks/lib/shell/analysis.ts";
import { isKnown } from "../../../hooks/lib/shell/words.ts";
import type { Wired } from "../client/in-effect.ts";
import { execWords, pathVariables } from "../client/run-entry.ts";
import { plainCommand } from "../installation/entry-command.ts";

export interface Started extends Pick<SimpleCommand, "words" | "cwd"> {
  /** Started by another command of the entry. */
  isNested: boolean;
  /** Not so under a runner such as npx, which finds or fetches the program by itself. */
  usesPath: boolean;
}

const PLAIN_WRAPPER = /^((ba|z|da)?sh|xargs|env|timeout|nohup|nice|exec|time)$/;
const INTERPRETER =
  /(^|\/)(node|bun|deno|tsx|ts-node|uv|python[\d.]*|ruby|perl|php|pwsh|(ba|z|da)?sh|source|\.)$/;
const SCRIPT_NAME = /^[^\s-][^\n]*\.([cm]?[jt]s|py|rb|pl|php|ps1|(ba|z)?sh)$/;
const INLINE_FLAG = /^-(\w?[cem]|p|-eval|Command)$/;

function usesPath({ parent }: SimpleCommand): boolean {
  return !parent || (PLAIN_WRAPPER.test(parent.name) && usesPath(parent));
}

const known = new WeakMap<Wired, Promise<Started[]>>();

/** Rejects when the entry's command does not parse. */
export function startedBy(wired: Wired, project: string): Promise<Started[]> {
  if (!known.has(wired)) known.set(wired, readEntry(wired, project));
  return known.get(wired)!;
}

async function readEntry({ entry, source }: Wired, project: string): Promise<Started[]> {
  if (entry.type !== "command" || entry.shell === "powershell") return [];
  const variables = pathVariables(project, source);
  if (entry.args)
    return [{ words: execWords(entry, variables), cwd: project, isNested: false, usesPath: true }];
  // A stand-in keeps a space in the path from splitting words, which is a finding of its own.
  const setUp = Object.keys(variables).map((name) => `export ${name}=/%${name}%; `);
  const real = (word: string): string =>
    word.replace(/\/%(\w+)%/g, (text, name: string) => variables[name] ?? text);
  const { commands } = await analyse(
    { shell: "bash", command: setUp.join("") + (plainCommand(entry) ?? entry.command) },
    project,
    { readsFiles: false },
  );
  return commands
    .slice(setUp.length)
    .filter(({ words, script, remote }) => words.length > 0 && !script && !remote)
    .map((command) => ({
      words: command.words.map(real),
      cwd: real(command.cwd),
      isNested: command.parent !== undefined,
      usesPath: usesPath(command),
    }));
}

/** The script that a command runs: as it is written, and where it leads. */
export function scriptOf({
  words: [program = "", ...args],
  cwd,
}: Started): { word: string; file: string } | undefined {
  const argument = args.find(
    (each, index) =>
      INLINE_FLAG.test(each) || SCRIPT_NAME.test(each) || (index === 0 && /^[^-]*\//.test(each)),
  );
  const word = INTERPRETER.test(program) ? argument : program.includes("/") ? program : undefined;
  return word && !INLINE_FLAG.test(word) && isKnown(word + cwd)
    ? { word, file: resolve(cwd, word) }
    : undefined;
}
