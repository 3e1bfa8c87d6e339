/**
 * The shell text of hookpack's entries. An entry finds the scripts' folder and sources the launcher
 * there, which returns only if the hooks cannot run. The rest of the entry answers for them then. It needs
 * no file of ours and no Node, since either may be what is missing.
 */
import { backgroundPrelude, CALLS_FOLDER, type EntryMode } from "../../../hooks/lib/state/background.ts";
import { toPosix, userConfigFolder } from "../../../hooks/lib/system/paths.ts";
import type { Entry } from "../client/entries.ts";
import { BUNDLE, LAUNCHER } from "./file-names.ts";

export const PROJECT_ROOT =
  "${CLAUDE_PROJECT_DIR:-$([ -d .claude ] && pwd || git rev-parse --show-toplevel 2>/dev/null)}";
export const PLUGIN_ROOT = "$CLAUDE_PLUGIN_ROOT";
const UNIX_USER_ROOT = "${CLAUDE_CONFIG_DIR:-$HOME/.claude}";
// Git Bash can have a HOME that is not the client's.
const WINDOWS_USER_ROOT = "${CLAUDE_CONFIG_DIR:-${USERPROFILE:-$HOME}/.claude}";
export const USER_ROOT = process.platform === "win32" ? WINDOWS_USER_ROOT : UNIX_USER_ROOT;

export const LAUNCH = `[ -r "$hookpack/${LAUNCHER}" ] && command . "$hookpack/${LAUNCHER}"`;
/** Descriptor 3 is for hooks/lib/runtime/safe-reply.ts. */
const RUN_COPY = '"${HOOKPACK_NODE:-node}" "$script" 3>&1';

const CALL = "(?<event>\\w+)(?: --[\\w-]+)?(?<hooks>(?: [\\w-]+)+)";
const STAND_DOWN = "(?:\\[ [^;]* \\|\\| exit 0; )?";
const SEARCH = "(?<search>root=.*?; done; )?";
const FOLDER = '(?<folder>"(?:.*?[/.])?hookpack(?:\\.local)?)';
const FALLBACK = "(?:exit 0|echo [^;]*|cd .*; done)";
const RUNNER_COMMANDS = [
  `^set -- ${CALL}; ${STAND_DOWN}${SEARCH}hookpack=${FOLDER}"; (?:\\[ -d .*)?\\[ -r [^;]*; ${FALLBACK}$`,
  // As 0.1.0 wrote them.
  `^(?:HOOKPACK_OLD_CLIENT=1 )?${SEARCH}node ${FOLDER}/run\\.cjs" ${CALL}$`,
].map((source) => new RegExp(source, "s"));
const COPY_COMMAND = /^script=(".*?\.cjs"); .*HOOKPACK_NODE/s;

/** One entry's part in an event. */
export interface EntryTask {
  event: string;
  hooks: string[];
  /** Those of `hooks` that have to stop the call when they cannot run. */
  guards: string[];
  background?: EntryMode;
}

export interface Scripts {
  /** Shell text that sets `$hookpack` to their folder. */
  locate: string;
  /** What brings them back. */
  remedy: string;
}

interface RunnerCall {
  /** The scripts' folder, as a word for the shell. */
  folder: string;
  /** Shell text that has to run before that word is expanded. */
  search: string;
  event: string;
  hooks: string[];
}

/** A path as one word for the shell: absolute, or below the folder that `root` expands to. */
export function quotedPath(path: string, root?: string): string {
  return `"${root ? `${root}/` : ""}${toPosix(path).replace(/["$`\\]/g, "\\$&")}"`;
}

/** The absolute folder in which a local entry looks for the scripts, before it tries the project's. */
export function recordedFolder(entry: Entry): string | undefined {
  const isLocal = entry.type === "command" && entry.command.includes('; [ -d "$hookpack" ] || ');
  return isLocal ? runnerCall(entry)?.folder.slice(1, -1).replace(/\\(.)/g, "$1") : undefined;
}

export function folderAt(path: string, root?: string): string {
  return `hookpack=${quotedPath(path, root)}`;
}

/** In the nearest folder, from where the client started, that holds `path`. */
export function folderAbove(path: string): string {
  const isDone = `[ -e ${quotedPath(path, "$root")} ] || [ "$root" = "\${root%/*}" ]`;
  const search = `root="\${CLAUDE_PROJECT_DIR:-$PWD}"; until ${isDone}; do root="\${root%/*}"; done`;
  return `${search}; ${folderAt(path, "$root")}`;
}

/** Succeeds if the last `"enabled"` that the options files give `$guard` is false. */
function switchedOff(isProjectInstall: boolean): string {
  // What is committed has a say only over the project's own install.
  const inProject = isProjectInstall
    ? "hookpack.json hookpack.local.json"
    : "$(git ls-files ':(icase)hookpack.local.json' 2>/dev/null | grep -q . || echo hookpack.local.json)";
  // Git Bash would make one backslash of two. In brackets a single one stands for itself.
  const tokens = String.raw`"([\].|[^"\])*"|//.*|/\*|\*/|[{}]|true|false`;
  const program = [
    String.raw`/^\/\*/,/^\*\//{next} /^\//{next}`, // Comments.
    '{d+=($0=="{")-($0=="}")} d==1{s=$0}', // The depth and the section.
    'd==2&&s==g&&k~/^"enabled"$/{v=$0} {k=$0} END{exit v!="false"}',
  ].join(" ");
  const files = `"${WINDOWS_USER_ROOT}/hookpack.json" ${inProject}`;
  return `grep -Eahos '${tokens}' ${files} | awk -v g='"'$guard'"' '${program}'`;
}

/**
 * A guard refuses unless it is switched off, and the rest is quiet. The person is told at the session's start,
 * and, since that entry may be in the background, by the one that waits for such entries.
 * `locate` is the shell text that finds the scripts. The entries for Codex and Gemini CLI, which cannot change,
 * run this text from "for guard in" to the first "; done".
 */
export function fallback({ event, guards, background }: EntryTask, locate: string, line: string): string {
  const tells = event === "SessionStart" || background === "after-records";
  if (guards.length === 0) return tells ? String.raw`echo "{\"systemMessage\":\"${line}\"}"` : "exit 0";
  return [
    'cd "${CLAUDE_PROJECT_DIR:-.}/.claude" 2>/dev/null',
    `for guard in ${guards.join(" ")}`,
    'do case ,$HOOKPACK_DISABLE, in *[," "]$guard[," "]*) continue;; esac',
    `${switchedOff(locate.includes(PROJECT_ROOT))} && continue`,
    `echo "[$guard] Stopped. ${line}. Or start the client with HOOKPACK_DISABLE=${guards.join()}" >&2`,
    "exit 2",
    "done",
  ].join("; ");
}

/** Runs the hooks with the arguments in `$@`. The mod knows its install's entries by this text. */
export function startCommand(locate: string): string {
  return `${locate}; ${LAUNCH}`;
}

/** Shell text for the line that says why the hooks did not run. */
export function whyNotRun(remedy: string): string {
  return `\${hp_fault:-The hookpack scripts are missing or damaged. ${remedy}}`;
}

export function runnerCommand({ locate, remedy }: Scripts, task: EntryTask): string {
  const missing = fallback(task, locate, whyNotRun(remedy));
  const flag = task.background ? ` --${task.background.replace("always", "background")}` : "";
  return `set -- ${task.event}${flag} ${task.hooks.join(" ")}; ${startCommand(locate)}; ${missing}`;
}

/** The same command for PowerShell. Git runs an alias in its own shell, which on Windows is not on PATH. */
export function throughGitShell(command: string): string {
  const alias = `!unset GIT_DIR GIT_WORK_TREE GIT_CONFIG_PARAMETERS hp_entry; ${command}`;
  const quoted = alias.replace(/['\u2018-\u201B]/g, "$&$&");
  return `$env:hp_entry='${quoted}'; git --config-env=alias.hookpack-entry=hp_entry hookpack-entry; exit $LASTEXITCODE`;
}

/** A copied script has no launcher. `script` is a word for the shell. */
export function copyCommand(script: string, task: EntryTask): string {
  const line = `${task.hooks.join()} needs its script and Node 20 or later. Repeat hookpack copy, or run: hookpack doctor --fix`;
  const findNode = '[ -x "$HOOKPACK_NODE" ] || HOOKPACK_NODE=';
  const run = `[ -r "$script" ] && ${RUN_COPY}; case $? in 0) exit 0;; 2) exit 2;; esac`;
  const prelude = task.background ? `${CALLS_FOLDER}; ${backgroundPrelude(task.background)}; ` : "";
  return `script=${script}; ${prelude}${findNode}; ${run}; ${fallback(task, script, line)}`;
}

/** The client erases unknown keys, so the command is all that marks an entry as hookpack's. */
export function runnerCall(entry: Entry): RunnerCall | undefined {
  if (entry.type !== "command") return undefined;
  const parts = RUNNER_COMMANDS.map((form) => form.exec(entry.command)).find(Boolean)?.groups;
  if (!parts) return undefined;
  const { folder, search = "", event, hooks } = parts;
  return { folder: `${folder}"`, search, event: event!, hooks: hooks!.trim().split(" ") };
}

/** What one of hookpack's entries comes to when all is well. Undefined for anyone else's. */
export function plainCommand(entry: Entry): string | undefined {
  if (entry.type !== "command") return undefined;
  const call = runnerCall(entry);
  const script = COPY_COMMAND.exec(entry.command)?.[1];
  const file = entry.command.includes("/run.cjs") ? "run.cjs" : BUNDLE;
  const command = call
    ? `${call.search}node ${call.folder}/${file} ${call.event} ${call.hooks.join(" ")}`
    : script && `node ${script}`;
  const user = (): string => quotedPath(userConfigFolder() ?? "").slice(1, -1);
  return command
    ?.replace(PROJECT_ROOT, "$CLAUDE_PROJECT_DIR")
    .replace(UNIX_USER_ROOT, user)
    .replace(WINDOWS_USER_ROOT, user);
}
