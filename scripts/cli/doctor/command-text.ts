/** What shows in the text of an entry's command, or of the script that it runs. */
import { ENV_FILE_EVENTS } from "../client/events.ts";
import type { Wired } from "../client/in-effect.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { lineAt } from "../json/document.ts";
import { type Diagnosis, type Finding, findingAt, findingIn, setField } from "./finding.ts";
import { READ_INPUT, RECIPES } from "./recipes.ts";

interface Text {
  wired: Wired;
  command: string;
  /** Without comments, or backslashes before quotes. Lines keep their numbers. */
  text: string;
  isScript: boolean;
}

type Spotted = Diagnosis & { offset: number };

const COMMENT = /^[ \t]*(?:"""[^]*?"""|(?:#|\/\/|\/\*|\*(?= |\/|\r?$)).*)/gm;
const INCLUDES_OWN_CODE = /\b(import|require|from)\b.*["'\s]\.{1,2}[/\w]|^[ \t]*(source|\.) |sys\.path/m;
const READ_VARIABLE = /(?:\$\{?|\$env:|process\.env\.|(?:environ|getenv)[\w.]*[[(]["'])([A-Z][A-Z_]+)/g;
const IMAGINED =
  /^((CLAUDE_)?(TOOL_(INPUT|OUTPUT|NAME|ARGS|RESULT|RESPONSE|USE)\w*|FILE(_PATHS?)?|USER_PROMPT|HOOK_INPUT)|CLAUDE_(FILES|COMMAND|BASH_COMMAND|PROMPT|NOTIFICATION|EVENT\w*|HOOK_(EVENT|TOOL)\w*|SESSION_ID|SKILL_DIR))$/;

function deadRecipes({ wired, command, text, isScript }: Text): Spotted[] {
  const { entry, event } = wired;
  const isPartial = isScript && INCLUDES_OWN_CODE.test(text);
  return RECIPES.flatMap(({ sign, unless, events, inlineOnly, needsWholeText, rewrite, ...diagnosis }) => {
    if (events?.includes(event) === false || (isScript && inlineOnly) || (isPartial && needsWholeText))
      return [];
    const offset = text.search(sign);
    if (offset < 0 || unless?.test(text)) return [];
    // With onFailure, an invalid answer and exit code 1 do block.
    if ("onFailure" in entry && entry.onFailure === "block" && diagnosis.consequence.endsWith("goes ahead."))
      return [];
    const rewritten = isScript ? command : (rewrite?.(command) ?? command);
    return {
      ...diagnosis,
      offset,
      mend: rewritten === command ? undefined : setField(wired, "command", rewritten),
    };
  });
}

function wrongEventName({ wired: { event }, text }: Text): Spotted[] {
  const named = [...text.matchAll(/hookEventName["']?\s*:\s*["'](\w+)["']/g)];
  // A script may serve several events, and an agent's Stop fires as SubagentStop.
  if (!named[0] || text.includes("hook_event_name") || named.some(([, name]) => name!.endsWith(event)))
    return [];
  return [
    {
      offset: named[0].index,
      problem: `hookEventName is ${named[0][1]}, but the hook runs on ${event}.`,
      consequence: "The whole answer is thrown away.",
      fix: `Use "${event}".`,
    },
  ];
}

function unsetVariable({ wired: { event, source }, command, text, isScript }: Text): Spotted[] {
  // A script that also reads its input may use the variable for another host.
  if (isScript && /tool_input|hook_event_name|stdin|\$\(cat\)/.test(text)) return [];
  const { env } = source.document.value;
  const isUnset = (name: string): boolean =>
    IMAGINED.test(name) ||
    (name === "CLAUDE_PLUGIN_ROOT" && !source.pluginRoot) ||
    (name === "CLAUDE_ENV_FILE" && !ENV_FILE_EVENTS.includes(event));
  const hasOtherSource = (name: string): boolean =>
    (isRecord(env) && name in env) ||
    new RegExp(`\\b${name}(=|:-[^}])|\\b(read|for|const|let) [^\\n;$]*\\b${name}\\b`).test(
      `${command}\n${text}`,
    );
  const reads = [...text.matchAll(READ_VARIABLE)];
  const missing = [...new Set(reads.map(([, name]) => name!))].find(
    (name) => isUnset(name) && !hasOtherSource(name),
  );
  const found = reads.find(([, name]) => name === missing);
  if (!found) return [];
  const consequence = "It is empty, so the hook works on nothing.";
  return [
    {
      offset: found.index,
      problem: `The client does not set ${found[1]} here.`,
      consequence,
      fix: READ_INPUT,
    },
  ];
}

export function recipeFindings(wired: Wired, script?: { file: string; text: string }): Finding[] {
  const { source, path, entry } = wired;
  if (entry.type !== "command") return [];
  const written =
    script?.text.replace(COMMENT, (comment) => comment.replace(/.+/g, "")) ??
    [entry.command, ...(entry.args ?? [])].join(" ");
  const text = written.replace(/\\+(?=["'])/g, "");
  return [deadRecipes, wrongEventName, unsetVariable]
    .flatMap((spot) => spot({ wired, command: entry.command, text, isScript: script !== undefined }))
    .map(({ offset, ...diagnosis }) =>
      script
        ? findingIn(script.file, lineAt(text, offset), diagnosis)
        : findingAt(source, [...path, "command"], diagnosis),
    );
}
