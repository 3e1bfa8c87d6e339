/** The programs and scripts that an entry starts. They are read, never run. */
import { accessSync, constants, existsSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { readPackageJson } from "../../../hooks/lib/project/package-manager.ts";
import { isKnown, names } from "../../../hooks/lib/shell/words.ts";
import { shellQuote } from "../../../hooks/lib/system/command-line.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import { readBytes, readSmallText } from "../../../hooks/lib/system/files.ts";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { ancestors, displayPath, homeFolder, isInside } from "../../../hooks/lib/system/paths.ts";
import type { CommandEntry } from "../client/entries.ts";
import { isDash } from "../client/run-entry.ts";
import { isSettings, type Wired } from "../client/sources.ts";
import { plainCommand, runnerCall } from "../installation/entry-command.ts";
import { LAUNCHER, LOADER } from "../installation/file-names.ts";
import { recipeFindings, type Script, withoutComments } from "./command-text.ts";
import { type Diagnosis, type Finding, findingAt } from "./finding.ts";
import type { InspectedEntry, StartedCommand } from "./started.ts";

type Fault = (Partial<Diagnosis> & Pick<Diagnosis, "problem" | "fix">) | undefined;

const BUILTINS =
  names(`. : [ [[ alias break case cd command continue declare echo eval exec exit export false hash kill local
  popd printf pushd pwd read readonly return set shift source test time trap true type ulimit umask unset wait`);
/** A command that first tests for a program or a file may lack it on purpose. */
const LOOKS_FIRST = /\b(command -v|which|type|hash) |(\[|test) !? ?-[fxe] |\w+ ?\(\) ?\{/;
/** A command that sets its own PATH, or has a fallback, may work without the program on this PATH. */
const FINDS_PROGRAMS = /\bPATH=|activate\b|nvm|uname|OSTYPE|\|\|/;
const HAS_OTHER_SCRIPT = /\|\| *(?!true|exit|echo|:)[^ ]/;
/** An install or a build makes these, so another machine may have the file. */
const MADE_FOLDER = /(^|\/)(node_modules|\.?venv|vendor|dist|build|target)\//;
/** Binary or minified, where the signs of a recipe mean little and are slow to look for. */
// oxlint-disable-next-line no-control-regex
const NOT_SOURCE = /\0|^.{1000}/m;
/** A shell operator and the argument after it. Before a flag, as in `cut -d | -f 1`, it is a plain value. */
const OPERATOR = /^((&&|\|\|?|\d?>>?|<) [^-\s]|\d?>(&\d|\/dev\/null) )/;
/** These join their arguments into a line for a shell. */
const JOINS_ARGUMENTS = /\b(cmd|powershell|pwsh|ssh|wsl)(\.exe)?$/i;
const UNEXPANDED =
  'Use "${CLAUDE_PROJECT_DIR}" or an absolute path. Single quotes and "args" expand nothing else.';
const NOT_INSTALLED = { fix: "Install it, or give its full path.", severity: "note" } as const;
const RELATIVE: Fault = {
  problem: "The script's path is relative.",
  fix: 'Put "$CLAUDE_PROJECT_DIR"/ in front of the path.',
  severity: "note",
};
/** The shell takes the CR for a part of the word, so the script is a syntax error. */
const KEYWORD_BEFORE_CR = /^[ \t]*(fi|done|esac|\})\r\n/m;
const MISREAD = "The hook fails. After a syntax error the shell exits with 2, which counts as a refusal.";
const AFTER_EXIT_2: Record<string, string> = {
  UserPromptSubmit: "blocks every prompt",
  PreToolUse: "blocks every call that it matches",
  PermissionRequest: "blocks every call that it matches",
  PostToolUse: "gives the model an error after each call",
  PostToolBatch: "ends each turn at its first call",
  Stop: "sends the agent back to work whenever it stops",
  SubagentStop: "sends the agent back to work whenever it stops",
};

/** Whether the entry ends with code 2 when this command's script is not there. */
function exitsWith2({ words: [program = ""] }: StartedCommand, command: string): boolean {
  const isStatusKept = !/[|;]/.test(command.slice(command.lastIndexOf(basename(program))));
  return isStatusKept && (/(^|\/)(python[\d.]*|uv|perl)$/.test(program) || (program === "sh" && isDash()));
}

function failure({ event, entry }: InspectedEntry, isExit2: boolean): string {
  if (isExit2 && !entry.async && AFTER_EXIT_2[event])
    return `The hook exits with 2, which ${AFTER_EXIT_2[event]}.`;
  return entry.onFailure === "block"
    ? "The hook fails each time, and so stops every call."
    : "The hook fails each time, and work goes on without it.";
}

const isRunnable = (file: string): boolean =>
  ignoringErrors(() => accessSync(file, constants.X_OK) ?? true) ?? false;

function programFault({ words: [program = ""], usesPath }: StartedCommand): Fault {
  const isLookedUp = usesPath && isKnown(program) && !program.includes("/") && !BUILTINS.includes(program);
  return isLookedUp && !findProgram(program)
    ? { problem: `The program ${program} is not on PATH here.`, ...NOT_INSTALLED }
    : undefined;
}

/** The part of an entry with `args` that only a shell would understand: a builtin, a whole line or an operator. */
function shellPart({ command, args }: CommandEntry, project: string): string | undefined {
  if (!args || JOINS_ARGUMENTS.test(command)) return undefined;
  const isShellText = BUILTINS.includes(command) || /^[^/\\]*\s/.test(command);
  if (isShellText && !findProgram(command) && !existsSync(join(project, command))) return command;
  return args.find((word, index) => !word.includes(" ") && OPERATOR.test(`${word} ${args[index + 1] ?? ""}`));
}

function packageScriptFault({ words: [program, verb, name = "", ...rest], cwd }: StartedCommand): Fault {
  if (program !== "npm" || verb !== "run" || !/^\w[\w:.-]*$/.test(name) || !isKnown(cwd)) return undefined;
  const manifest = readPackageJson(cwd) as { scripts?: Record<string, string> } | undefined;
  const looksElsewhere = rest.some((word) => /^(-w|--(workspace|prefix|if-present))/.test(word));
  return manifest && !manifest.scripts?.[name] && !looksElsewhere
    ? { problem: `package.json has no script "${name}".`, fix: "Add it, or correct the name." }
    : undefined;
}

const crlf = (name: string): Fault => ({
  problem: `${name} has CRLF line ends.`,
  fix: "Save it with LF line ends.",
});

/** What keeps `program` from reading a script that is there. */
function languageFault(program: string, name: string, { file, text }: Script): Fault {
  const code = withoutComments(text);
  if (/^(ba|z|da)?sh$/.test(program) && KEYWORD_BEFORE_CR.test(text) && process.platform !== "win32")
    return { ...crlf(name)!, consequence: MISREAD };
  const requires = /^(const|let|var) .*= require\(/m.test(code) && !code.includes("createRequire");
  if (program !== "node" || !file.endsWith(".js") || !requires) return undefined;
  const manifest = ancestors(dirname(file)).map(readPackageJson).find(Boolean);
  const problem = `${name} calls require, but package.json has "type": "module".`;
  return manifest?.type === "module" ? { problem, fix: "Rename it to end in .cjs." } : undefined;
}

function scriptFault({ source }: Wired, started: StartedCommand, project: string): Fault {
  const { word, file } = started.script ?? {};
  // The client itself may fill these in.
  if (!word || !file || word.startsWith("${CLAUDE_P")) return undefined;
  if (/^[$~]/.test(word)) return { problem: `${word} is not expanded.`, fix: UNEXPANDED };
  const name = displayPath(project, file);
  if (!existsSync(file)) {
    const isPersonal = source.kind === "user" || source.kind === "local";
    const isInHome = !isInside(project, file) && isInside(homeFolder() ?? project, file);
    const severity = !isPersonal && (isInHome || MADE_FOLDER.test(name)) ? "note" : "fault";
    return { problem: `${name} does not exist.`, fix: "Restore the file, or correct the path.", severity };
  }
  const text = readSmallText(file) ?? "";
  if (word !== started.words[0]) return languageFault(basename(started.words[0]!), name, { file, text });
  // A script that is given to a runner such as uv only has to exist.
  if (!started.usesPath) return undefined;
  if (statSync(file).isDirectory()) return { problem: `${name} is a folder.`, fix: "Name the script in it." };
  if (!isRunnable(file))
    return { problem: `${name} is not executable.`, fix: `Run: chmod +x ${shellQuote(name)}` };
  if (/^#!.*\r\n/.test(text)) return crlf(name);
  if (/\.([cm]?[jt]s|py|rb|pl|php)$/.test(file) && readBytes(file)?.toString("latin1", 0, 2) !== "#!") {
    const fix = "Put a #! line first, with no byte order mark before it.";
    return { problem: `${name} does not start with #!, so the shell reads it.`, consequence: MISREAD, fix };
  }
  const [, interpreter] = /^#! ?(?:\S*\/env (?:-S )?)?([\w./]+)(?:\s|$)/.exec(text) ?? [];
  if (!interpreter) return undefined;
  // Git Bash has a /bin of its own.
  return findProgram(process.platform === "win32" ? basename(interpreter) : interpreter)
    ? languageFault(basename(interpreter), name, { file, text })
    : { problem: `${name} needs ${interpreter}, which is not on PATH here.`, ...NOT_INSTALLED };
}

/** The files that one of hookpack's own entries starts. Its Node is checked once for all entries. */
function ownFault({ entry, source }: InspectedEntry, started: StartedCommand, project: string): Fault {
  const script = started.words[0] === "node" && started.script?.file;
  if (!script) return undefined;
  const launcher = entry.command.includes(`$hookpack/${LAUNCHER}`)
    ? [LAUNCHER, LOADER].map((name) => join(dirname(script), name))
    : [];
  const missing = [script, ...launcher].find((file) => !existsSync(file));
  const fix = runnerCall(entry) && isSettings(source) ? "Run: hookpack update" : "Put the hooks there again.";
  return missing ? { problem: `${displayPath(project, missing)} does not exist.`, fix } : undefined;
}

export function readScript({ script }: StartedCommand): Script | undefined {
  const file = script?.file;
  const text = !file || file.includes("node_modules") ? undefined : readSmallText(file);
  return file && text && !NOT_SOURCE.test(text) ? { file, text } : undefined;
}

export function programFindings(wired: InspectedEntry, project: string): Finding[] {
  const { source, entry, path, started: commands, syntaxError } = wired;
  const { command } = entry;
  const at = (fault: Fault | false, consequence = failure(wired, false)): Finding[] =>
    fault ? [findingAt(source, [...path, "command"], { consequence, ...fault })] : [];
  if (syntaxError !== undefined) {
    const problem = `The shell cannot read the command: ${syntaxError}`;
    return at({ problem, fix: "Correct its quoting." }, failure(wired, true));
  }
  const needsShell = shellPart(entry, project);
  if (needsShell) {
    const problem = `"${needsShell}" needs a shell, but an entry with "args" starts none.`;
    const fix = 'Write the whole line in "command", and remove "args".';
    return at({ problem, fix }, "The hook does not do what it says.");
  }
  if (plainCommand(entry)) return commands.flatMap((started) => at(ownFault(wired, started, project)));
  const mayLackFiles = LOOKS_FIRST.test(command) || HAS_OTHER_SCRIPT.test(command);
  const mayLackPrograms = mayLackFiles || FINDS_PROGRAMS.test(command);
  // Under a runner, the script is listed a second time.
  const files = commands.map(({ script }) => script?.file);
  const outermost = commands.filter(
    ({ isNested }, index) => !isNested || !files[index] || files.indexOf(files[index]) === index,
  );
  return outermost.flatMap((started) => {
    const script = readScript(started);
    const fails = failure(wired, exitsWith2(started, command));
    const isRelative =
      script && !isAbsolute(started.script!.word) && isSettings(source) && !/\bcd /.test(command);
    return [
      ...at(!mayLackPrograms && programFault(started)),
      ...at(!mayLackFiles && (packageScriptFault(started) ?? scriptFault(wired, started, project)), fails),
      ...at(isRelative && RELATIVE, `Once the agent has changed folder, t${fails.slice(1)}`),
      ...(script ? recipeFindings(wired, script) : []),
    ];
  });
}
