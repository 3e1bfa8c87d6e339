/** What the mod knows of its session: the entries that are its to run, and what the client would give them. */
import { matcherMatches } from "../matching.ts";
import { HOOK_BANS, type Install, MOD_SINCE, UNATTENDED_MODES } from "./contract.ts";
import type { Engine, Environment, Json, Next, SessionInfo } from "./engine.ts";
import { type Entry, takeEntries } from "./entries.ts";
import { replaceResidents, warmUp } from "./residents.ts";

declare const install: Install;

const MAX_REMEMBERED = 1000;
const SCREEN_WAIT_MS = 3000;

/** The session has begun once the mod has heard any event but a read of the settings. */
let begin: () => void;
const begun = new Promise<void>((resolve) => (begin = resolve));
let ability: Promise<boolean> | undefined;
let lookup: Promise<unknown> | undefined;
export let entries: Entry[] | undefined;
export let environment: Environment = {};
let settingsEnv: string | undefined;
/** What holds until the turn ends, a prompt comes or the folder changes. */
let turn: { cwd: string; facts: [string, SessionInfo] } | undefined;
/** By the id of a subagent's call, that subagent's id. */
export const agents = new Map<unknown, unknown>();
/** By a subagent's id, its permission mode. */
export const modes = new Map<unknown, unknown>();

export function remember<Value>(memory: Map<unknown, Value>, key: unknown, value: Value): void {
  if (memory.set(key, value).size > MAX_REMEMBERED) memory.delete(memory.keys().next().value);
}

export function endTurn(): void {
  turn = undefined;
}

/** The variables that the client would now add to its own for an entry. */
export async function entryEnvironment($: Engine): Promise<Environment> {
  const all = await $.process.hookEnv();
  const { CLAUDE_PLUGIN_ROOT: _root, CLAUDE_PLUGIN_DATA: _data, ...outsidePlugin } = all;
  environment = install.isPlugin ? { ...all, HOOKPACK_MOD_SERVES: "" } : outsidePlugin;
  return environment;
}

/** The client's event for a call about to run holds only the call. This is the rest of an entry's input. */
async function commonFields($: Engine, agentId: unknown): Promise<Json> {
  const [cwd, mode, running] = await Promise.all([
    $.session.cwd(),
    $.state.get({ plugin: "engine", key: "mode" }),
    agentId ? $.agent.list() : [],
  ]);
  const [sessionId, info] =
    turn?.cwd === cwd
      ? turn.facts
      : await Promise.all([$.session.id(), $.session.info(), entryEnvironment($).catch(() => {})]);
  if (!cwd || !sessionId) throw new Error("the client did not say where the session runs");
  turn = { cwd, facts: [sessionId, info] };
  return {
    session_id: sessionId,
    transcript_path: info.transcriptPath,
    cwd,
    prompt_id: info.promptId,
    // A subagent can have a mode of its own. Until one of its events names it, assume one that shows no prompt.
    permission_mode:
      (agentId && !UNATTENDED_MODES.includes(mode.value) ? modes.get(agentId) : mode.value) ?? "auto",
    agent_id: agentId,
    agent_type: agentId ? running.find(({ id }) => id === agentId)?.type : info.agentType,
  };
}

export async function callPayload($: Engine, tool: unknown, input: unknown, id: unknown): Promise<Json> {
  const call = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: input, tool_use_id: id };
  return { ...(await commonFields($, agents.get(id))), ...call };
}

/** Tries all that the mod cannot do without, before it takes an entry from the client. */
async function tryClient($: Engine): Promise<boolean> {
  try {
    const [{ version }, cwd] = await Promise.all([$.session.version(), $.session.cwd()]);
    if (version.localeCompare(MOD_SINCE, "en", { numeric: true }) < 0)
      throw new Error("the client is too old");
    // There the client hands a missing program to cmd.exe, so that /bin/sh would seem to start.
    if (!cwd.startsWith("/")) throw new Error("this is Windows");
    await Promise.all([entryEnvironment($).then((env) => warmUp($, env)), commonFields($, undefined)]);
    // In a terminal the client misses a change of its settings until its screen is up, and would go on running
    // the entries beside the mod. Elsewhere it waits for this answer before the session begins.
    const isAttended = environment.CLAUDE_CODE_SESSION_ATTENDED === "1";
    if (isAttended && (await $.env.get("CLAUDE_CODE_ENTRYPOINT")) === "cli")
      await Promise.race([begun, $.clock.sleep(SCREEN_WAIT_MS)]);
    return true;
  } catch (error) {
    $.ui.log(`Left the hooks to their settings entries: ${String(error)}`, { to: "debug" });
    return false;
  }
}

/** Hides the entries from the client, which then starts no process for them. */
export async function onSettingsRead($: Engine, event: Json, next: Next): Promise<Json> {
  const read = await next(event);
  const settings = read.value as Json;
  if (event.source !== undefined) return read;
  const hooks = install.isPlugin
    ? (JSON.parse(await $.fs.read(`${$.plugin.root}/hooks/hooks.json`)) as Json).hooks
    : settings.hooks;
  const { taken, left } = takeEntries(hooks, install);
  const own = HOOK_BANS.some((ban) => settings[ban]) ? [] : taken;
  if (own.length > 0 && !(await (ability ??= tryClient($)))) return read;
  entries = own;
  const env = JSON.stringify(settings.env ?? {});
  if (env !== (settingsEnv ?? env)) replaceResidents($);
  settingsEnv = env;
  return install.isPlugin || entries.length === 0 ? read : { ...read, value: { ...settings, hooks: left } };
}

export async function entriesFor($: Engine, event: string, tool: unknown): Promise<Entry[]> {
  begin();
  // A mod that has just been loaded again may hear an event before the client reads its settings.
  if (!entries) await (lookup ??= $.settings.read());
  const matching = (entries ?? []).filter(
    (entry) => entry.event === event && (typeof tool !== "string" || matcherMatches(entry.matcher, tool)),
  );
  return [...new Map(matching.map((entry) => [entry.command, entry])).values()];
}
