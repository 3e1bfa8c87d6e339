/** Entries that are well formed and still do not do what they say. Nothing here looks beyond the entry. */
import { listedNames, matcherMatches } from "../../../hooks/lib/clients/matching.ts";
import { parseRule } from "../../../hooks/lib/project/permission-rule.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { fieldPath, flawsOf, isPattern } from "../client/dead-entries.ts";
import {
  EVENTS,
  MATCHED_FIELDS,
  correctSpelling,
  TOOL_EVENTS,
  TOOLS,
  UNMATCHED_EVENTS,
} from "../client/names.ts";
import { isDash } from "../client/run-entry.ts";
import type { Wired } from "../client/sources.ts";
import { runnerCall } from "../installation/entry-command.ts";
import type { JsonPath } from "../json/document.ts";
import { recipeFindings } from "./command-text.ts";
import { type Diagnosis, type Finding, findingAt, NEVER_RUNS, mendBySetting } from "./finding.ts";

type Check = (wired: Wired) => Diagnosis | false | undefined;

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./g;
const PATH_VARIABLE = "CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)";
// Quoted text, assignments and `case $VAR` are safe from word splitting. They are matched so as to be skipped.
const BARE_PATH_VARIABLE = new RegExp(
  String.raw`${QUOTED.source}|(?:\w+=|\bcase )\$|(?<!")(\$${PATH_VARIABLE}\b|\$\{${PATH_VARIABLE}(?::-[^"'{}]*)?\})`,
  "g",
);
const BASH_ONLY = /(?<=^|\s)\[\[ |<<<|(?<=^|[;&|] *)source /;

const CHECKS: Record<string, Check> = {
  timeout({ path, entry: { timeout = 0 } }) {
    const seconds = Math.ceil(timeout / 1000);
    return (
      (timeout === 1000 || (timeout >= 2000 && timeout % 500 === 0)) && {
        problem: `The time-out of ${timeout} looks like milliseconds, but it counts seconds.`,
        consequence: `A hook that hangs holds the agent for ${Math.round(timeout / 60)} minutes.`,
        fix: `Use ${seconds}.`,
        mend: mendBySetting([...path, "timeout"], seconds),
      }
    );
  },
  command({ path, entry }) {
    if (entry.type !== "command" || entry.args || entry.shell === "powershell") return undefined;
    const quoted = entry.command.replace(BARE_PATH_VARIABLE, (text, variable?: string) =>
      variable ? `"${variable}"` : text,
    );
    return (
      quoted !== entry.command && {
        problem: "A path variable is not in double quotes.",
        consequence: "In a folder whose path has a space, the hook fails and the call goes ahead.",
        fix: "Put it in double quotes, or run: hookpack doctor --fix",
        severity: "note",
        mend: mendBySetting([...path, "command"], quoted),
      }
    );
  },
  shell({ entry }) {
    if (entry.type !== "command" || entry.args || entry.shell) return undefined;
    const [syntax] = BASH_ONLY.exec(entry.command.replace(QUOTED, "''")) ?? [];
    if (!syntax || !isDash()) return undefined;
    return {
      problem: `${syntax.trim()} needs Bash, but the client runs the command with /bin/sh, which is dash here.`,
      consequence: "That part of the command fails.",
      fix: "Use plain sh syntax, or move the command into a script that starts with #!/bin/bash.",
    };
  },
  matcher: ({ entry }) =>
    "matcher" in entry && {
      problem: '"matcher" stands inside the entry.',
      consequence: "It is ignored, so it narrows nothing.",
      fix: 'Move it up into the group, beside "hooks".',
    },
  if: ({ event, entry }) =>
    event === "PreToolUse" &&
    entry.if?.startsWith("Bash(rm -") && {
      problem: `${entry.if} matches one spelling only.`,
      consequence: "rm -fr, rm -r -f and /bin/rm go past the hook.",
      fix: "Drop the condition and parse each command in the hook, or install shell-guard.",
    },
  once({ source, event, matcher = "", entry }) {
    const consequence = "The hook runs every time.";
    if (!entry.once || runnerCall(entry)) return undefined;
    if (source.kind !== "Skill") {
      const fix = "Remove it, or keep a marker file in the hook.";
      return { problem: '"once" counts only in a Skill.', consequence, fix };
    }
    if (!TOOL_EVENTS.includes(event) || /^[\w-]+$/.test(matcher)) return undefined;
    const problem = '"once" counts only where the matcher is the name of one tool.';
    return { problem, consequence, fix: "Use a group for each tool." };
  },
};

/** Tools that older clients had. Naming one is harmless if the matcher also names a current tool. */
const RETIRED = names("MultiEdit LS NotebookRead TodoRead BashOutput KillShell KillBash SlashCommand");
const MISNAMED: [RegExp, string][] = [
  [/^(file_?write(tool)?|write_?(file|tool)|create(_?file)?)$/i, "Write"],
  [/^(file_?edit(tool)?|edit_?(file|tool)|multiedit|update|str_replace\w*)$/i, "Edit"],
  [/^(file_?read(tool)?|read_?(file|tool)|view)$/i, "Read"],
  [/^(bashtool|shell|terminal|run_?(shell_)?command)$/i, "Bash"],
];

function meantName(name: string, known: string[]): string | undefined {
  if (name.startsWith("mcp__")) return name.slice(5).includes("__") ? name : `${name}__.*`;
  const misnamed = known === TOOLS ? MISNAMED.find(([pattern]) => pattern.test(name))?.[1] : undefined;
  return misnamed ?? correctSpelling(name, known);
}

function listDiagnosis({ path }: Wired, listed: string[], known: string[]): Diagnosis | undefined {
  const hasCurrent = listed.some((name) => known.includes(name));
  // Another client's name for a tool costs nothing where this client's name is listed too.
  const isSpare = (name: string): boolean =>
    (hasCurrent && RETIRED.includes(name)) ||
    listed.some((other) => other !== name && other === meantName(name, known));
  const unknown = listed.filter((name) => !known.includes(name) && !isSpare(name));
  const wrong = unknown.filter((name) => (meantName(name, known) ?? name) !== name);
  if (wrong.length > 0) {
    const corrected = listed.map((name) => (wrong.includes(name) ? meantName(name, known) : name));
    const meant = [...new Set(corrected)].join("|");
    return {
      problem: `The matcher names ${wrong.map((name) => `"${name}"`).join(" and ")}, which matches nothing.`,
      consequence: hasCurrent ? "The hook does not run for that part." : NEVER_RUNS,
      fix: `Use "${meant}". Names are exact and case-sensitive.`,
      mend: mendBySetting(fieldPath(path, "matcher"), meant),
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

/** For a matcher that matches nothing, or that the client ignores. */
function matcherDiagnosis(wired: Wired): Diagnosis | undefined {
  const { event, matcher } = wired;
  if (UNMATCHED_EVENTS.includes(event) && !matcherMatches(matcher, event)) {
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

export function entryFindings(wired: Wired): Finding[] {
  const { source, path, matcher = "" } = wired;
  const at = (place: JsonPath, diagnosis: ReturnType<Check>): Finding[] =>
    diagnosis ? [findingAt(source, place, diagnosis)] : [];
  const consequence = "The hook does not do what it says.";
  return [
    ...flawsOf(wired).flatMap(({ field, fault }) =>
      at(fieldPath(path, field), { problem: `"${field}" ${fault}`, consequence, fix: `Correct "${field}".` }),
    ),
    ...at(fieldPath(path, "matcher"), isPattern(matcher) && matcherDiagnosis(wired)),
    ...Object.entries(CHECKS).flatMap(([field, check]) =>
      at([...path, field === "shell" ? "command" : field], check(wired)),
    ),
    ...recipeFindings(wired),
  ];
}
