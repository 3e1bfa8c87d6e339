/**
 * The entries for Codex and Gemini CLI. Codex skips an entry that has changed until each person has reviewed it
 * again. So their text is the same in every install and version, and all that may change is in a script.
 */
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import type { CatalogHook } from "../../catalog.ts";
import type { Wiring } from "../client/entries.ts";
import { fallback, folderAt, LAUNCH, PROJECT_ROOT, USER_ROOT, whyNotRun } from "./entry-command.ts";
import { AGENT_LAUNCHER } from "./file-names.ts";
import type { Place } from "./scopes.ts";

interface Client {
  title: string;
  /** In the client's folder. */
  file: string;
  /** Each of its events, with the one that hookpack serves there if that has another name. */
  events: Record<string, string | undefined>;
  /** Its time-outs' unit, in a second. */
  perSecond: number;
}

export const AGENTS: Record<Agent, Client> = {
  codex: {
    title: "Codex",
    file: "hooks.json",
    events: {
      SessionStart: undefined,
      UserPromptSubmit: undefined,
      PreToolUse: undefined,
      PermissionRequest: undefined,
      PostToolUse: "PostToolBatch",
      SubagentStart: undefined,
      SubagentStop: undefined,
      PreCompact: undefined,
      Stop: undefined,
      SessionEnd: undefined,
    },
    perSecond: 1,
  },
  gemini: {
    title: "Gemini CLI",
    file: "settings.json",
    // Not PreCompress, which comes before every request to the model.
    events: {
      SessionStart: undefined,
      BeforeAgent: "UserPromptSubmit",
      BeforeTool: "PreToolUse",
      AfterTool: "PostToolBatch",
      Notification: undefined,
      AfterAgent: "Stop",
      SessionEnd: undefined,
    },
    perSecond: 1000,
  },
};

/** Each hook keeps to its own time-out. Codex warns of more than 3 seconds at a session's end. */
const secondsFor = (event: string): number => (event === "SessionEnd" ? 3 : 3600);

const LOCATE = {
  // Codex names no project folder, and may be started in a subfolder.
  project:
    'hookpack=$PWD; until [ -z "$hookpack" ] || [ -d "$hookpack/.claude/hookpack" ]; do hookpack=${hookpack%/*}; done; hookpack=$hookpack/.claude/hookpack',
  user: "hookpack=${CLAUDE_CONFIG_DIR:-${USERPROFILE:-$HOME}/.claude}/hookpack",
};
const MISSING = "The hookpack scripts are missing. Run: hookpack update";
const START = `[ -r "$hookpack/${AGENT_LAUNCHER}" ] && . "$hookpack/${AGENT_LAUNCHER}"`;

function withoutScripts(event: string): string {
  return event === "PreToolUse" ? `echo "${MISSING}" >&2; exit 2` : "exit 0";
}

export function agentWirings(agent: Agent, { scope }: Place): Wiring[] {
  const { events, perSecond } = AGENTS[agent];
  return Object.entries(events).map(([event, served = event]) => ({
    event,
    entry: {
      // Gemini CLI announces an entry by its name.
      ...(agent === "gemini" && { name: "hookpack" }),
      type: "command",
      // Codex hands the command to the person's own shell, which may be zsh or fish.
      command: `sh -c '${LOCATE[scope === "user" ? scope : "project"]}; ${START}; ${withoutScripts(served)}' hookpack ${served} --${agent}`,
      timeout: secondsFor(event) * perSecond,
      ...(agent === "codex" && event === "PreToolUse" && { onFailure: "block" as const }),
    },
  }));
}

export function isAgentEntry({ entry }: Wiring): boolean {
  return entry.type === "command" && /^sh -c 'hookpack=.*' hookpack \w+ --\w+$/.test(entry.command);
}

/** The script that those entries source. It names no hook, so that all in the bundle get the event. */
export function agentLauncher({ scope }: Place, hooks: CatalogHook[]): string {
  const guards = hooks.filter(({ guard }) => guard).map(({ name }) => name);
  const locate = folderAt("", scope === "user" ? USER_ROOT : PROJECT_ROOT);
  const answer = (event: string, stopping: string[]): string =>
    `  ${event}) ${fallback({ event, hooks: [], guards: stopping }, locate, whyNotRun("Run: hookpack update"))} ;;`;
  return [
    "# Starts the hooks for Codex and Gemini CLI. Either may itself have been started by Claude Code.",
    "unset CLAUDE_PID CLAUDE_CODE_SESSION_ID CLAUDE_ENV_FILE",
    `export CLAUDE_PROJECT_DIR="${scope === "user" ? "$PWD" : "${hookpack%/.claude/hookpack}"}"`,
    LAUNCH,
    "case $1 in",
    answer("PreToolUse", guards),
    answer("SessionStart", []),
    "esac",
    "exit 0",
    "",
  ].join("\n");
}
