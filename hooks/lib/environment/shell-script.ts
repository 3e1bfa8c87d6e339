/**
 * The client runs its env files before every Bash call, but keeps one for each event, in a folder that
 * others can read. So each gets the same line, which runs one private script that is replaced whole.
 */
import { join } from "node:path";
import { shellQuote } from "../system/command-line.ts";
import { readText, writePrivate } from "../system/files.ts";
import { toPosix } from "../system/paths.ts";
import { sandboxScript } from "../system/sandbox-paths.ts";
import { addEnvLine } from "../state/env-file.ts";
import { sessionSandbox } from "../state/session-sandbox.ts";
import { sessionState } from "../state/state.ts";
import { virtualEnvPrograms } from "../project/virtual-env.ts";

interface ShellSetup {
  project: string;
  exported: { name: string; value: string }[];
  virtualEnv?: string;
  /** To go in front of PATH. */
  programFolders?: string[];
}

/** Always in quotes: zsh expands a bare value that starts with `=`. */
const literal = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** The person's shell profile may set what this process does not see. */
const unlessSet = (name: string, command: string): string => `[ -n "\${${name}+set}" ] || ${command}`;

function prependToPath(folder: string): string {
  // Git Bash separates folders with colons, so it spells `C:/` as `/C/`.
  const entry = literal(toPosix(folder).replace(/^([a-z]):/i, "/$1"));
  return `case ":$PATH:" in *:${entry}:*) ;; *) export PATH=${entry}":$PATH" ;; esac`;
}

const activate = (virtualEnv: string): string =>
  `{ export VIRTUAL_ENV=${literal(virtualEnv)}; ${prependToPath(virtualEnvPrograms(virtualEnv))}; }`;

/** The command right after `uv sync` needs the new environment, and no event comes in time for that. */
function activateOnceMade(project: string): string {
  const folder = join(project, ".venv");
  const isMade = `[ -f ${literal(join(folder, "pyvenv.cfg"))} ]`;
  const isUncommitted = `[ -z "$(git -C ${literal(project)} ls-files .venv 2>/dev/null)" ]`;
  return `if ${isMade} && ${isUncommitted}; then ${activate(folder)}; fi`;
}

function shellScript({ project, exported, virtualEnv, programFolders = [] }: ShellSetup): string {
  const lines = exported.map(({ name, value }) => unlessSet(name, `export ${name}=${literal(value)}`));
  lines.push(...programFolders.toReversed().map(prependToPath));
  lines.push(unlessSet("VIRTUAL_ENV", virtualEnv ? activate(virtualEnv) : activateOnceMade(project)));
  return `${lines.join("\n")}\n`;
}

/** Makes this the environment of the session's shell commands, in place of the one before. */
export function setShellEnvironment(setup: ShellSetup, sessionId: string, envFile?: string): void {
  const script = join(sessionState(sessionId), "env.sh");
  // While a sandbox is still being copied, the setup is read from the real tree.
  const sandbox = sessionSandbox(sessionId);
  const text = sandbox?.movesShell ? sandboxScript(sandbox, shellScript(setup)) : shellScript(setup);
  if (readText(script) !== text) writePrivate(script, text);
  const path = shellQuote(toPosix(script));
  if (envFile) addEnvLine(envFile, `if [ -r ${path} ]; then . ${path}; fi\n`);
}

/** Puts a folder in front of the PATH of the session's shell commands and checks, even if it is on it already. */
export function addToShellPath(folder: string, sessionId: string, envFile: string): void {
  const line = `export PATH=${literal(toPosix(folder))}":$PATH"\n`;
  writePrivate(join(sessionState(sessionId), "path.sh"), line);
  addEnvLine(envFile, line);
}
