/**
 * hookpack's mod for Claude Code. It runs the install's own settings entries in the client's place, through
 * a resident process, and holds no policy. Where it does not load, the client runs those entries itself.
 */
import { matcherMatches } from "../matching.ts";
import { type Answer, answerOf, joinFields, refusalOf } from "./answers.ts";
import {
  type EventResult,
  type Forecast,
  HOOK_BANS,
  type Install,
  type Job,
  MOD_SINCE,
  NOTE_TOOL,
  type Overview,
  RECORDS_WAIT_MS,
  type SlashCommand,
} from "./contract.ts";
import type { Engine, Environment, Json, Next, On, SessionInfo, Timer } from "./engine.ts";
import { type Entry, takeEntries } from "./entries.ts";
import { askResident, isBusy, replaceResidents, TimedOut, warmUp } from "./residents.ts";

declare const install: Install;

const STATUS_AFTER_MS = 300;
/** What the status line tells of can also be settled from another terminal. */
const STATUS_EVERY_MS = 5000;
const BATCH_RECORD_AFTER_MS = 15;
const COMMAND_LIMIT_MS = 60_000;
const MAX_REMEMBERED = 1000;

let ability: Promise<boolean> | undefined;
let lookup: Promise<unknown> | undefined;
let entries: Entry[] | undefined;
let environment: Environment = {};
let settingsEnv: string | undefined;
/** What holds until the turn ends, a prompt comes or the folder changes. */
let turn: { cwd: string; facts: [string, SessionInfo] } | undefined;
let standingDown = 0;
let isInteractive = false;
let statusTimer: Timer | undefined;
/** The background entries that are at work. */
const recording = new Set<Promise<unknown>>();
const commands = new Map<string, SlashCommand>();
/** By the id of a subagent's call, that subagent's id. */
const agents = new Map<unknown, unknown>();
/** By a subagent's id, its permission mode. */
const modes = new Map<unknown, unknown>();
/** By a call's id, what the hooks said of it. */
const verdicts = new Map<unknown, unknown>();
/** By an edit's id, the hooks' answer, where they were asked before the client looked at the file. */
const early = new Map<unknown, unknown>();
/** By a call's id, what the hooks said before it of the events to come, and the command that they judged. */
const forecasts = new Map<unknown, Forecast & { command: unknown }>();
/** By a failed call's id, what the model is to read in place of its error. */
const errors = new Map<unknown, unknown>();

function remember<Value>(memory: Map<unknown, Value>, key: unknown, value: Value): void {
  if (memory.set(key, value).size > MAX_REMEMBERED) memory.delete(memory.keys().next().value);
}

/** The variables that the client would give an entry now. */
async function entryEnvironment($: Engine): Promise<Environment> {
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
    permission_mode: (agentId ? modes.get(agentId) : mode.value) ?? "auto",
    agent_id: agentId,
    agent_type: agentId ? running.find(({ id }) => id === agentId)?.type : info.agentType,
  };
}

/** Tries all that the mod cannot do without, before it takes an entry from the client. */
async function tryClient($: Engine): Promise<boolean> {
  try {
    const { version } = await $.session.version();
    if (version.localeCompare(MOD_SINCE, "en", { numeric: true }) < 0)
      throw new Error("the client is too old");
    await Promise.all([
      entryEnvironment($),
      commonFields($, undefined),
      $.process.run(["/bin/sh", "-c", ":"]),
    ]);
    return true;
  } catch (error) {
    $.ui.log(`Left the hooks to their settings entries: ${String(error)}`, { to: "debug" });
    return false;
  }
}

/** Hides the entries from the client, which then starts no process for them. */
async function onSettingsRead($: Engine, event: Json, next: Next): Promise<Json> {
  const read = await next(event);
  const settings = read.value as Json;
  if (event.source !== undefined || !(await (ability ??= tryClient($)))) return read;
  const hooks = install.isPlugin
    ? (JSON.parse(await $.fs.read(`${$.plugin.root}/hooks/hooks.json`)) as Json).hooks
    : settings.hooks;
  const { taken, left } = takeEntries(hooks, install);
  entries = HOOK_BANS.some((ban) => settings[ban]) ? [] : taken;
  const env = JSON.stringify(settings.env ?? {});
  if (settingsEnv === undefined && entries.length > 0) warmUp($, environment);
  else if (env !== settingsEnv) replaceResidents($);
  settingsEnv = env;
  return install.isPlugin || entries.length === 0 ? read : { ...read, value: { ...settings, hooks: left } };
}

async function entriesFor($: Engine, event: string, tool: unknown): Promise<Entry[]> {
  // A mod that has just been loaded again may hear an event before the client reads its settings.
  if (!entries) await (lookup ??= $.settings.read());
  const matching = (entries ?? []).filter(
    (entry) => entry.event === event && (typeof tool !== "string" || matcherMatches(entry.matcher, tool)),
  );
  return [...new Map(matching.map((entry) => [entry.command, entry])).values()];
}

function failure({ event, failsClosed }: Entry, cause: unknown): Answer {
  const why = cause instanceof Error ? cause.message : String(cause);
  return failsClosed
    ? refusalOf(
        event,
        `[hookpack] Stopped, because this call could not be checked: ${why}. Run: hookpack doctor`,
      )
    : { fields: {}, notice: `Did not run on ${event}: ${why}` };
}

async function runEntry(
  $: Engine,
  entry: Entry,
  payload: Json,
  env: Environment,
  signal?: AbortSignal,
): Promise<EventResult> {
  const { args, command, timeoutMs } = entry;
  const [input, cwd] = [JSON.stringify(payload), String(payload.cwd)];
  try {
    return (await askResident($, { kind: "event", args, input, cwd, env }, timeoutMs, signal)) as EventResult;
  } catch (error) {
    if (error instanceof TimedOut || signal?.aborted) throw error;
    // The shell changes folder itself, so that it also starts when the agent has removed that folder.
    const argv = ["/bin/sh", "-c", `cd "$0" 2>/dev/null; ${command}`, cwd];
    return $.process.run(argv, { cwd: "/", env, stdin: input, timeoutMs });
  }
}

/** Events are handled in their order, unless a background entry takes too long. */
async function earlierRecords($: Engine): Promise<void> {
  if (recording.size === 0) return;
  let timer: Timer | undefined;
  const late = new Promise<void>((resolve) => (timer = $.clock.after(RECORDS_WAIT_MS, resolve)));
  await Promise.race([Promise.allSettled(recording), late]);
  timer?.cancel();
}

async function runEntries(
  $: Engine,
  own: Entry[],
  payload: Json | Promise<Json>,
  signal?: AbortSignal,
): Promise<Json> {
  // Each question to the client adds to the step, so a call and what follows it have their turn's variables.
  const variables = own[0]!.event === "UserPromptSubmit" && entryEnvironment($).catch(() => {});
  const ready = Promise.all([payload, variables, earlierRecords($)]);
  const answers = await Promise.all(
    own.map((entry) =>
      ready
        .then(async ([input]) => {
          const { forecast, ...reply } = await runEntry($, entry, input, environment, signal);
          if (forecast && own.length === 1)
            remember(forecasts, input.tool_use_id, { ...forecast, command: commandOf(input) });
          return answerOf(entry.event, reply);
        })
        .catch((error: unknown) => failure(entry, error)),
    ),
  );
  // The client draws a line break in a notice as a broken character.
  if (!signal?.aborted)
    for (const line of answers.flatMap(({ notice }) => notice?.split("\n") ?? [])) $.ui.log(line);
  refreshStatus($, STATUS_AFTER_MS);
  return answers.map(({ fields }) => fields).reduce(joinFields, {});
}

/**
 * Runs everyone else's hooks. A plugin's entries cannot be hidden from the client, so they test a variable
 * and end at once. It is set only meanwhile, and holds the client's process id, which no other client has.
 */
async function runOthers($: Engine, event: Json, next: Next): Promise<Json> {
  if (!install.isPlugin) return next(event);
  standingDown += 1;
  try {
    await $.env.set("HOOKPACK_MOD_SERVES", environment.CLAUDE_PID);
    return await next(event);
  } finally {
    standingDown -= 1;
    if (standingDown === 0) await $.env.set("HOOKPACK_MOD_SERVES", undefined);
  }
}

const commandOf = (call: Json): unknown => (call.tool_input as Json | undefined)?.command;

/** A forecast does not hold for a command that someone else's hook has since rewritten. */
function forecastFor(call: Json): Forecast | undefined {
  const forecast = forecasts.get(call.tool_use_id);
  return forecast?.command === commandOf(call) ? forecast : undefined;
}

function onlyRecords({ inBackground, args }: Entry, event: Json): boolean {
  const calls = event.tool_calls as Json[] | undefined;
  const isQuiet = (call: Json): boolean => {
    const [id, ...hooks] = forecastFor(call)?.quietCall ?? [];
    return id === call.tool_use_id && args.slice(1).every((name) => hooks.includes(name));
  };
  return inBackground || (calls?.length === 1 && isQuiet(calls[0]!));
}

async function onEvent($: Engine, event: Json, next: Next): Promise<Json> {
  if (event.agent_id && event.permission_mode) remember(modes, event.agent_id, event.permission_mode);
  if (event.hook_event_name === "UserPromptSubmit") turn = undefined;
  const all = await entriesFor($, String(event.hook_event_name), event.tool_name);
  const own = all.filter(({ args }) => !forecastFor(event)?.needless.includes(args[1]!));
  if (own.length === 0) return next(event);
  const records = own.filter((entry) => onlyRecords(entry, event));
  const awaited = own.filter((entry) => !records.includes(entry));
  const answer = awaited.length > 0 ? runEntries($, awaited, event, next.signal) : Promise.resolve({});
  if (records.length > 0) {
    // Talking to the process keeps the client busy, so a batch's record lets the next request go out first.
    const payload = event.tool_calls
      ? new Promise<Json>((resolve) => $.clock.after(BATCH_RECORD_AFTER_MS, () => resolve(event)))
      : event;
    const record = runEntries($, records, payload)
      .catch(() => {})
      .finally(() => recording.delete(record));
    recording.add(record);
  }
  return joinFields(...(await Promise.all([runOthers($, event, next), answer])));
}

/** The client takes no other output for a call that failed, so its row is rewritten when that is stored. */
async function onFailure($: Engine, event: Json, next: Next): Promise<Json> {
  const { updatedToolOutput, ...fields } = await onEvent($, event, next);
  if (updatedToolOutput !== undefined) remember(errors, event.tool_use_id, updatedToolOutput);
  return fields;
}

function withContent(row: Json, change: (blocks: Json[]) => unknown): Json {
  const message = row.message as { content: Json[] };
  return { ...row, message: { ...message, content: change(message.content) } };
}

function onResultRow(_: Engine, row: Json, next: Next): Promise<Json> {
  const replace = (block: Json): Json =>
    errors.has(block.tool_use_id) ? { ...block, content: errors.get(block.tool_use_id) } : block;
  return next(errors.size > 0 ? withContent(row, (blocks) => blocks.map(replace)) : row);
}

/** The client shows the new lines of a file that changed on disk, with no call and no event. */
async function onChangeNote($: Engine, row: Json, next: Next): Promise<Json> {
  const own = await entriesFor($, "PostToolUse", NOTE_TOOL);
  if (own.length === 0) return next(row);
  const { content } = row.message as { content: Json[] };
  const file_path = /Note: (.+?) (?:changed on disk|was modified)/.exec(String(content[0]?.text))?.[1];
  const call = await callPayload($, NOTE_TOOL, { file_path }, row.uuid);
  const payload = { ...call, hook_event_name: "PostToolUse", tool_response: content };
  const { updatedToolOutput } = await runEntries($, own, payload, next.signal);
  return next(updatedToolOutput ? withContent(row, () => updatedToolOutput) : row);
}

async function callPayload($: Engine, tool: unknown, input: unknown, id: unknown): Promise<Json> {
  const call = { hook_event_name: "PreToolUse", tool_name: tool, tool_input: input, tool_use_id: id };
  return { ...(await commonFields($, agents.get(id))), ...call };
}

/** The client checks an edit against its file before the hooks run, so one for a sandbox has to be sent there sooner. */
async function onEdit($: Engine, event: Json, next: Next): Promise<Json> {
  const { tool, tool_use_id: id, agentId, ...input } = event;
  const own = await entriesFor($, "PreToolUse", tool);
  if (!own.some(({ args }) => args.includes("sandbox"))) return next(event);
  if (agentId) remember(agents, id, agentId);
  const verdict = await runEntries($, own, callPayload($, tool, input, id), next.signal);
  remember(early, id, verdict);
  if (verdict.deny) return { deny: verdict.deny };
  return next({ ...event, ...(verdict.updatedInput as Json) });
}

async function onCall($: Engine, event: Json, next: Next): Promise<Json> {
  // The client moves arguments aside that have the name of one of its own fields.
  const { tool, tool_use_id: id, $shadowed, ...rest } = event;
  const input = { ...rest, ...($shadowed as Json) };
  const own = await entriesFor($, "PreToolUse", tool);
  if (own.length === 0) return next(event);
  const [others, verdict] = await Promise.all([
    runOthers($, event, next),
    (early.get(id) as Json | undefined) ?? runEntries($, own, callPayload($, tool, input, id), next.signal),
  ]);
  early.delete(id);
  remember(verdicts, id, verdict.deny);
  return joinFields(others, verdict);
}

/** The mod itself failed. While it cannot tell that no guard is its to run, the call stops. */
function onCallFailure(_: Engine, event: Json, next: Next): Json | Promise<Json> {
  if (entries?.every(({ failsClosed }) => !failsClosed)) return next(event);
  return { deny: `[hookpack] Stopped, because its mod failed (${next.error?.message}). Try the call again.` };
}

/**
 * The last word before a call runs. It holds when the client, or another mod, has passed over the mod's hook for
 * the call or its refusal. A Skill's inline command, whose id has a colon, has an event and an entry of its own.
 */
async function onCheck($: Engine, event: Json, next: Next): Promise<Json> {
  const { tool, tool_use_id: id, input } = event;
  if (install.isPlugin || typeof id !== "string" || id.includes(":") || next.origin.plugin !== "engine")
    return next(event);
  const own = verdicts.has(id) ? [] : await entriesFor($, "PreToolUse", tool);
  if (own.length > 0) {
    const late = await runEntries($, own, callPayload($, tool, input, id), next.signal);
    const redirection = late.updatedInput && "[hookpack] Stopped, because the call could not be rewritten.";
    remember(verdicts, id, late.deny ?? late.ask ?? redirection);
  }
  const [reason, checked] = [verdicts.get(id), await next(event)];
  return reason === undefined || checked.decision === "deny" ? checked : { decision: "deny", reason };
}

async function doJob($: Engine, job: Job): Promise<unknown> {
  const [cwd, env] = await Promise.all([$.session.cwd(), entryEnvironment($)]);
  return askResident($, { ...job, cwd, env }, COMMAND_LIMIT_MS);
}

async function showOverview($: Engine): Promise<void> {
  // Looking must never make a guard wait.
  if (isBusy()) return refreshStatus($, STATUS_AFTER_MS);
  const overview = (await doJob($, { kind: "overview", sessionId: await $.session.id() })) as Overview;
  $.ui.status(overview.status);
  if (overview.status) refreshStatus($, STATUS_EVERY_MS);
  for (const command of overview.commands.filter(({ name }) => !commands.has(name))) {
    const { args: _, ...spec } = command;
    commands.set(command.name, command);
    await $.command.register(spec);
  }
}

function refreshStatus($: Engine, afterMs: number): void {
  if (!isInteractive || !entries?.length) return;
  statusTimer?.cancel();
  statusTimer = $.clock.after(afterMs, () => void showOverview($).catch(() => $.ui.status(undefined)));
}

async function onCommand($: Engine, event: Json, next: Next): Promise<Json> {
  const command = commands.get(String(event.command));
  if (!command) return next(event);
  const operands = String(event.args).match(/\S+/g) ?? [];
  const text = (await doJob($, { kind: "command", slash: command, operands })) as string;
  refreshStatus($, STATUS_AFTER_MS);
  // The client puts the mod's name before the first line, which would shift a table's first row.
  return { text: text.includes("\n") ? `\n${text}` : text };
}

async function onSessionStart($: Engine, event: Json, next: Next): Promise<Json> {
  isInteractive = event.isInteractive === true;
  // A copy of the mod that was lost in the middle of an event may have left it set.
  if (install.isPlugin) await $.env.set("HOOKPACK_MOD_SERVES", undefined);
  await entriesFor($, "", undefined);
  refreshStatus($, 0);
  return next(event);
}

export function register(on: On): void {
  on("settings.read", onSettingsRead);
  on("session.start", onSessionStart);
  on("tool.call", { agentId: /./ }, (_, event, next) => {
    remember(agents, event.tool_use_id, event.agentId);
    return next(event);
  });
  // With a pattern in place of the list, the client would hand every call to the mod, to be matched there.
  on("tool.call", { tool: ["Edit", "Write", "NotebookEdit"] }, onEdit);
  on("classic.PreToolUse", onCall).catch(onCallFailure);
  on("tool.check", onCheck);
  on("classic.UserPromptSubmit", onEvent);
  on("classic.PostToolUse", onEvent);
  if (install.hasBatches) on("classic.PostToolBatch", onEvent);
  on("classic.PostToolUseFailure", onFailure);
  on("session.append", { door: "tool-result", message: { content: { is_error: true } } }, onResultRow);
  on("session.append", { door: "attachment", message: { name: "edited_text_file" } }, onChangeNote);
  on("command.run", onCommand);
  on("turn.complete", async ($, event, next) => {
    turn = undefined;
    // `claude -p` exits next.
    await earlierRecords($);
    refreshStatus($, STATUS_AFTER_MS);
    return next(event);
  });
}
