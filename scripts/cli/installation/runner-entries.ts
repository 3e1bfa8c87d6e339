/** hookpack's own entries: one for each event, which names the hooks to run. */
import {
  isBeforeCall,
  joinRegistrations,
  type Registration,
  withStandIns,
} from "../../../hooks/lib/runtime/handlers.ts";
import type { CatalogHook } from "../../catalog.ts";
import type { Entry, Wiring } from "../client/entries.ts";
import { type Duty, runnerCommand, type Scripts, throughGitShell } from "./entry-command.ts";

/** Time to start Node, and for the runner to report a hook that ran out of its own. */
const SPARE_SECONDS = 5;

/** The registrations that a hook gets in one place. */
type Registered = (hook: CatalogHook) => Registration[];

/** With `compat`, the entries do without PostToolBatch and `async`, which other clients lack. */
export function registered(compat: boolean): Registered {
  return ({ events }) =>
    compat
      ? withStandIns(events, "PostToolBatch").map((each) => ({ ...each, background: undefined }))
      : events;
}

/** `hooks` are in running order. */
export function wiringsFor(
  hooks: CatalogHook[],
  command: (duty: Duty) => string,
  registrationsOf: Registered,
): Wiring[] {
  const events = new Set(hooks.flatMap(registrationsOf).map(({ event }) => event));
  // Awaited handlers have an entry of their own, so that the others can stay in the background.
  const slots = [...events].flatMap((event) => [false, true].map((isAwaited) => ({ event, isAwaited })));
  return slots.flatMap(({ event, isAwaited }) => {
    const on = (hook: CatalogHook): Registration[] =>
      registrationsOf(hook).filter(
        (each) => each.event === event && (each.background === "awaited") === isAwaited,
      );
    if (hooks.flatMap(on).length === 0) return [];
    const { matcher, timeout, standsInFor, background } = joinRegistrations(hooks.flatMap(on));
    const names = hooks.filter((hook) => hook.observer || on(hook).length > 0).map(({ name }) => name);
    const guards = hooks
      .filter((hook) => isBeforeCall(event) && hook.guard && on(hook).length > 0)
      .map(({ name }) => name);
    const isGuarded = guards.length > 0;
    const entry: Entry = {
      type: "command",
      command: command({ event: standsInFor ?? event, hooks: names, guards, background }),
      timeout: timeout + SPARE_SECONDS,
      ...(background && background !== "awaited" && { async: true }),
      ...(isGuarded && { onFailure: "block" }),
    };
    // The client ignores a matcher on a batch.
    return { event, matcher: event === "PostToolBatch" ? undefined : matcher, entry };
  });
}

export function runnerWirings(scripts: Scripts, hooks: CatalogHook[], registrationsOf: Registered): Wiring[] {
  return wiringsFor(hooks, (duty) => runnerCommand(scripts, duty), registrationsOf);
}

/** On Windows, Copilot CLI hands `command` to PowerShell, unless the entry has this key of its own. */
export function withPowerShell(wiring: Wiring): Wiring {
  if (wiring.entry.type !== "command") return wiring;
  const entry = { ...wiring.entry, powershell: throughGitShell(wiring.entry.command) };
  return { ...wiring, entry };
}
