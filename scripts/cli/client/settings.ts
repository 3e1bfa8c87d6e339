/** A settings file as the client reads it, and edits to its `hooks` key. */
import { isDeepStrictEqual } from "node:util";
import * as z from "zod/mini";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import {
  faultAt,
  type FileFault,
  type JsonDocument,
  type JsonPath,
  schemaFaults,
  valueAt,
} from "../json/document.ts";
import { appendItem, type Draft, removeValue } from "../json/splice.ts";
import { type Entry, groupOf, lenientGroup, type Wiring } from "./entries.ts";
import { EVENTS, PERMISSION_MODES, VOIDING_EVENTS } from "./names.ts";

export interface FoundWiring extends Wiring {
  path: JsonPath;
}

const DEEPEST_STRAY = 3;

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Every entry that is in the right place in settings or frontmatter. Its fields are not checked. */
export function findWirings({ hooks }: Record<string, unknown>): FoundWiring[] {
  return Object.entries(isRecord(hooks) ? hooks : {}).flatMap(([event, groups]) =>
    itemsOf(groups).flatMap((group, groupIndex) => {
      if (!isRecord(group)) return [];
      const matcher = group.matcher as string | undefined;
      return itemsOf(group.hooks).flatMap((entry, index) => {
        const path = ["hooks", event, groupIndex, "hooks", index];
        return isRecord(entry) ? { event, matcher, entry: entry as Entry, path } : [];
      });
    }),
  );
}

export function sameWiring(one: Wiring, other: Wiring): boolean {
  return one.event === other.event && isDeepStrictEqual(groupOf(one), groupOf(other));
}

const IDENTIFYING = ["type", "if", "command", "args", "url", "server", "tool", "input", "prompt"];

/** What an entry does and when. It stays the same when a time-out is tuned or the client rewrites the file. */
export function identityOf({ event, matcher = "", entry }: Wiring): string {
  return JSON.stringify([event, matcher, ...IDENTIFYING.map((key) => Reflect.get(entry, key) as unknown)]);
}

/** Makes `wanted` the only entries that `isOurs` accepts. Those that are already right are not touched. */
export function rewire(settings: Draft, wanted: Wiring[], isOurs: (wiring: Wiring) => boolean): Draft {
  const present = findWirings(settings.value).filter(isOurs);
  const matches = wanted.map((wiring) => present.find((found) => sameWiring(found, wiring)));
  let draft = settings;
  for (const wiring of wanted.filter((_, index) => !matches[index]))
    draft = appendItem(draft, ["hooks", wiring.event], groupOf(wiring));
  // Last first, so that no removal moves another's place. A group goes with its last entry.
  for (const { path } of present.filter((found) => !matches.includes(found)).reverse()) {
    const isAlone = itemsOf(valueAt(draft, path.slice(0, -1))).length === 1;
    draft = removeValue(draft, isAlone ? path.slice(0, -2) : path);
  }
  return draft;
}

/** The paths of events that hold something, but do not stand directly under `hooks`. */
export function strayEvents(parent: Record<string, unknown>, above: string[] = []): string[][] {
  return Object.entries(parent).flatMap(([key, value]) => {
    const path = [...above, key];
    if (!EVENTS.includes(key))
      return isRecord(value) && path.length < DEEPEST_STRAY ? strayEvents(value, path) : [];
    const holdsSomething = itemsOf(value).length > 0 || isRecord(value);
    return holdsSomething && above.join() !== "hooks" ? [path] : [];
  });
}

/** Whether `hooks` holds groups where it should hold events. */
export function lacksEvents({ hooks }: Record<string, unknown>): boolean {
  return itemsOf(isRecord(hooks) ? hooks.hooks : hooks).some(isRecord);
}

const [flag, text, list, section] = [z.boolean(), z.string(), z.array(z.unknown()), z.object({})];

/** Settings whose wrong type was seen to make the client ignore the whole file. */
const otherSettings = z.partial(
  z.object({
    alwaysThinkingEnabled: flag,
    apiKeyHelper: text,
    attribution: z.union([section, flag], "must be an object"),
    cleanupPeriodDays: z.number(),
    disableAllHooks: flag,
    enableAllProjectMcpServers: flag,
    enabledPlugins: section,
    env: section,
    includeCoAuthoredBy: flag,
    model: text,
    outputStyle: text,
    permissions: z.partial(
      z.object({ allow: list, ask: list, deny: list, defaultMode: z.enum(PERMISSION_MODES) }),
    ),
    sandbox: section,
    statusLine: section,
  }),
);

/**
 * The faults for which the client ignores the whole file. Under `hooks`, those are the ones that could disable a
 * guard.
 */
export function voidingFaults(settings: JsonDocument): FileFault[] {
  const groups = z.nullish(z.array(lenientGroup));
  const strays = strayEvents(settings.value).filter((path) => VOIDING_EVENTS.includes(path.at(-1)!));
  return [
    ...schemaFaults(settings, otherSettings),
    ...(lacksEvents(settings.value) ? [faultAt(settings, ["hooks"], "must be a map of events.")] : []),
    ...strays.map((path) => faultAt(settings, path, 'must stand directly under "hooks".')),
    ...VOIDING_EVENTS.flatMap((event) => schemaFaults(settings, groups, ["hooks", event])),
  ];
}
