/** hookpack's own entries: one for each event, which names the hooks to run. */
import type { EventName } from "../../../hooks/lib/api/events.ts";
import { guardsEvent } from "../../../hooks/lib/runtime/attempt.ts";
import type { CatalogHook, Registration } from "../../catalog.ts";
import type { Entry, Wiring } from "../client/entries.ts";
import { HONOURS_ASK, knowsEvent } from "../client/events.ts";
import { isOlder } from "../client/version.ts";
import { type Duty, runnerCommand, type Scripts } from "./entry-command.ts";

/** Time to start Node, and for the runner to report a hook that ran out of its own. */
const SPARE_SECONDS = 5;
const BATCH_STAND_INS: EventName[] = ["PostToolUse", "PostToolUseFailure"];

/** What a hook registers for, given the oldest client that has to understand it. */
export function registrationsOf({ events }: CatalogHook, oldClient?: string): Registration[] {
  const usual = events.filter(({ manual }) => !manual);
  if (!oldClient) return usual;
  const known = ({ event }: Registration): boolean => knowsEvent(oldClient, event);
  const needsStandIns = usual.some((each) => each.event === "PostToolBatch" && !known(each));
  const standIns = events.filter(
    ({ event, manual }) => needsStandIns && manual && BATCH_STAND_INS.includes(event),
  );
  return [...usual, ...standIns].filter(known);
}

function unionOfMatchers(registrations: Registration[]): string | undefined {
  if (registrations.some(({ matcher }) => !matcher)) return undefined;
  return [...new Set(registrations.flatMap(({ matcher }) => matcher!.split("|")))].join("|");
}

export interface Audience {
  /** The oldest client that has to understand the entries. */
  oldClient?: string;
  /** Takes the place of a hook's usual registrations. */
  registered?: (hook: CatalogHook) => Registration[];
}

/** `hooks` are in running order. */
export function wiringsFor(
  hooks: CatalogHook[],
  command: (duty: Duty) => string,
  { oldClient, registered = (hook) => registrationsOf(hook, oldClient) }: Audience,
): Wiring[] {
  const warning = oldClient && isOlder(oldClient, HONOURS_ASK) ? "export HOOKPACK_OLD_CLIENT=1; " : "";
  const events = new Set(hooks.flatMap(registered).map(({ event }) => event));
  return [...events].map((event) => {
    const on = (hook: CatalogHook): Registration[] => registered(hook).filter((each) => each.event === event);
    const registrations = hooks.flatMap(on);
    const names = hooks.filter((hook) => hook.observer || on(hook).length > 0).map(({ name }) => name);
    const guards = hooks
      .filter((hook) => guardsEvent(event) && hook.guard && on(hook).length > 0)
      .map(({ name }) => name);
    const isGuarded = guards.length > 0;
    const entry: Entry = {
      type: "command",
      command: (isGuarded ? warning : "") + command({ event, hooks: names, guards }),
      timeout: registrations.reduce((sum, { timeout }) => sum + timeout, SPARE_SECONDS),
      ...(isGuarded && { onFailure: "block" }),
    };
    return { event, matcher: unionOfMatchers(registrations), entry };
  });
}

export function runnerWirings(scripts: Scripts, hooks: CatalogHook[], audience: Audience = {}): Wiring[] {
  return wiringsFor(hooks, (duty) => runnerCommand(scripts, duty), audience);
}
