/** The commands that an entry starts, found by reading it. */
import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { analyse } from "../../../hooks/lib/shell/analyse.ts";
import type { SimpleCommand } from "../../../hooks/lib/shell/analysis.ts";
import { isKnown } from "../../../hooks/lib/shell/words.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import type { CommandEntry } from "../client/entries.ts";
import { execWords, pathVariables } from "../client/run-entry.ts";
import type { Source, Wired } from "../client/sources.ts";
import { plainCommand, recordedFolder, runnerCall } from "../installation/entry-command.ts";
import { BUNDLE } from "../installation/file-names.ts";

export interface StartedCommand extends Pick<SimpleCommand, "words" | "cwd"> {
  /** Started by another command of the entry. */
  isNested: boolean;
  /** Not so under a runner such as npx, which finds or fetches the program by itself. */
  usesPath: boolean;
  /** The script that it runs: as it is written, and where it leads. */
  script?: { word: string; file: string };
}

/** A command entry, with what it starts. */
export interface InspectedEntry extends Wired {
  entry: CommandEntry;
  started: StartedCommand[];
  /** Why the shell cannot read it. */
  syntaxError?: string;
}

const PLAIN_WRAPPER = /^((ba|z|da)?sh|xargs|env|timeout|nohup|nice|exec|time)$/;
const INTERPRETER =
  /(^|\/)(node|bun|deno|tsx|ts-node|uv|python[\d.]*|ruby|perl|php|pwsh|(ba|z|da)?sh|source|\.)$/;
const SCRIPT_NAME = /^[^\s-][^\n]*\.([cm]?[jt]s|py|rb|pl|php|ps1|(ba|z)?sh)$/;
const INLINE_FLAG = /^-(\w?[cem]|p|-eval|Command)$/;
/** How hookpack's own entries start a script. Reading them so spares `doctor` the shell's parser. */
const PLAIN_NODE = /^node "(?:\$(\w+))?([^"$`\\]*)"([\w ./-]*)$/;

function usesPath({ parent }: SimpleCommand): boolean {
  return !parent || (PLAIN_WRAPPER.test(parent.name) && usesPath(parent));
}

function describe(words: string[], cwd: string, command?: SimpleCommand): StartedCommand {
  const [program = "", ...args] = words;
  const argument = args.find(
    (each, index) =>
      INLINE_FLAG.test(each) || SCRIPT_NAME.test(each) || (index === 0 && /^[^-]*\//.test(each)),
  );
  const word = INTERPRETER.test(program) ? argument : program.includes("/") ? program : undefined;
  const script =
    word && !INLINE_FLAG.test(word) && isKnown(word + cwd) ? { word, file: resolve(cwd, word) } : undefined;
  return { words, cwd, script, isNested: Boolean(command?.parent), usesPath: !command || usesPath(command) };
}

async function startedBy(entry: CommandEntry, source: Source, project: string): Promise<StartedCommand[]> {
  if (entry.shell === "powershell") return [];
  const variables = pathVariables(project, source);
  if (entry.args) return [describe(execWords(entry, variables), project)];
  const recorded = recordedFolder(entry);
  if (recorded && !existsSync(recorded)) {
    const { event, hooks } = runnerCall(entry)!;
    return [
      describe(["node", join(project, ".claude", basename(recorded), BUNDLE), event, ...hooks], project),
    ];
  }
  const [isPlain, variable, path, tail] = PLAIN_NODE.exec(plainCommand(entry) ?? "") ?? [];
  const root = variable ? variables[variable] : "";
  if (isPlain && root !== undefined) {
    const [name, ...args] = tail!.split(" ");
    return [describe(["node", root + path + name, ...args], project)];
  }
  // A stand-in keeps a space in the path from splitting words, which is a finding of its own.
  const setUp = Object.keys(variables).map((name) => `export ${name}=/%${name}%; `);
  const real = (word: string): string =>
    word.replace(/\/%(\w+)%/g, (text, name: string) => variables[name] ?? text);
  const command = setUp.join("") + (plainCommand(entry) ?? entry.command);
  const { commands } = await analyse({ shell: "bash", command }, project, { readsFiles: false });
  return commands
    .slice(setUp.length)
    .filter(({ words, script, remote }) => words.length > 0 && !script && !remote)
    .map((each) => describe(each.words.map(real), real(each.cwd), each));
}

export async function inspect(wired: Wired, project: string): Promise<InspectedEntry | undefined> {
  const { entry, source } = wired;
  if (entry.type !== "command") return undefined;
  try {
    return { ...wired, entry, started: await startedBy(entry, source, project) };
  } catch (error) {
    return { ...wired, entry, started: [], syntaxError: messageOf(error) };
  }
}
