/** hookpack's own entries: one for each event, which names the hooks to run. */
import {
  isBeforeCall,
  isUnawaited,
  joinRegistrations,
  type Registration,
  withStandIns,
} from "../../../hooks/lib/runtime/handlers.ts";
import type { CatalogHook } from "../../catalog.ts";
import type { Entry, Wiring } from "../client/entries.ts";
import { type EntryTask, throughGitShell } from "./entry-command.ts";

/** Time to start Node, and for the runner to report a hook that ran out of its own. */
const SPARE_SECONDS = 5;

/** Other clients lack PostToolBatch and `async`. */
function compatible(hook: CatalogHook): CatalogHook {
  const events = withStandIns(hook.events, "PostToolBatch");
  return { ...hook, events: events.map((each) => ({ ...each, background: undefined })) };
}

/** `given` are in running order. With `compat`, the entries suit other clients too. */
export function wiringsFor(
  given: CatalogHook[],
  command: (task: EntryTask) => string,
  compat = false,
): Wiring[] {
  const hooks = compat ? given.map(compatible) : given;
  const events = new Set(hooks.flatMap((hook) => hook.events).map(({ event }) => event));
  // Awaited handlers have an entry of their own, so that the others can stay in the background.
  const slots = [...events].flatMap((event) => [false, true].map((isAwaited) => ({ event, isAwaited })));
  return slots.flatMap(({ event, isAwaited }) => {
    const on = (hook: CatalogHook): Registration[] =>
      hook.events.filter((each) => each.event === event && (each.background === "awaited") === isAwaited);
    const acting = hooks.filter((hook) => on(hook).length > 0);
    if (acting.length === 0) return [];
    const { matcher, timeout, standsInFor, background } = joinRegistrations(acting.flatMap(on));
    const names = hooks.filter((hook) => hook.observer || acting.includes(hook)).map(({ name }) => name);
    const guards = acting.filter(({ guard }) => guard && isBeforeCall(event)).map(({ name }) => name);
    const entry: Entry = {
      type: "command",
      command: command({ event: standsInFor ?? event, hooks: names, guards, background }),
      timeout: timeout + SPARE_SECONDS,
      ...(isUnawaited(background) && { async: true }),
      ...(guards.length > 0 && { onFailure: "block" }),
    };
    // The client ignores a matcher on a batch.
    return { event, matcher: event === "PostToolBatch" ? undefined : matcher, entry };
  });
}

/** On Windows, Copilot CLI hands `command` to PowerShell, unless the entry has this key of its own. */
export function withPowerShell(wiring: Wiring): Wiring {
  if (wiring.entry.type !== "command") return wiring;
  const entry = { ...wiring.entry, powershell: throughGitShell(wiring.entry.command) };
  return { ...wiring, entry };
}
