/** Finds the settings entries that the mod runs in the client's place. */
import type { Json } from "./engine.ts";
import { type Install, SERVED_EVENTS } from "./contract.ts";

export interface Entry {
  event: string;
  matcher?: string;
  command: string;
  /** `<event> <hook>...` */
  args: string[];
  timeoutMs: number;
  failsClosed: boolean;
  inBackground: boolean;
}

interface Group {
  matcher?: string;
  hooks: Json[];
}

/** An entry with any other key does something that only the client can do for it. */
const KNOWN_KEYS = ["type", "command", "timeout", "onFailure", "async", "powershell"];
const LONGEST_SECONDS = 600;

function ownEntry(event: string, { matcher }: Group, entry: Json, start: string): Entry | undefined {
  const { command, timeout = LONGEST_SECONDS, onFailure } = entry;
  if (typeof command !== "string" || !Object.keys(entry).every((key) => KNOWN_KEYS.includes(key)))
    return undefined;
  const args = /^set -- ([\w -]+); /.exec(command)?.[1];
  if (!args || !command.startsWith(`set -- ${args}; ${start}; `)) return undefined;
  const timeoutMs = Math.min(Number(timeout), LONGEST_SECONDS) * 1000;
  return {
    event,
    matcher,
    command,
    args: args.split(" "),
    timeoutMs,
    failsClosed: onFailure === "block",
    inBackground: entry.async === true,
  };
}

/** Splits the `hooks` of a settings file into the entries that begin with `start`, and the rest. */
export function takeEntries(
  hooks: unknown,
  { start, hasBatches }: Pick<Install, "start" | "hasBatches">,
): { taken: Entry[]; left: Json } {
  const taken: Entry[] = [];
  const left = { ...(hooks as Record<string, Group[]> | undefined) };
  for (const event of SERVED_EVENTS) {
    if (!Array.isArray(left[event]) || (event === "PostToolBatch" && !hasBatches)) continue;
    left[event] = left[event].flatMap((group) => {
      const own = group.hooks.map((entry) => ownEntry(event, group, entry, start));
      taken.push(...own.filter((entry) => entry !== undefined));
      const others = group.hooks.filter((_, index) => !own[index]);
      return others.length > 0 ? [{ ...group, hooks: others }] : [];
    });
  }
  return { taken, left };
}
