/** hookpack's own entries: one for each event, `node "<folder>/run.cjs" <event> <hook>...`. */
import type { EventName } from "../../../hooks/lib/events.ts";
import { toPosix } from "../../../hooks/lib/paths.ts";
import { guardsEvent } from "../../../hooks/lib/runtime/attempt.ts";
import type { CatalogHook, Registration } from "../../catalog.ts";
import type { Entry, Wiring } from "../client/entries.ts";
import { HONOURS_ASK, knowsEvent } from "../client/events.ts";
import { isOlder } from "../client/version.ts";

/** Time to start Node, and for the runner to report a hook that ran out of its own. */
const SPARE_SECONDS = 5;
const BATCH_STAND_INS: EventName[] = ["PostToolUse", "PostToolUseFailure"];
const RUNNER_COMMAND =
  /^(?:root=.*; done; |HOOKPACK_OLD_CLIENT=1 )?node ("(?:.*[/.])?hookpack(?:\.local)?\/run\.cjs") (\w+)((?: [\w-]+)+)$/s;

export interface RunnerCall {
  /** As a word for the shell. */
  runner: string;
  event: string;
  hooks: string[];
}

/** A path as one word for the shell: absolute, or below the folder that a variable names. */
export function quotedPath(path: string, variable?: string): string {
  return `"${variable ? `$${variable}/` : ""}${toPosix(path).replace(/["$`\\]/g, "\\$&")}"`;
}

/** Shell text that sets `$root` to the nearest folder, from where the client started, that holds `path`. */
export function searchUpFor(path: string): string {
  const isDone = `[ -e ${quotedPath(path, "root")} ] || [ "$root" = "\${root%/*}" ]`;
  return `root="$CLAUDE_PROJECT_DIR"; until ${isDone}; do root="\${root%/*}"; done; `;
}

/** The client erases unknown keys, so the command is all that marks an entry as hookpack's. */
export function runnerCall(entry: Entry): RunnerCall | undefined {
  const [, runner, event, hooks] = (entry.type === "command" && RUNNER_COMMAND.exec(entry.command)) || [];
  return runner && event && hooks ? { runner, event, hooks: hooks.trim().split(" ") } : undefined;
}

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

/** `hooks` are in running order. `command` gives the command for an event and the names on it. */
export function wiringsFor(
  hooks: CatalogHook[],
  command: (event: string, names: string[]) => string,
  { oldClient, registered = (hook) => registrationsOf(hook, oldClient) }: Audience,
): Wiring[] {
  const warning = oldClient && isOlder(oldClient, HONOURS_ASK) ? "HOOKPACK_OLD_CLIENT=1 " : "";
  const events = new Set(hooks.flatMap(registered).map(({ event }) => event));
  return [...events].map((event) => {
    const on = (hook: CatalogHook): Registration[] => registered(hook).filter((each) => each.event === event);
    const registrations = hooks.flatMap(on);
    const names = hooks.filter((hook) => hook.observer || on(hook).length > 0).map(({ name }) => name);
    const isGuarded = guardsEvent(event) && hooks.some((hook) => hook.guard && on(hook).length > 0);
    const entry: Entry = {
      type: "command",
      command: (isGuarded ? warning : "") + command(event, names),
      timeout: registrations.reduce((sum, { timeout }) => sum + timeout, SPARE_SECONDS),
      ...(isGuarded && { onFailure: "block" }),
    };
    return { event, matcher: unionOfMatchers(registrations), entry };
  });
}

/** `start` is the command up to the runner's arguments. */
export function runnerWirings(start: string, hooks: CatalogHook[], audience: Audience = {}): Wiring[] {
  return wiringsFor(hooks, (event, names) => `${start} ${event} ${names.join(" ")}`, audience);
}
