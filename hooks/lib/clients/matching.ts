/** The client's matchers: a list of exact names such as `Write|Edit`, `*` for everything, or else a regular expression. */
import { basename } from "node:path";
import type { EventName, HookEvent } from "../api/events.ts";

const ALIASES: Record<string, string> = { Agent: "Task", Task: "Agent", Monitor: "Bash" };
const UNION = /^\^\(\?:([\w|-]+)\)\$\|(.*\W.*)$/;

/** The names in a matcher that is a plain list. Anything else is a regular expression. */
export function listedNames(matcher: string): string[] | undefined {
  return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|, ]+/).filter(Boolean) : undefined;
}

export function matcherMatches(matcher: string | undefined, name: string): boolean {
  if (!matcher || matcher === "*") return true;
  const candidates = [name, ALIASES[name] ?? name];
  try {
    return candidates.some((each) => listedNames(matcher)?.includes(each) ?? new RegExp(matcher).test(each));
  } catch {
    return false;
  }
}

/** The names in a matcher, one by one, and its regular expression. It may be a union that was made here. */
export function matcherParts(matcher: string): string[] {
  return (UNION.exec(matcher)?.slice(1) ?? [matcher]).flatMap((part) => listedNames(part) ?? part);
}

/** One matcher for all that any of these matches. Undefined matches everything. */
export function unionOfMatchers(matchers: (string | undefined)[]): string | undefined {
  if (matchers.some((matcher) => !matcher || matcher === "*")) return undefined;
  const parts = [...new Set((matchers as string[]).flatMap(matcherParts))];
  const names = parts.filter(listedNames).join("|");
  const patterns = parts.filter((part) => !listedNames(part));
  return patterns.length === 0 ? names : [...(names ? [`^(?:${names})$`] : []), ...patterns].join("|");
}

const MATCHED_FIELDS: { [Name in EventName]?: keyof HookEvent<Name> } = {
  SessionStart: "source",
  ConfigChange: "source",
  SessionEnd: "reason",
  InstructionsLoaded: "reason",
  Setup: "trigger",
  PreCompact: "trigger",
  PostCompact: "trigger",
  Elicitation: "server",
  ElicitationResult: "server",
  Notification: "type",
  StopFailure: "error",
  UserPromptExpansion: "command",
};

/** What a matcher is compared with, for an event that is not about tool calls. Undefined where there is nothing. */
export function matchedValue(event: HookEvent): string | undefined {
  if (event.name === "FileChanged") return basename(event.path);
  if (event.name === "SubagentStart" || event.name === "SubagentStop") return event.subagent?.type;
  const field = MATCHED_FIELDS[event.name];
  return field && (Reflect.get(event, field) as string);
}
