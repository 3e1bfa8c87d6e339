/** Runs an event's entries, as the client would. */
import { type Answer, answerOf, joinFields, refusalOf } from "./answers.ts";
import { type EventResult, type Forecast, type Install, RECORDS_WAIT_MS } from "./contract.ts";
import type { Engine, Environment, Json, Next, Timer } from "./engine.ts";
import type { Entry } from "./entries.ts";
import { askResident, TimedOut } from "./residents.ts";
import { endTurn, entriesFor, entryEnvironment, environment, modes, remember } from "./session.ts";
import { refreshStatus } from "./status.ts";

declare const install: Install;

const BATCH_RECORD_AFTER_MS = 15;

let standingDown = 0;
/** The background entries that are at work. */
const recording = new Set<Promise<unknown>>();
/** By a call's id, what the hooks said before it of the events to come, and the command that they judged. */
const forecasts = new Map<unknown, Forecast & { command: unknown }>();

const commandOf = (call: Json): unknown => (call.tool_input as Json | undefined)?.command;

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
    const argv = ["/bin/sh", "-c", `{ cd "$0" || cd "$CLAUDE_PROJECT_DIR"; } 2>/dev/null; ${command}`, cwd];
    return $.process.run(argv, { cwd: "/", env, stdin: input, timeoutMs });
  }
}

/** Events are handled in their order, unless a background entry takes too long. */
export async function earlierRecords($: Engine): Promise<void> {
  if (recording.size === 0) return;
  let timer: Timer | undefined;
  const late = new Promise<void>((resolve) => (timer = $.clock.after(RECORDS_WAIT_MS, resolve)));
  await Promise.race([Promise.allSettled(recording), late]);
  timer?.cancel();
}

export async function runEntries(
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
  refreshStatus($);
  return answers.map(({ fields }) => fields).reduce(joinFields, {});
}

/**
 * Runs everyone else's hooks. A plugin's entries cannot be hidden from the client, so they test a variable
 * and end at once. It is set only meanwhile, and holds the client's process id, which no other client has.
 */
export async function runOthers($: Engine, event: Json, next: Next): Promise<Json> {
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

export async function onEvent($: Engine, event: Json, next: Next): Promise<Json> {
  if (event.agent_id && event.permission_mode) remember(modes, event.agent_id, event.permission_mode);
  if (event.hook_event_name === "UserPromptSubmit") endTurn();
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
