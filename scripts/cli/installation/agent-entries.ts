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
  /** Its events. After a colon stands the one that hookpack serves there, if that has another name. */
  events: string;
  /** How many units of its time-outs make a second. */
  perSecond: number;
}

export const AGENTS: Record<Agent, Client> = {
  codex: {
    title: "Codex",
    file: "hooks.json",
    events: `SessionStart UserPromptSubmit PreToolUse PermissionRequest PostToolUse:PostToolBatch
      SubagentStart SubagentStop PreCompact Stop SessionEnd`,
    perSecond: 1,
  },
  gemini: {
    title: "Gemini CLI",
    file: "settings.json",
    // Not PreCompress, which comes before every request to the model.
    events: `SessionStart BeforeAgent:UserPromptSubmit BeforeTool:PreToolUse AfterTool:PostToolBatch Notification
      AfterAgent:Stop SessionEnd`,
    perSecond: 1000,
  },
};

/** Each hook keeps to its own time-out. Codex warns of more than 3 seconds at a session's end. */
const secondsFor = (event: string): number => (event === "SessionEnd" ? 3 : 3600);

/**
 * Shell text that sets `$hookpack` to the scripts' folder, and `$hp_root` to the project's. Gemini CLI pastes its
 * variables over `$NAME` and `${NAME:-default}` as it loads the settings, unquoted, so other forms stand here.
 */
function locating(agent: Agent, scope: Place["scope"]): string {
  if (scope === "user")
    return "hookpack=${CLAUDE_CONFIG_DIR:=${USERPROFILE:=${HOME%/}}/.claude}/hookpack; hp_root=${PWD%/}";
  // Codex names no project folder, and may be started in a subfolder. The scripts may be gone, but not this entry.
  const isFound = `grep -qs "hookpack $1" "$hp_root/.${agent}/${AGENTS[agent].file}"`;
  return `hp_root=\${PWD%/}; until [ -z "$hp_root" ] || ${isFound}; do hp_root=\${hp_root%/*}; done; hookpack=$hp_root/.claude/hookpack`;
}

const START = `[ -r "$hookpack/${AGENT_LAUNCHER}" ] && . "$hookpack/${AGENT_LAUNCHER}"`;

/**
 * Shell text for when the scripts are missing. These entries name no guards, but Claude Code's PreToolUse entry
 * does. So its `for guard in` loop is cut out of settings.json and run. `read` undoes the JSON escapes.
 */
const BORROWED_GUARDS = [
  'cd "$hp_root/.claude" 2>/dev/null',
  'grep -s "set -- PreToolUse .*for guard in " "${hookpack%/*}/settings.json" | { read hp_entry || exit 0',
  "hp_entry=${hp_entry#*set -- PreToolUse *for guard in }",
  'eval "for guard in ${hp_entry%%; done*}; done"; }',
].join("; ");

function withoutScripts(event: string): string {
  if (event === "PreToolUse") return BORROWED_GUARDS;
  const line = "The hookpack scripts are missing. Run: hookpack update";
  return fallback({ event, hooks: [], guards: [] }, "", line);
}

export function agentWirings(agent: Agent, { scope }: Place): Wiring[] {
  const { events, perSecond } = AGENTS[agent];
  const pairs = events.split(/\s+/).map((each) => each.split(":") as [string, string?]);
  return pairs.map(([event, served = event]) => ({
    event,
    entry: {
      // Gemini CLI announces an entry by its name.
      ...(agent === "gemini" && { name: "hookpack" }),
      type: "command",
      // Codex hands the command to the person's own shell, which may be zsh or fish. To mean the same in
      // all, the quoted text holds no single quote and no pair of backslashes.
      command: `sh -c '${locating(agent, scope)}; ${START}; ${withoutScripts(served)}' hookpack ${served} --${agent}`,
      timeout: secondsFor(event) * perSecond,
      ...(agent === "codex" && event === "PreToolUse" && { onFailure: "block" as const }),
    },
  }));
}

export function isAgentEntry({ entry }: Wiring): boolean {
  return entry.type === "command" && /^sh -c '.*hookpack=.*' hookpack \w+ --\w+$/.test(entry.command);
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
    'export CLAUDE_PROJECT_DIR="${hp_root:-/}"',
    LAUNCH,
    "case $1 in",
    answer("PreToolUse", guards),
    answer("SessionStart", []),
    "esac",
    "exit 0",
    "",
  ].join("\n");
}
