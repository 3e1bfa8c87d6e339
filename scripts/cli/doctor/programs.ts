/** The programs and scripts that an entry starts. They are read, never run. */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { shellQuote } from "../../../hooks/lib/system/command-line.ts";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { readSmallText } from "../../../hooks/lib/system/files.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { isKnown, names } from "../../../hooks/lib/shell/words.ts";
import { readState } from "../../../hooks/lib/state/state.ts";
import type { Wired } from "../client/in-effect.ts";
import { isSettings } from "../client/sources.ts";
import { plainCommand, runnerCall } from "../installation/entry-command.ts";
import { LAUNCHER, LOADER } from "../installation/file-names.ts";
import { recipeFindings } from "./command-text.ts";
import { type Diagnosis, type Finding, findingAt } from "./finding.ts";
import { isBuiltByHookpack } from "./samples.ts";
import { scriptOf, type Started, startedBy } from "./started.ts";

type Fault = Pick<Diagnosis, "problem" | "fix"> | undefined;

const BUILTINS =
  names(`. : [ [[ alias break case cd command continue declare echo eval exec exit export false hash kill local
  popd printf pushd pwd read readonly return set shift source test time trap true type ulimit umask unset wait`);
/** A command that looks before it leaps may lack things on purpose. */
const LOOKS_FIRST = /\b(command -v|which|type|hash) |(\[|test) !? ?-[fxe] |\w+ ?\(\) ?\{/;
/** It brings a PATH of its own, or has another program to turn to. */
const FINDS_PROGRAMS = /\bPATH=|activate\b|nvm|uname|OSTYPE|\|\| *(?!true|exit|echo)[a-z]/;
/** Binary or minified, where the signs of a recipe mean little and are slow to look for. */
// oxlint-disable-next-line no-control-regex
const NOT_SOURCE = /\0|^.{1000}/m;
const FAILS = "The hook fails each time, and work goes on without it.";
const UNEXPANDED =
  'Use "${CLAUDE_PROJECT_DIR}" or an absolute path. Single quotes and "args" expand nothing else.';
const INSTALL_IT = "Install it, or give its full path.";

function isRunnable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function programFault({ words: [program = ""], usesPath }: Started): Fault {
  const isLookedUp = usesPath && isKnown(program) && !program.includes("/") && !BUILTINS.includes(program);
  return isLookedUp && !findProgram(program)
    ? { problem: `The program ${program} is not on PATH.`, fix: INSTALL_IT }
    : undefined;
}

function packageScriptFault({ words: [program, verb, name = "", ...rest], cwd }: Started): Fault {
  if (program !== "npm" || verb !== "run" || !/^\w[\w:.-]*$/.test(name) || !isKnown(cwd)) return undefined;
  const manifest = readState<{ scripts?: Record<string, string> }>(join(cwd, "package.json"));
  const looksElsewhere = rest.some((word) => /^(-w|--(workspace|prefix|if-present))/.test(word));
  return manifest && !manifest.scripts?.[name] && !looksElsewhere
    ? { problem: `package.json has no script "${name}".`, fix: "Add it, or correct the name." }
    : undefined;
}

function scriptFault(started: Started, project: string): Fault {
  const { word, file } = scriptOf(started) ?? {};
  // The client itself may fill these in.
  if (!word || !file || word.startsWith("${CLAUDE_P")) return undefined;
  if (/^[$~]/.test(word)) return { problem: `${word} is not expanded.`, fix: UNEXPANDED };
  const name = displayPath(project, file);
  if (!existsSync(file))
    return { problem: `${name} does not exist.`, fix: "Restore the file, or correct the path." };
  if (word !== started.words[0]) return undefined;
  if (statSync(file).isDirectory()) return { problem: `${name} is a folder.`, fix: "Name the script in it." };
  if (!isRunnable(file))
    return { problem: `${name} is not executable.`, fix: `Run: chmod +x ${shellQuote(name)}` };
  const text = readSmallText(file) ?? "";
  if (/^#!.*\r\n/.test(text))
    return { problem: `${name} has CRLF line ends.`, fix: "Save it with LF line ends." };
  const [, interpreter] = /^#! ?\S*\/env (?:-S )?([\w.]+)(?:\s|$)/.exec(text) ?? [];
  return interpreter && !findProgram(interpreter)
    ? { problem: `${name} needs ${interpreter}, which is not on PATH.`, fix: INSTALL_IT }
    : undefined;
}

/** The files that one of hookpack's own entries starts. Its Node is checked once for all entries. */
function ownFault({ entry, source }: Wired, started: Started, project: string): Fault {
  const script = started.words[0] === "node" ? scriptOf(started)?.file : undefined;
  if (!script || entry.type !== "command") return undefined;
  const launcher = entry.command.includes(`$hookpack/${LAUNCHER}`)
    ? [LAUNCHER, LOADER].map((name) => join(dirname(script), name))
    : [];
  const missing = [script, ...launcher].find((file) => !existsSync(file));
  const fix = runnerCall(entry) && isSettings(source) ? "Run: hookpack update" : "Put the hooks there again.";
  return missing ? { problem: `${displayPath(project, missing)} does not exist.`, fix } : undefined;
}

function scriptFindings(wired: Wired, file: string): Finding[] {
  const text = file.includes("node_modules") || isBuiltByHookpack(file) ? undefined : readSmallText(file);
  return text && !NOT_SOURCE.test(text) ? recipeFindings(wired, { file, text }) : [];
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
    if (plainCommand(entry)) {
      const own = ownFault(wired, started, project);
      return own ? at({ ...own, consequence }) : [];
    }
    const missingProgram = FINDS_PROGRAMS.test(entry.command) ? undefined : programFault(started);
    const fault = missingProgram ?? packageScriptFault(started) ?? scriptFault(started, project);
    if (fault && !LOOKS_FIRST.test(entry.command)) return at({ ...fault, consequence });
    const { word, file } = scriptOf(started) ?? {};
    if (!word || !file || !existsSync(file)) return [];
    const findings = scriptFindings(wired, file);
    if (isAbsolute(word) || !isSettings(source) || /\bcd /.test(entry.command)) return findings;
    const relative = at({
      problem: `${word} is a relative path.`,
      consequence: "The hook fails once the agent has changed folder.",
      fix: 'Start it with "$CLAUDE_PROJECT_DIR"/.',
      severity: "note",
    });
    return [...findings, relative];
  });
}
