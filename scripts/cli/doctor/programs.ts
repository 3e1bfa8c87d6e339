/** The programs and scripts that an entry starts. They are read, never run. */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { shellQuote } from "../../../hooks/lib/command-line.ts";
import { messageOf } from "../../../hooks/lib/errors.ts";
import { readText } from "../../../hooks/lib/files.ts";
import { displayPath } from "../../../hooks/lib/paths.ts";
import { analyse } from "../../../hooks/lib/shell/analyse.ts";
import type { SimpleCommand } from "../../../hooks/lib/shell/analysis.ts";
import { isKnown, names } from "../../../hooks/lib/shell/words.ts";
import type { Wired } from "../client/in-effect.ts";
import { execWords, pathVariables } from "../client/run-entry.ts";
import { isSettings } from "../client/sources.ts";
import { recipeFindings } from "./entries.ts";
import { type Diagnosis, type Finding, findingAt } from "./finding.ts";

export type Started = Pick<SimpleCommand, "words" | "cwd">;

const BUILTINS =
  names(`. : [ [[ alias break case cd command continue declare echo eval exec exit export false hash kill local
  popd printf pushd pwd read readonly return set shift source test time trap true type ulimit umask unset wait`);
const INTERPRETER =
  /(^|\/)(node|bun|deno|tsx|ts-node|uv|python[\d.]*|ruby|perl|php|pwsh|(ba|z|da)?sh|source|\.)$/;
const SCRIPT_NAME = /^[^\s-][^\n]*\.([cm]?[jt]s|py|rb|pl|php|ps1|(ba|z)?sh)$/;
/** A command that looks before it leaps may lack things on purpose. */
const LOOKS_FIRST = /\b(command -v|which|type|hash) |(\[|test) !? ?-[fxe] |\w+ ?\(\) ?\{/;
const FAILS = "The hook fails each time, and work goes on without it.";
const MOST_SCRIPT_BYTES = 256_000;

export function isBuiltByHookpack(script: string): boolean {
  return existsSync(script) && (readText(script) ?? "").startsWith("// Built from hookpack");
}

/** The commands that the entry itself starts. Throws when its command does not parse. */
export async function startedBy({ entry, source }: Wired, project: string): Promise<Started[]> {
  if (entry.type !== "command" || entry.shell === "powershell") return [];
  const variables = pathVariables(project, source);
  if (entry.args) return [{ words: execWords(entry, variables), cwd: project }];
  // A stand-in keeps a space in the path from splitting words, which is a finding of its own.
  const standIn = (name: string): string => `/%${name}%`;
  const setUp = Object.keys(variables).map((name) => `${name}=${standIn(name)}; `);
  const real = (word: string): string =>
    word.replace(/\/%(\w+)%/g, (text, name: string) => variables[name] ?? text);
  const { commands } = await analyse({ shell: "bash", command: setUp.join("") + entry.command }, project);
  return commands
    .filter(({ parent, words }) => words.length > 0 && (!parent || parent.name === "xargs"))
    .map(({ words, cwd }) => ({ words: words.map(real), cwd: real(cwd) }));
}

function scriptWord({ words: [program = "", ...args] }: Started): string | undefined {
  if (!INTERPRETER.test(program)) return program.includes("/") ? program : undefined;
  const isInline = args.some((word) => /^-(\w?[cem]|p|-eval)$/.test(word));
  return isInline ? undefined : args.find((word) => SCRIPT_NAME.test(word));
}

function isOnPath(program: string): boolean {
  const endings = process.platform === "win32" ? ["", ".exe", ".cmd"] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, program + ending))));
}

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function startFault(started: Started, project: string): Omit<Diagnosis, "consequence"> | undefined {
  const [program = ""] = started.words;
  if (isKnown(program) && !program.includes("/") && !BUILTINS.includes(program) && !isOnPath(program)) {
    return { problem: `The program ${program} is not on PATH.`, fix: "Install it, or give its full path." };
  }
  const word = scriptWord(started);
  if (!word || !isKnown(word + started.cwd) || /^[$~]/.test(word)) return undefined;
  const file = resolve(started.cwd, word);
  const name = displayPath(project, file);
  if (!existsSync(file))
    return { problem: `${name} does not exist.`, fix: "Restore the file, or correct the path." };
  if (word !== program) return undefined;
  if (!isRunnable(file))
    return { problem: `${name} is not executable.`, fix: `Run: chmod +x ${shellQuote(name)}` };
  const hasCrlfShebang = /^#!.*\r\n/.test(smallText(file) ?? "");
  return hasCrlfShebang
    ? { problem: `${name} has CRLF line ends.`, fix: "Save it with LF line ends." }
    : undefined;
}

function smallText(file: string): string | undefined {
  const entry = statSync(file, { throwIfNoEntry: false });
  const text = entry?.isFile() && entry.size <= MOST_SCRIPT_BYTES ? readText(file) : undefined;
  return text?.includes("\0") ? undefined : text;
}

export async function programFindings(wired: Wired, project: string): Promise<Finding[]> {
  const { source, entry, path } = wired;
  if (entry.type !== "command") return [];
  const at = (diagnosis: Diagnosis): Finding => findingAt(source, [...path, "command"], diagnosis);
  const consequence =
    entry.onFailure === "block" ? "The hook fails each time, and so stops every call." : FAILS;
  let commands: Started[];
  try {
    commands = await startedBy(wired, project);
  } catch (error) {
    return [
      at({
        problem: `The shell cannot read the command: ${messageOf(error)}`,
        consequence,
        fix: "Correct its quoting.",
      }),
    ];
  }
  return commands.flatMap((started) => {
    const fault = !LOOKS_FIRST.test(entry.command) && startFault(started, project);
    if (fault) return at({ ...fault, consequence });
    const word = scriptWord(started);
    if (!word || !isKnown(word + started.cwd)) return [];
    const file = resolve(started.cwd, word);
    const text = file.includes("node_modules") || isBuiltByHookpack(file) ? undefined : smallText(file);
    const findings = text ? recipeFindings(wired, { file, text }) : [];
    if (isAbsolute(word) || !isSettings(source) || /\bcd /.test(entry.command) || !existsSync(file))
      return findings;
    const relative = at({
      problem: `${word} is a relative path.`,
      consequence: "The hook fails once the agent has changed folder.",
      fix: 'Start it with "$CLAUDE_PROJECT_DIR"/.',
      severity: "note",
    });
    return [...findings, relative];
  });
}
