/**
 * What a session's background entries and its other processes know of each other. It is a folder that a shell
 * can read without starting Node: a file for each call whose end is awaited, a hidden one for each
 * background entry that is at work, one that names a call whose batch nobody need wait for, and one that says
 * that the install works.
 */
import { existsSync, mkdirSync, readdirSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { modifiedAt } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { stateRoot } from "./state.ts";

export type Background = "always" | "follow-up" | "awaited";
/** An `after-records` entry has no handler. It only lets the background entries finish. */
export type EntryMode = Background | "after-records";

/**
 * Puts off work that the agent need not wait for, where the process outlives its reply. It is then done before that
 * process takes another event, and a failure goes unheard. Elsewhere it is done at once, so return the result.
 */
export type AfterReply = (work: () => void | Promise<void>) => void | Promise<void>;

/** Longer than any command runs. Such a call belongs to an agent that has gone. */
const AWAITED_MS = 3_600_000;

const QUIET = "quiet";
const HEALTHY = "sound";

/** Shell text that sets `$hp_calls` to the folder. */
export const CALLS_FOLDER =
  'hp_calls="${HOOKPACK_STATE_DIR:-${XDG_STATE_HOME:-${LOCALAPPDATA:-$HOME/.local/state}}/hookpack}/background/${CLAUDE_CODE_SESSION_ID:-none}"';

/** Shell text for the start of a background entry, after `CALLS_FOLDER`. Where it finds no folder, the entry simply runs. */
export function backgroundPrelude(kind: EntryMode): string {
  if (kind === "after-records")
    return `for hp_call in "$hp_calls"/.[0-9]*; do [ -e "$hp_calls/${HEALTHY}" ] && [ ! -e "$hp_call" ] && exit 0; done`;
  return [
    kind !== "always" &&
      `for hp_call in "$hp_calls"/*.${kind}; do [ -d "$hp_calls" ] && [ ! -e "$hp_call" ] && exit 0; done`,
    `export HOOKPACK_BACKGROUND=${kind} HOOKPACK_SHELL=$$`,
    kind !== "awaited" && `true 2>/dev/null >"$hp_calls/.$$" && trap 'rm -f "$hp_calls/.$$"' EXIT`,
  ]
    .filter(Boolean)
    .join("; ");
}

/** Does nothing under a client that does not name the session to the shell, or on a disk that refuses. */
function inFolder<Value>(work: (folder: string) => Value): Value | undefined {
  const session = process.env.CLAUDE_CODE_SESSION_ID ?? "";
  if (!/^[\w-]+$/.test(session)) return undefined;
  return ignoringErrors(() => {
    const folder = join(stateRoot(), "background", session);
    if (!existsSync(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    return work(folder);
  });
}

const ageOf = (file: string): number => Date.now() - modifiedAt(file);

type CallEvent = { call: { id: string }; subagent?: { id: string } };

const agentPrefix = ({ subagent }: Omit<CallEvent, "call">): string => `${shortHash(subagent?.id ?? "")}-`;
const fileName = (event: CallEvent): string => agentPrefix(event) + shortHash(event.call.id);

/** What the hooks have said of the call in hand. */
const wishes = new Set<Background | "waived">();
/** The call's id, and the hooks that would only record a batch of it. */
let quietCall: string[] | undefined;

/** Before a call: has the handlers with this `background` run after it. */
export function followUp(event: CallEvent, kind: Exclude<Background, "always"> = "follow-up"): void {
  wishes.add(kind);
  inFolder((folder) => writeFileSync(join(folder, `${fileName(event)}.${kind}`), ""));
}

/** Before a call: even the mod may leave out the `awaited` handlers after it, unless another hook asks for them. */
export function waiveFollowUp(): void {
  wishes.add("waived");
}

/** Once an event is answered: the flags of the entries that have no work after its call, and its quiet hooks. */
export function takeForecast(): { needless: string[]; quietCall?: string[] } {
  const kinds: Background[] = wishes.has("waived") ? ["follow-up", "awaited"] : ["follow-up"];
  const forecast = {
    needless: kinds.filter((kind) => !wishes.has(kind)).map((kind) => `--${kind}`),
    quietCall,
  };
  wishes.clear();
  quietCall = undefined;
  return forecast;
}

/** Before a call: these hooks would only record a batch of this call. On Windows a process may not outlive its entry. */
export function markQuiet({ call }: CallEvent, hooks: string[], afterReply: AfterReply): void {
  if (process.platform === "win32") return;
  const words = (quietCall = [call.id, ...hooks]);
  void afterReply(() => inFolder((folder) => writeFileSync(join(folder, QUIET), `${words.join(" ")}\n`)));
}

/** What such an entry says does not reach the person. */
export function isInBackground(): boolean {
  return (process.env.HOOKPACK_BACKGROUND ?? "awaited") !== "awaited";
}

/** Whether the hooks run, and the person has heard of any fault in their options. If not, `after-records` starts them. */
export function markHealthy(isHealthy: boolean): void {
  inFolder((folder) =>
    isHealthy ? writeFileSync(join(folder, HEALTHY), "") : unlinkSync(join(folder, HEALTHY)),
  );
}

/**
 * Stops awaiting the calls that this event has ended. A call that the person refuses has no event of its
 * own, but an agent's next call means that any earlier one that writes is over. One that only reads may still
 * be running beside it, so its output is awaited until the next prompt.
 */
export function endCalls(
  event: Partial<CallEvent> & { name: string; calls?: { id: string }[] },
  isRefused: boolean,
): void {
  const { call, calls } = event;
  const hasEnded = (file: string): boolean => {
    if (file === QUIET) return event.name === "PostToolBatch";
    const [name = "", kind] = file.split(".");
    // The entry of the other kind may be yet to look for its file.
    if (kind !== (process.env.HOOKPACK_BACKGROUND?.replace("always", "follow-up") ?? kind)) return false;
    if (event.name === "UserPromptSubmit") return kind === "awaited" && name.startsWith(agentPrefix(event));
    if (calls) return calls.some((each) => name === fileName({ ...event, call: each }));
    if (!call || event.name !== "PreToolUse") return false;
    return name === fileName({ ...event, call })
      ? isRefused
      : kind !== "awaited" && name.startsWith(agentPrefix(event));
  };
  inFolder((folder) => {
    for (const name of readdirSync(folder))
      if (hasEnded(name) || ageOf(join(folder, name)) > AWAITED_MS) unlinkSync(join(folder, name));
  });
}

/** Events are handled in their order, so what a background entry is still recording comes first. */
export async function earlierRecords(patienceMs: number): Promise<void> {
  const { HOOKPACK_BACKGROUND, HOOKPACK_SHELL } = process.env;
  const atWork = inFolder((folder) => {
    const startOf = (name: string): number => modifiedAt(join(folder, name));
    // A background entry waits only for older ones, so no two wait for each other.
    const own = HOOKPACK_BACKGROUND ? startOf(`.${HOOKPACK_SHELL}`) : Infinity;
    return readdirSync(folder).flatMap((name) =>
      name.startsWith(".") && startOf(name) < own ? join(folder, name) : [],
    );
  });
  while (atWork?.some((file) => Math.abs(ageOf(file)) < patienceMs))
    await new Promise((resolve) => setTimeout(resolve, 2));
}
