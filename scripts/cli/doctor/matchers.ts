/** Matchers that match nothing. */
import { listedNames, matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { parseRule } from "../../../hooks/lib/project/permission-rule.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { fieldPath } from "../client/dead-entries.ts";
import type { Wired } from "../client/in-effect.ts";
import { EVENTS, MATCHED_FIELDS, slipFor, TOOL_EVENTS, TOOLS } from "../client/names.ts";
import { type Diagnosis, NEVER_RUNS, setting } from "./finding.ts";

/** Harmless beside a living tool, and common in settings written for older clients. */
const RETIRED = names("MultiEdit LS NotebookRead TodoRead BashOutput KillShell KillBash SlashCommand");
const IGNORES_MATCHER = names("UserPromptSubmit Stop PostToolBatch");
const MISNAMED: [RegExp, string][] = [
  [/^(file_?write(tool)?|write_?(file|tool)|create(_?file)?)$/i, "Write"],
  [/^(file_?edit(tool)?|edit_?(file|tool)|multiedit|update|str_replace\w*)$/i, "Edit"],
  [/^(file_?read(tool)?|read_?(file|tool)|view)$/i, "Read"],
  [/^(bashtool|shell|terminal|run_?(shell_)?command)$/i, "Bash"],
];

function meantName(name: string, known: string[]): string | undefined {
  if (name.startsWith("mcp__")) return name.slice(5).includes("__") ? name : `${name}__.*`;
  const misnamed = known === TOOLS ? MISNAMED.find(([pattern]) => pattern.test(name))?.[1] : undefined;
  return misnamed ?? slipFor(name, known);
}

function listDiagnosis({ path }: Wired, listed: string[], known: string[]): Diagnosis | undefined {
  const hasLiving = listed.some((name) => known.includes(name));
  const unknown = listed.filter((name) => !known.includes(name) && !(hasLiving && RETIRED.includes(name)));
  const wrong = unknown.filter((name) => (meantName(name, known) ?? name) !== name);
  if (wrong.length > 0) {
    const corrected = listed.map((name) => (wrong.includes(name) ? meantName(name, known) : name));
    const meant = [...new Set(corrected)].join("|");
    return {
      problem: `The matcher names ${wrong.map((name) => `"${name}"`).join(" and ")}, which matches nothing.`,
      consequence: hasLiving ? "The hook does not run for that part." : NEVER_RUNS,
      fix: `Use "${meant}". Names are exact and case-sensitive.`,
      mend: setting(fieldPath(path, "matcher"), meant),
    };
  }
  const novel = unknown.find((name) => !name.startsWith("mcp__"));
  if (!novel) return undefined;
  if (EVENTS.includes(novel)) {
    const problem = `The matcher names "${novel}", which is an event.`;
    return { problem, consequence: NEVER_RUNS, fix: `Move the hook to hooks.${novel}, with no matcher.` };
  }
  return {
    problem: `The matcher names "${novel}", which hookpack does not know.`,
    consequence: "Unless it is newer than hookpack, the hook does not run for it.",
    fix: `Check the name. Known ones include ${known === TOOLS ? "Bash, Read, Write and Edit" : known.join(", ")}.`,
    severity: known === TOOLS && !/^[A-Z][A-Za-z]+$/.test(novel) ? "fault" : "note",
  };
}

export function matcherDiagnosis(wired: Wired): Diagnosis | undefined {
  const { event, matcher } = wired;
  if (IGNORES_MATCHER.includes(event) && !matcherMatches(matcher, event)) {
    const [problem, fix] = [`${event} takes no matcher.`, "Remove the matcher, and filter in the hook."];
    return { problem, consequence: "The hook runs every time.", fix, severity: "note" };
  }
  const known = TOOL_EVENTS.includes(event) ? TOOLS : (MATCHED_FIELDS[event]?.values ?? []);
  if (!matcher || known.length === 0) return undefined;
  const listed = listedNames(matcher);
  if (listed) return listDiagnosis(wired, listed, known);
  if (/mcp|__/.test(matcher) || known.some((name) => matcherMatches(matcher, name))) return undefined;
  const rule = parseRule(matcher);
  const problem = `The matcher "${matcher}" matches nothing that hookpack knows.`;
  if (rule && TOOLS.includes(rule.tool)) {
    const fix = `A matcher sees only the name. Use "${rule.tool}", and put "if": "${matcher}" on the entry.`;
    return { problem, consequence: NEVER_RUNS, fix };
  }
  const mayBeNewer = /^\^?\(?[A-Z][\w|().*+$]*$/.test(matcher);
  const fix =
    "A matcher is a list of names or a regular expression over names. It never sees paths or commands.";
  return { problem, consequence: NEVER_RUNS, fix, severity: mayBeNewer ? "note" : "fault" };
}
