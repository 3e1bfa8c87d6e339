import { isMainThread } from "node:worker_threads";
import type { AnyHook } from "../api/hook.ts";
import type { Outcome } from "../api/outcomes.ts";
import { decodeEvent } from "../clients/decode.ts";
import { dispatch } from "../runtime/dispatch.ts";
import { mergeOutcomes } from "../runtime/merge.ts";
import { withCheckedAnswers } from "../runtime/own-hook.ts";
import { before, type Call, type Payload } from "./payloads.ts";
import { type Workspace, workspace, writeFiles } from "./workspace.ts";

export interface Setting {
  /** Default: a new empty project, which is removed afterwards. */
  workspace?: Workspace;
  /** The hook's section of hookpack.json. */
  options?: Record<string, unknown>;
}

let queue: Promise<unknown> = Promise.resolve();

/** A hook's relative paths and commands must not reach the project under test. A thread has no folder of its own. */
function enter(folder: string, wanted: NodeJS.ProcessEnv): void {
  if (isMainThread) process.chdir(folder);
  for (const name of Object.keys(process.env)) delete process.env[name];
  for (const [name, value] of Object.entries(wanted)) if (value !== undefined) process.env[name] = value;
}

async function run(hook: AnyHook, payload: Payload, setting: Setting): Promise<Outcome> {
  const space = setting.workspace ?? workspace();
  const [ownFolder, ownEnvironment] = [process.cwd(), { ...process.env }];
  try {
    enter(space.project, { CLAUDE_PROJECT_DIR: space.project, ...space.env });
    writeFiles(space.home, { ".claude/hookpack.json": { [hook.name]: setting.options ?? {} } });
    const event = decodeEvent({
      session_id: "test",
      cwd: space.project,
      permission_mode: "default",
      ...payload,
    });
    if (!event) throw new Error(`${payload.hook_event_name} is not an event.`);
    const script = [space.path(".claude/hookpack/hooks"), hook.name];
    const results = await dispatch(event, [{ hook: withCheckedAnswers(hook), script }], {
      launchFolder: space.project,
    });
    // A guard that throws also denies, which must not pass for the denial that a test expects.
    const fault = results.find((each) => each.error ?? each.hook === "hookpack");
    if (fault) throw new Error(`${fault.hook}: ${fault.error ?? fault.outcome?.notice}`);
    return mergeOutcomes(results);
  } finally {
    enter(ownFolder, ownEnvironment);
    if (!setting.workspace) space.remove();
  }
}

/**
 * What a hook answers to an event, or to a tool call that is about to be made. No call is really made.
 * Throws if the hook throws, gives an answer that the event does not take, or has wrong options.
 */
export function decide(hook: AnyHook, what: Payload | Call, setting: Setting = {}): Promise<Outcome> {
  const payload = "hook_event_name" in what ? what : before(what);
  // The hook gets the workspace's folder and environment, and a process has only one of each.
  const answer = queue.then(() => run(hook, payload, setting));
  queue = answer.catch(() => {});
  return answer;
}
