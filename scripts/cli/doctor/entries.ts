/** Entries that are well formed and still do not do what they say. Nothing here looks beyond the entry. */
import { fieldPath, flawsOf, isPattern } from "../client/dead-entries.ts";
import type { Wired } from "../client/in-effect.ts";
import { TOOL_EVENTS } from "../client/names.ts";
import { isDash } from "../client/run-entry.ts";
import { runnerCall } from "../installation/entry-command.ts";
import type { JsonPath } from "../json/document.ts";
import { recipeFindings } from "./command-text.ts";
import { type Diagnosis, type Finding, findingAt, setting } from "./finding.ts";
import { matcherDiagnosis } from "./matchers.ts";

type Check = (wired: Wired) => Diagnosis | false | undefined;

const QUOTED = /'[^']*'|"(?:\\.|[^"\\])*"|\\./g;
const PATH_VARIABLE = "CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)";
// What the shell does not split is matched only to be passed over.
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
        mend: setting([...path, "timeout"], seconds),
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
        mend: setting([...path, "command"], quoted),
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
  async: ({ event, entry }) =>
    event === "PreToolUse" &&
    entry.type === "command" &&
    entry.async === true &&
    /exit 2|permissionDecision|"block/.test(entry.command) && {
      problem: "A hook that decides is marked async.",
      consequence: "The call does not wait for its answer.",
      fix: 'Remove "async".',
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
