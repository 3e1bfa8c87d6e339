/** One event, from the client's text to the reply. */
import { messageOf } from "../system/errors.ts";
import type { HookEvent } from "../api/events.ts";
import { type AnyHook, failsClosed, type HookResult } from "../api/hook.ts";
import { findProject } from "../project/project.ts";
import { firstTimeInSession } from "../state/state.ts";
import { failureResult, UNCHECKED } from "./attempt.ts";
import { claimedElsewhere } from "./claims.ts";
import { dispatch } from "./dispatch.ts";
import { isBeforeCall } from "./handlers.ts";
import { mergeOutcomes } from "./merge.ts";
import { disabledByEnvironment, readLayers, tryOptions } from "./options.ts";
import { isCopilot } from "../clients/copilot.ts";
import { launchFolder, startedByClient } from "../clients/decode.ts";
import { encodeReply, refusal, type Reply } from "../clients/encode.ts";
import { openExchange, unreadPart } from "../clients/exchange.ts";
import { parsePayload, sniffEventName } from "../clients/wire.ts";
import { dispatchParts } from "./parts.ts";
import type { LoadedHook, Surroundings } from "./prepare.ts";
import { isInstalledByPerson } from "./trust.ts";

/** A script that the runner could not load. */
export interface BrokenHook {
  name: string;
  script: string[];
  guard: boolean;
  error: string;
}

export interface Response {
  reply: Reply;
  /** Absent where the event could not be given to the hooks. */
  results?: HookResult[];
}

/** `wiredAs` also serves when the input is too broken to name its event. */
export interface Entry extends Pick<Surroundings, "wiredAs" | "entryName" | "askPerson" | "afterReply"> {
  /** What its command gives the bundle. */
  args: string[];
}

/** Of a hook that is no more than a name, only `enabled` can be read. */
function isSwitchedOn({ name, script, guard }: BrokenHook, cwd: string): boolean {
  const project = findProject(launchFolder() ?? cwd);
  const hook: AnyHook = { name, stage: guard ? "guard" : "main", on: {} };
  return tryOptions(hook, readLayers(project), isInstalledByPerson(script, project, startedByClient()))
    .enabled;
}

async function runHooks(
  input: string,
  hooks: LoadedHook[],
  broken: BrokenHook[],
  entry: Entry,
): Promise<Response> {
  const payload = parsePayload(input);
  const { events, reply } = await openExchange(payload, entry.args);
  const [first] = events;
  const unread = unreadPart(payload, events, entry.wiredAs);
  const notice =
    unread && firstTimeInSession(String(payload.session_id), "unread client")
      ? `This client's ${unread} is unknown to hookpack, so the guards and checks do not cover this session.`
      : undefined;
  if (!first) return { reply: encodeReply("", { notice }) };
  const guards = hooks.filter(({ hook }) => failsClosed(hook)).map(({ hook }) => hook.name);
  // The mod words the input for a call in its own way, but gives the same id.
  const identity = "call" in first && payload.tool_use_id ? first.name + first.call.id : input;
  let taken: string[] | undefined;
  const takenElsewhere = (names: string[]): string[] =>
    (taken ??= claimedElsewhere(first.sessionId, identity, entry.entryName ?? "", names)
      // A guard stands down only when its twin's answer is sure to be heard.
      .filter((name) => !guards.includes(name.split("@")[0]!) || (!isCopilot(payload) && startedByClient())));
  const run = (event: HookEvent, part?: Surroundings): Promise<HookResult[]> =>
    dispatch(
      event,
      hooks,
      { launchFolder: launchFolder(), startedByClient: startedByClient(), takenElsewhere, ...entry, ...part },
      broken
        .filter((each) => isSwitchedOn(each, event.cwd))
        .map(({ name, guard, error }) => failureResult(event, name, guard, error)),
    );
  const results = await (events.length === 1 ? run(first) : dispatchParts(events, entry, run));
  if (notice) results.push({ hook: "hookpack", outcome: { notice }, durationMs: 0 });
  return { reply: reply(mergeOutcomes(results)), results };
}

export async function respond(
  input: string,
  hooks: LoadedHook[],
  broken: BrokenHook[],
  entry: Entry,
): Promise<Response> {
  const failed = broken.filter(({ name }) => !disabledByEnvironment(name));
  try {
    return await runHooks(input, hooks, failed, entry);
  } catch (error) {
    const active = hooks
      .map(({ hook }) => ({ name: hook.name, guard: failsClosed(hook) }))
      .filter(({ name }) => !disabledByEnvironment(name))
      .concat(failed);
    const label = `[${active.map(({ name }) => name).join(", ")}]`;
    const eventName = sniffEventName(input) ?? entry.wiredAs ?? "PreToolUse";
    if (active.length === 0) return { reply: { exitCode: 0 } };
    const reply =
      [eventName, entry.wiredAs].some(isBeforeCall) && active.some(({ guard }) => guard)
        ? refusal(`${label} ${UNCHECKED} ${messageOf(error)}`)
        : encodeReply(eventName, { notice: `${label} Did not run: ${messageOf(error)}` });
    return { reply };
  }
}
