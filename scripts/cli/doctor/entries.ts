/** Entries that are well formed and still do not do what they say. Nothing here looks beyond the entry. */
import { flawsOf } from "../client/dead-entries.ts";
import type { Wired } from "../client/in-effect.ts";
import { type Draft, setValue } from "../json/splice.ts";
import { type Diagnosis, type Finding, findingAt, findingIn } from "./finding.ts";
import { matcherDiagnosis } from "./matchers.ts";
import { missingVariable, RECIPES } from "./recipes.ts";
import { lineAt } from "../json/document.ts";

type Check = (wired: Wired) => Diagnosis | false | undefined;

// Quoted text, escapes and assignments are matched only to be passed over.
const BARE_PATH_VARIABLE =
  /'[^']*'|"(?:\\.|[^"\\])*"|\\.|\w+=\$|(?<!")(\$(?:CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\b|\{CLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT)\}))/g;

const setField =
  ({ path }: Wired, field: string, value: unknown) =>
  (settings: Draft): Draft =>
    setValue(settings, [...path, field], value);

const CHECKS: Record<string, Check> = {
  timeout(wired) {
    const { timeout = 0 } = wired.entry;
    const seconds = Math.ceil(timeout / 1000);
    return (
      (timeout >= 10_000 || (timeout >= 1000 && timeout % 1000 === 0)) && {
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
        fix: `Use: ${quoted}`,
        mend: setField(wired, "command", quoted),
      }
    );
  },
  args({ entry }) {
    if (entry.type !== "command" || !entry.args) return undefined;
    const word = [entry.command, ...entry.args].find((each) =>
      /^(~|\$\w+|\$\{(?!CLAUDE_P)\w+\})\//.test(each),
    );
    return (
      word !== undefined && {
        problem: `With "args" there is no shell, so ${word} is not expanded.`,
        consequence: "The file is not found, and the call goes ahead.",
        fix: "Use ${CLAUDE_PROJECT_DIR} with its braces, or an absolute path.",
      }
    );
  },
  if: ({ event, entry }) =>
    event === "PreToolUse" &&
    /^Bash\(rm -/.test(entry.if ?? "") && {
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
  once: ({ source, entry }) =>
    entry.once === true &&
    source.kind !== "Skill" && {
      problem: '"once" counts only in a Skill.',
      consequence: "The hook runs every time.",
      fix: "Remove it, or keep a marker file in the hook.",
    },
};

/** What does not work in an entry's command or, given `script`, in the text of the script that it runs. */
export function recipeFindings(wired: Wired, script?: { file: string; text: string }): Finding[] {
  const { source, path, entry, event } = wired;
  if (entry.type !== "command") return [];
  const written =
    script?.text.replace(/^[ \t]*(#|\/\/|\/?\*).*/gm, "") ?? [entry.command, ...(entry.args ?? [])].join(" ");
  const text = written.replace(/\\+(?=["'])/g, "");
  const at = (offset: number, diagnosis: Diagnosis): Finding =>
    script
      ? findingIn(script.file, lineAt(text, offset), diagnosis)
      : findingAt(source, [...path, "command"], diagnosis);

  const findings = RECIPES.flatMap(({ sign, unless, events, inlineOnly, rewrite, ...diagnosis }) => {
    const offset = text.search(sign);
    if (offset < 0 || unless?.test(text) || events?.includes(event) === false || (script && inlineOnly))
      return [];
    // With onFailure, an invalid answer and exit code 1 do block.
    if (entry.onFailure === "block" && diagnosis.consequence.endsWith("goes ahead.")) return [];
    const rewritten = script ? entry.command : (rewrite?.(entry.command) ?? entry.command);
    return at(offset, {
      ...diagnosis,
      mend: rewritten === entry.command ? undefined : setField(wired, "command", rewritten),
    });
  });
  const variable = missingVariable(text, event, source.pluginRoot !== undefined);
  // A script may serve several hosts, or be given the variable by its command.
  const isServed =
    script &&
    variable &&
    (entry.command.includes(`${variable[1]}=`) || /tool_input|hook_event_name|stdin|\$\(cat\)/.test(text));
  if (!variable || isServed) return findings;
  const missing = at(variable.index, {
    problem: `The client does not set ${variable[1]} here.`,
    consequence: "It is empty, so the hook works on nothing.",
    fix: "A hook's input is JSON on standard input, for example: jq -r .tool_input.file_path",
  });
  return [...findings, missing];
}

export function entryFindings(wired: Wired): Finding[] {
  const { source, path } = wired;
  const pathOf = (field: string): typeof path => [...(field === "matcher" ? path.slice(0, -2) : path), field];
  const flaws = flawsOf(wired).map(({ field, fault }): [string, Diagnosis] => [
    field,
    {
      problem: `"${field}" ${fault}`,
      consequence: "The hook does not do what it says.",
      fix: `Correct "${field}".`,
    },
  ]);
  const checks = flaws.some(([field]) => field === "matcher")
    ? CHECKS
    : { matcher: matcherDiagnosis, ...CHECKS };
  const checked = Object.entries(checks).map(([field, check]) => [field, check(wired)] as const);
  return [
    ...[...flaws, ...checked].flatMap(([field, diagnosis]) =>
      diagnosis ? findingAt(source, pathOf(field), diagnosis) : [],
    ),
    ...recipeFindings(wired),
  ];
}
