/** Moves a session into the project's sandbox. */
import { existsSync } from "node:fs";
import type { Context } from "../api/hook.ts";
import type { HookEvent } from "../api/events.ts";
import { addEnvLine } from "../state/env-file.ts";
import { type SessionSandbox, sessionSandbox, sessionSandboxFile } from "../state/session-sandbox.ts";
import { sessionState, writeState } from "../state/state.ts";
import { shellQuote } from "../system/command-line.ts";
import { writeAtomic } from "../system/files.ts";
import { isInside, realPath } from "../system/paths.ts";
import { startDetached } from "../system/processes.ts";
import { sandboxPath, type Trees } from "../system/sandbox-paths.ts";
import { expiredSandboxes, openRecords, sandboxOf } from "./store.ts";

/**
 * The client runs this before each command. The command's own text stays as it is, so the client judges it by the
 * person's rules as if it ran in the real tree. It learns where a command ended from `pwd -P`, and is given the
 * real folder's path, so that a `cd` lasts.
 */
function startScript({ root, tree }: Trees): string {
  return `hookpack_root=${shellQuote(root)} hookpack_tree=${shellQuote(tree)}
hookpack_move() {
  hookpack_rest="$1:" hookpack_moved=
  while [ -n "$hookpack_rest" ]; do
    hookpack_path=\${hookpack_rest%%:*} hookpack_rest=\${hookpack_rest#*:}
    case $hookpack_path/ in "$hookpack_root"/*) hookpack_path=$hookpack_tree\${hookpack_path#"$hookpack_root"} ;; esac
    hookpack_moved=$hookpack_moved:$hookpack_path
  done
  hookpack_moved=\${hookpack_moved#:}
}
if [ -d "$hookpack_tree" ]; then
  \\cd -P . || exit
  case $PWD/ in "$hookpack_root"/*)
    hookpack_path=$hookpack_tree\${PWD#"$hookpack_root"}
    [ -d "$hookpack_path" ] || mkdir -p "$hookpack_path"
    \\cd "$hookpack_path" || exit
    OLDPWD=$PWD ;;
  esac
  hookpack_move "$PATH"; PATH=$hookpack_moved
  if [ -n "\${VIRTUAL_ENV-}" ]; then hookpack_move "$VIRTUAL_ENV"; VIRTUAL_ENV=$hookpack_moved; fi
  if [ -n "\${PYTHONPATH-}" ]; then hookpack_move "$PYTHONPATH"; PYTHONPATH=$hookpack_moved; fi
  pwd() {
    hookpack_path=$hookpack_root\${PWD#"$hookpack_tree"}
    case "$* \${BASH_SUBSHELL-\${ZSH_SUBSHELL-}} $PWD/" in "-P 0 $hookpack_tree"/*)
      if [ -d "$hookpack_path" ]; then printf '%s\\n' "$hookpack_path"; return; fi ;;
    esac
    command pwd "$@"
  }
fi
`;
}

/** The first copy is made in the background, so that the session starts at once. The first call waits for it. */
export async function enterSandbox(event: HookEvent, { project, script }: Context<unknown>): Promise<void> {
  const { sessionId } = event;
  const agent = event.subagent?.id ?? "";
  const earlier = sessionSandbox(sessionId);
  const known = earlier && isInside(earlier.root, realPath(project)) ? earlier : undefined;
  const hasEntered = known && (known.agents?.includes(agent) ?? true);
  const sandbox = sandboxOf(known ? sandboxPath(known, project) : project);
  const begins = event.name === "SessionStart";
  if (!hasEntered || begins) {
    // Git Bash spells its folders in its own way.
    const envFile = begins && process.platform !== "win32" ? event.envFile : undefined;
    const start = sessionSandboxFile(sessionId, "start.sh");
    openRecords(sandbox);
    sessionState(sessionId, "sandbox");
    if (envFile) {
      writeAtomic(start, startScript(sandbox), 0o600);
      addEnvLine(envFile, `if [ -r ${shellQuote(start)} ]; then . ${shellQuote(start)}; fi\n`);
    }
    writeState(sessionSandboxFile(sessionId, "session.json"), {
      root: sandbox.root,
      tree: sandbox.tree,
      script: script[0]!,
      client: process.env.CLAUDE_PID,
      agents: begins ? undefined : [...(known?.agents ?? []), agent],
      movesShell: !!envFile,
    } satisfies SessionSandbox);
  }
  const isMade = existsSync(sandbox.tree);
  const startsTurn = begins || event.name === "UserPromptSubmit";
  if (isMade ? startsTurn || !hasEntered : "call" in event)
    await (await import("./work.ts")).refresh(sandbox);
  if (begins && (!isMade || expiredSandboxes().length > 0))
    startDetached([process.execPath, ...script, "start", "--project", sandbox.project]);
}
