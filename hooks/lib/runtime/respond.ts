/** One event, from standard input to standard output. */
import { messageOf } from "../system/errors.ts";
import type { AnyHook, HookResult } from "../api/hook.ts";
import { findProject } from "../project/project.ts";
import { failureResult, guardsEvent } from "./attempt.ts";
import { claimedElsewhere } from "./claims.ts";
import { dispatch, type LoadedHook } from "./dispatch.ts";
import { mergeOutcomes } from "./merge.ts";
import { disabledByEnvironment, readLayers, tryOptions } from "./options.ts";
import { decodeEvents, launchFolder, startedByClient } from "../clients/decode.ts";
import { encodeReply, refusal, type Reply } from "../clients/encode.ts";
import { sniffEventName } from "../clients/input.ts";
import { parsePayload, sendReply } from "../clients/wire.ts";
import { isInstalledByPerson } from "./trust.ts";

/** A script that the runner could not load. */
export interface BrokenHook {
  name: string;
  script: string;
  guard: boolean;
  error: string;
}

/** Of a hook that is no more than a name, only `enabled` can be read. */
function isSwitchedOn({ name, script, guard }: BrokenHook, cwd: string): boolean {
  const project = findProject(launchFolder() ?? cwd);
  const hook = { name, onError: guard ? "stop" : undefined } as AnyHook;
  return tryOptions(hook, readLayers(project), isInstalledByPerson(script, project, startedByClient()))
    .enabled;
}

async function answer(input: string, hooks: LoadedHook[], broken: BrokenHook[]): Promise<Reply> {
  const payload = parsePayload(input);
  const events = decodeEvents(payload);
  const [first] = events;
  if (!first) return { exitCode: 0 };
  const guards = hooks.filter(({ hook }) => hook.onError === "stop").map(({ hook }) => hook.name);
  let taken: string[] | undefined;
  const takenElsewhere = (names: string[]): string[] =>
    (taken ??= claimedElsewhere(first.sessionId, input, process.argv.join(" "), names)
      // A guard stands down only when its twin's answer is sure to be heard.
      .filter(
        (name) => !guards.includes(name.split("@")[0]!) || (first.client === "claude" && startedByClient()),
      ));
  const results: HookResult[] = [];
  for (const event of events) {
    const failures = broken
      .filter((each) => isSwitchedOn(each, event.cwd))
      .map(({ name, guard, error }) => failureResult(event, name, guard, error));
    results.push(
      ...(await dispatch(
        event,
        hooks,
        { launchFolder: launchFolder(), startedByClient: startedByClient(), takenElsewhere },
        failures,
      )),
    );
  }
  return encodeReply(first.name, mergeOutcomes(results), payload);
}

/** `expectedEvent` settles whether to stop the call when the input does not say which event it is. */
export async function respond(
  input: string,
  hooks: LoadedHook[],
  broken: BrokenHook[] = [],
  expectedEvent?: string,
): Promise<never> {
  const failed = broken.filter(({ name }) => !disabledByEnvironment(name));
  let reply: Reply;
  try {
    reply = await answer(input, hooks, failed);
  } catch (error) {
    const active = hooks
      .map(({ hook }) => ({ name: hook.name, guard: hook.onError === "stop" }))
      .filter(({ name }) => !disabledByEnvironment(name))
      .concat(failed);
    const label = `[${active.map(({ name }) => name).join(", ")}]`;
    const eventName = sniffEventName(input) ?? expectedEvent ?? "PreToolUse";
    if (active.length === 0) reply = { exitCode: 0 };
    else if (guardsEvent(eventName) && active.some(({ guard }) => guard)) {
      reply = refusal(`${label} Stopped, because this call could not be checked: ${messageOf(error)}`);
    } else reply = encodeReply(eventName, { notice: `${label} Did not run: ${messageOf(error)}` });
  }
  return sendReply(reply);
}
