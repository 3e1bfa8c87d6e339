/** Plays an agent: each call changes the workspace between the events that the client would send. */
import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  after,
  bash,
  batch,
  before,
  edit,
  event,
  prompt,
  sessionStart,
  stop,
  write,
} from "../../hooks/lib/testing/payloads.ts";

// File times move in ticks of up to 10 ms.
const tick = () => sleep(12);

/** `send` delivers one payload. `events` limits which are wired, and `fields` go into each. */
export function agentIn(
  space,
  send,
  { events = undefined as string[] | undefined, fields = {} as any } = {},
) {
  const isWired = (name) => events?.includes(name) ?? name !== "PostToolUse";
  const emit = async (payload) =>
    isWired(payload.hook_event_name) ? send({ ...payload, ...fields }) : undefined;
  async function perform(tool, effect, originalFile?) {
    const call = { ...tool, id: randomUUID() };
    await emit(before(call));
    await effect();
    const single = await emit(after(call, { tool_response: { originalFile } }));
    return (await emit(batch(call))) ?? single;
  }
  const textOf = (file) => (space.exists(file) ? space.read(file) : null);
  return {
    emit,
    start: (source = "startup") => emit(sessionStart(source)),
    prompt: () => emit(prompt("go")),
    stop: (more = {}) => emit(fields.agent_id ? event("SubagentStop", more) : stop(more)),
    write: (file, text) =>
      perform(write(space.path(file), text), () => space.write({ [file]: text }), textOf(file)),
    edit(file, from, to) {
      const text = space.read(file);
      if (!text.includes(from)) throw new Error(`${file} does not hold ${from}`);
      const effect = () => space.write({ [file]: text.replace(from, () => to) });
      return perform(edit(space.path(file), from, to), effect, text);
    },
    /** Really runs `command` in the workspace. `meanwhile` happens before it ends. */
    shell: (command, meanwhile = async () => {}) =>
      perform(bash(command), async () => {
        execSync(command, { cwd: space.project, env: space.env, stdio: "pipe" });
        await meanwhile();
      }),
  };
}

/** A change by the person, clear of any tool call. */
export async function byPerson(change) {
  await tick();
  change();
  await tick();
}
