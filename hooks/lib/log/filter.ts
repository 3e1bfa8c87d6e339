/** The flags that `log` and `stats` share. */
import { UsageError } from "../system/errors.ts";
import type { CommandContext, Flag } from "../api/hook.ts";
import { suggestion, wrap } from "../system/text.ts";
import { type StoredEntry, TYPES } from "./store.ts";
import { openLog } from "./reader.ts";

const WHEN = "an age (30m, 2h, 7d), a date (2027-01-31), today or yesterday";

export const FILTER_FLAGS: Record<string, Flag> = {
  since: { summary: `Only what is newer than ${WHEN}.`, value: "when" },
  session: { summary: "Only one session: the start of its id, or `last`.", value: "id" },
  hook: { summary: "Only what this hook decided.", value: "name" },
};

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

export const nothingIn = (project: string): string => wrap(`No matching activity is logged for ${project}.`);

/** In milliseconds, or NaN for a text that is no time. */
function timeOf(when: string): number {
  const [, count, unit] = /^(\d{1,5})([smhdw])$/.exec(when) ?? [];
  if (unit) return Date.now() - Number(count) * UNIT_SECONDS[unit]! * 1000;
  const daysAgo = ["today", "yesterday"].indexOf(when.toLowerCase());
  if (daysAgo >= 0) return new Date().setHours(-24 * daysAgo, 0, 0, 0);
  // Without a time of day, JavaScript would take the date as UTC.
  return /^\d{4}-\d\d-\d\d/.test(when) ? Date.parse(when.length === 10 ? `${when}T00:00` : when) : NaN;
}

function parseSince(when: string): string {
  // For an invalid date, `toJSON` gives null.
  const time = new Date(timeOf(when)).toJSON();
  if (time) return time;
  throw new UsageError(`--since takes ${WHEN}, not "${when}".`);
}

function parseTypes(list: string): string[] {
  const types = list.split(",").map((type) => type.trim());
  const unknown = types.find((type) => !(TYPES as readonly string[]).includes(type));
  if (unknown === undefined) return types;
  throw new UsageError(
    `"${unknown}" is not a type.${suggestion(unknown, TYPES) || ` Use ${TYPES.join(", ")}.`}`,
  );
}

function lastSession(project: string): string | undefined {
  for (const entries of openLog(project).backwards()) if (entries.length > 0) return entries.at(-1)!.session;
  return undefined;
}

/** Only a warning, since the name may be right and the hook may not have run yet. */
function warnIfUnknown(hook: string, project: string): void {
  const logged = new Set<string>();
  for (const entries of openLog(project).backwards()) {
    for (const entry of entries) if (entry.hook) logged.add(entry.hook);
    if (logged.has(hook)) return;
  }
  const names = [...logged].sort();
  const hint = suggestion(hook, names) || ` It has ${names.join(", ")}.`;
  if (names.length > 0) process.stderr.write(`The log has no hook "${hook}".${hint}\n`);
}

export function entryFilter({ flags, project }: CommandContext<unknown>): (entry: StoredEntry) => boolean {
  const { since, session, hook, type, grep } = flags as Record<string, string | undefined>;
  const oldest = since === undefined ? "" : parseSince(since);
  const types = type === undefined ? undefined : parseTypes(type);
  const sessionStart = (session === "last" ? lastSession(project) : session) ?? "";
  const text = grep?.toLowerCase();
  if (hook) warnIfUnknown(hook, project);
  return (entry) =>
    entry.time >= oldest &&
    entry.session.startsWith(sessionStart) &&
    (!types || types.includes(entry.type)) &&
    (!hook || entry.hook === hook) &&
    (!text || Object.values(entry).join(" ").toLowerCase().includes(text));
}
