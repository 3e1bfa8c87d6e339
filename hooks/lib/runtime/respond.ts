/** One event, from standard input to standard output. */
import { messageOf } from "../system/errors.ts";
import { type AnyHook, failsClosed, type HookResult } from "../api/hook.ts";
import { findProject } from "../project/project.ts";
import { failureResult } from "./attempt.ts";
import { claimedElsewhere } from "./claims.ts";
import { dispatch, type LoadedHook } from "./dispatch.ts";
import { isBeforeCall } from "./handlers.ts";
import { mergeOutcomes } from "./merge.ts";
import { disabledByEnvironment, readLayers, tryOptions } from "./options.ts";
import { isCopilot } from "../clients/copilot.ts";
import { decodeEvents, launchFolder, startedByClient } from "../clients/decode.ts";
import { encodeReply, refusal, type Reply } from "../clients/encode.ts";
import { sniffEventName } from "../clients/input.ts";
import { parsePayload, sendReply } from "../clients/wire.ts";
import { isInstalledByPerson } from "./trust.ts";

/** A script that the runner could not load. */
export interface BrokenHook {
  name: string;
  script: string[];
  guard: boolean;
  error: string;
}

/** Of a hook that is no more than a name, only `enabled` can be read. */
function isSwitchedOn({ name, script, guard }: BrokenHook, cwd: string): boolean {
  const project = findProject(launchFolder() ?? cwd);
  const hook: AnyHook = { name, stage: guard ? "guard" : "main", on: {} };
  return tryOptions(hook, readLayers(project), isInstalledByPerson(script, project, startedByClient()))
    .enabled;
}

async function answer(
  input: string,
  hooks: LoadedHook[],
  broken: BrokenHook[],
  wiredAs?: string,
): Promise<Reply> {
  const payload = parsePayload(input);
  const events = decodeEvents(payload);
  const [first] = events;
  if (!first) return { exitCode: 0 };
  const guards = hooks.filter(({ hook }) => failsClosed(hook)).map(({ hook }) => hook.name);
  let taken: string[] | undefined;
  const takenElsewhere = (names: string[]): string[] =>
    (taken ??= claimedElsewhere(first.sessionId, input, process.argv.join(" "), names)
      // A guard stands down only when its twin's answer is sure to be heard.
      .filter((name) => !guards.includes(name.split("@")[0]!) || (!isCopilot(payload) && startedByClient())));
  const results: HookResult[] = [];
  for (const event of events) {
    const failures = broken
      .filter((each) => isSwitchedOn(each, event.cwd))
      .map(({ name, guard, error }) => failureResult(event, name, guard, error));
    results.push(
      ...(await dispatch(
        event,
        hooks,
        { launchFolder: launchFolder(), startedByClient: startedByClient(), takenElsewhere, wiredAs },
        failures,
      )),
    );
  }
  return encodeReply(first.name, mergeOutcomes(results), payload);
}

/** `wiredAs` is the event that the entry's command names. It also serves when the input is too broken to tell. */
export async function respond(
  input: string,
  hooks: LoadedHook[],
  broken: BrokenHook[] = [],
  wiredAs?: string,
): Promise<never> {
  const failed = broken.filter(({ name }) => !disabledByEnvironment(name));
  let reply: Reply;
  try {
    reply = await answer(input, hooks, failed, wiredAs);
  } catch (error) {
    const active = hooks
      .map(({ hook }) => ({ name: hook.name, guard: failsClosed(hook) }))
      .filter(({ name }) => !disabledByEnvironment(name))
      .concat(failed);
    const label = `[${active.map(({ name }) => name).join(", ")}]`;
    const eventName = sniffEventName(input) ?? wiredAs ?? "PreToolUse";
    if (active.length === 0) reply = { exitCode: 0 };
    else if (isBeforeCall(eventName) && active.some(({ guard }) => guard)) {
      reply = refusal(`${label} Stopped, because this call could not be checked: ${messageOf(error)}`);
    } else reply = encodeReply(eventName, { notice: `${label} Did not run: ${messageOf(error)}` });
  }
  return sendReply(reply);
}
