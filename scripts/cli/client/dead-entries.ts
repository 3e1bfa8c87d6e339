/** Entries that are well formed, and still would not do what they say. */
import { matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { parseRule } from "../../../hooks/lib/project/permission-rule.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import type { JsonPath } from "../json/document.ts";
import type { Wiring } from "./entries.ts";
import { correctSpelling, TOOL_EVENTS, TOOLS } from "./names.ts";

export function isPattern(text: string): boolean {
  return text === "*" || Boolean(ignoringErrors(() => new RegExp(text)));
}

function ruleFault(event: string, matcher: string | undefined, rule: string): string | undefined {
  if (!TOOL_EVENTS.includes(event)) return `never matches on ${event}, so the entry would never run.`;
  const hasAlternatives = /^\w+(\(.*\))?\s*\|\s*\w+(\(.*\))?$|^(Edit|Write|Read)\(.*\{.*,.*\}/.test(rule);
  if (hasAlternatives) return "takes one rule, with no | or {a,b}. Use an entry for each.";
  if (/^\w+\([^()]*\)[\s,;|&]*(or |and )?\w+\(.*\)$/i.test(rule))
    return "takes one rule, and a list of them never holds. Use an entry for each.";
  const { tool } = parseRule(rule.replace(/^(mcp__[\w-]*)\*$/, "$1")) ?? {};
  if (!tool) return "is not a permission rule, such as Bash(git push *), so it never holds.";
  const meant = correctSpelling(tool, TOOLS) ?? tool;
  if (meant !== tool) return `names ${tool}, which is no tool. Use ${meant}.`;
  const isExcluded = TOOLS.includes(tool) && isPattern(matcher ?? "") && !matcherMatches(matcher, tool);
  return isExcluded ? `is about ${tool}, which the matcher leaves out, so the entry never runs.` : undefined;
}

function unlistedVariable(headers: Record<string, string> = {}, allowed: string[] = []): string | undefined {
  const used = Object.values(headers).flatMap((value) => [...value.matchAll(/\$\{?([A-Z_][A-Z\d_]*)/g)]);
  return used.map(([, name]) => name!).find((name) => !allowed.includes(name));
}

/** Each `field` is one of the entry's, or the group's `matcher`. */
export function flawsOf({ event, matcher, entry }: Wiring): { field: string; fault: string }[] {
  const variable = entry.type === "http" && unlistedVariable(entry.headers, entry.allowedEnvVars);
  const faults = {
    matcher: matcher && !isPattern(matcher) && "is not a valid regular expression, so it matches nothing.",
    if: entry.if && ruleFault(event, matcher, entry.if),
    type:
      event === "SessionStart" &&
      ["http", "prompt", "agent"].includes(entry.type) &&
      `is ${entry.type}, which the client does not run on SessionStart.`,
    command: entry.type === "command" && !entry.command.trim() && "must not be empty.",
    url: entry.type === "http" && !/^https?:/i.test(entry.url) && "must start with http:// or https://.",
    headers: variable && `uses $${variable}, which is empty unless allowedEnvVars lists it.`,
    prompt:
      (entry.type === "prompt" || entry.type === "agent") &&
      entry.prompt.includes("${tool_") &&
      "holds ${tool_...}, which is sent as it stands. Use $ARGUMENTS.",
  };
  return Object.entries(faults).flatMap(([field, fault]) => (fault ? { field, fault } : []));
}

/** Where a field stands, given the path of its entry. */
export function fieldPath(entryPath: JsonPath, field: string): JsonPath {
  return [...(field === "matcher" ? entryPath.slice(0, -2) : entryPath), field];
}
