/** Entries that are well formed and still do not do what they say. Nothing here looks beyond the entry. */
import { flawsOf } from "../client/dead-entries.ts";
import { TOOL_EVENTS } from "../client/events.ts";
import type { Wired } from "../client/in-effect.ts";
import { isDash } from "../client/run-entry.ts";
import { type Diagnosis, type Finding, findingAt, setField } from "./finding.ts";
import { matcherDiagnosis } from "./matchers.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { recipeFindings } from "./command-text.ts";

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
  timeout(wired) {
    const { timeout = 0 } = wired.entry;
    const seconds = Math.ceil(timeout / 1000);
    return (
      (timeout === 1000 || (timeout >= 2000 && timeout % 500 === 0)) && {
        problem: `The time-out of ${timeout} looks like milliseconds, but it counts seconds.`,
        consequence: `A hook that hangs holds the agent for ${Math.round(timeout / 60)} minutes.`,
        fix: `Use ${seconds}.`,
        mend: setField(wired, "timeout", seconds),
      }
    );
  },
  command(wired) {
    const { entry } = wired;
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
        mend: setField(wired, "command", quoted),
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
    if (source.kind !== "Skill")
      return {
        problem: '"once" counts only in a Skill.',
        consequence,
        fix: "Remove it, or keep a marker file in the hook.",
      };
    return (
      TOOL_EVENTS.includes(event) &&
      !/^[\w-]+$/.test(matcher) && {
        problem: '"once" counts only where the matcher is the name of one tool.',
        consequence,
        fix: "Use a group for each tool.",
      }
    );
  },
};

export function entryFindings(wired: Wired): Finding[] {
  const { source, path } = wired;
  const at = (field: string, diagnosis: ReturnType<Check>, parent = path): Finding[] =>
    diagnosis ? [findingAt(source, [...parent, field], diagnosis)] : [];
  const group = path.slice(0, -2);
  const flaws = flawsOf(wired);
  const isMatcherValid = flaws.every(({ field }) => field !== "matcher");
  return [
    ...flaws.flatMap(({ field, fault }) => {
      const problem = `"${field}" ${fault}`;
      const diagnosis = {
        problem,
        consequence: "The hook does not do what it says.",
        fix: `Correct "${field}".`,
      };
      return at(field, diagnosis, field === "matcher" ? group : path);
    }),
    ...at("matcher", isMatcherValid && matcherDiagnosis(wired), group),
    ...Object.entries(CHECKS).flatMap(([field, check]) =>
      at(field === "shell" ? "command" : field, check(wired)),
    ),
    ...recipeFindings(wired),
  ];
}
