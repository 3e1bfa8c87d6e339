/** Entries that are well formed, and still would not do what they say. */
import { TOOL_EVENTS } from "./events.ts";
import type { Wiring } from "./entries.ts";

export interface Flaw {
  /** A field of the entry, or the group's `matcher`. */
  field: string;
  fault: string;
}

function isPattern(text: string): boolean {
  try {
    return text === "*" || Boolean(new RegExp(text));
  } catch {
    return false;
  }
}

function ruleFault(event: string, rule: string): string | undefined {
  if (!TOOL_EVENTS.includes(event)) return `never matches on ${event}, so the entry would never run.`;
  const hasAlternatives = /^\w+(\(.*\))?\s*\|\s*\w+(\(.*\))?$|^(Edit|Write|Read)\(.*\{.*,.*\}/.test(rule);
  return hasAlternatives ? "takes one rule, with no | or {a,b}. Use an entry for each." : undefined;
}

function unlistedVariable(headers: Record<string, string> = {}, allowed: string[] = []): string | undefined {
  const used = Object.values(headers).flatMap((value) => [...value.matchAll(/\$\{?([A-Z_][A-Z\d_]*)/g)]);
  return used.map(([, name]) => name!).find((name) => !allowed.includes(name));
}

export function flawsOf({ event, matcher, entry }: Wiring): Flaw[] {
  const variable = entry.type === "http" && unlistedVariable(entry.headers, entry.allowedEnvVars);
  const faults = {
    matcher: matcher && !isPattern(matcher) && "is not a valid regular expression, so it matches nothing.",
    if: entry.if && ruleFault(event, entry.if),
    type:
      event === "SessionStart" &&
      ["http", "prompt", "agent"].includes(entry.type) &&
      `is ${entry.type}, which the client does not run on SessionStart.`,
    headers: variable && `uses $${variable}, which is empty unless allowedEnvVars lists it.`,
    prompt:
      "prompt" in entry &&
      entry.prompt.includes("${tool_") &&
      "holds ${tool_...}, which is sent as it stands. Use $ARGUMENTS.",
  };
  return Object.entries(faults).flatMap(([field, fault]) => (fault ? { field, fault } : []));
}
