/** Recipes in circulation that do not work, as they show in a command or in the script that it runs. */
import type { Diagnosis } from "./finding.ts";

export interface Recipe extends Omit<Diagnosis, "mend"> {
  /** Matched after the backslashes before quotes are dropped. */
  sign: RegExp;
  /** Shows that the author does it right after all. */
  unless?: RegExp;
  events?: string[];
  /** Too weak a sign in a whole script. */
  inlineOnly?: boolean;
  rewrite?: (command: string) => string;
}

const BLOCKS = /\bexit[ (]+2|exitCode\s*=\s*2|return 2|permissionDecision|["']block["']/i;

export const RECIPES: Recipe[] = [
  {
    sign: /\bdecision["']?\s*:\s*["'](deny|ask)["']/,
    unless: /permissionDecision|behavior/,
    problem: '"decision" takes only "block" or "approve".',
    consequence: "The answer is invalid, and the call goes ahead.",
    fix: 'Answer {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}.',
  },
  {
    sign: /\bdecision["']?\s*:\s*["']allow["']/,
    unless: /permissionDecision|behavior/,
    problem: '"decision": "allow" is not valid.',
    consequence: "The answer is thrown away, and approval is still needed.",
    fix: 'Use "permissionDecision": "allow" in hookSpecificOutput, or print nothing for no opinion.',
  },
  {
    sign: /hookSpecificOutput/,
    unless: /hookEventName|\b(import|require)\b.*["'\s]\.{1,2}[/\w]/,
    problem: "hookSpecificOutput has no hookEventName.",
    consequence: "The whole answer is thrown away.",
    fix: 'Add "hookEventName" with the name of the event.',
  },
  {
    sign: /permissionDecision["']?\s*:/,
    unless: /hookSpecificOutput/,
    inlineOnly: true,
    problem: "permissionDecision stands outside hookSpecificOutput.",
    consequence: "It is ignored, and the call goes ahead.",
    fix: "Put it in hookSpecificOutput, with hookEventName.",
  },
  {
    sign: /\bcontinue["']?\s*:\s*[fF]alse/,
    unless: BLOCKS,
    events: ["Stop", "SubagentStop"],
    problem: '"continue": false does not demand more work.',
    consequence: "The agent stops, and the model never sees stopReason.",
    fix: 'Answer {"decision":"block","reason":"..."}.',
  },
  {
    sign: /(?<=[.["'])tool_output\b/,
    unless: /tool_response/,
    problem: "There is no field tool_output.",
    consequence: "The hook reads nothing.",
    fix: "Read tool_response.",
    rewrite: (command) => command.replace(/(?<=[.["'])tool_output\b/g, "tool_response"),
  },
  {
    sign: /updatedInput["']?\s*:\s*\{\s*["']?file_path["']?\s*:[^,}]*,?\s*\}(?!\s*[+*])/,
    problem: "updatedInput holds only file_path.",
    consequence: "It replaces the whole input, so a Write or an Edit fails validation.",
    fix: "Copy the rest of tool_input into it.",
  },
  {
    sign: /permissionDecision["']?\s*:\s*["']defer["']/,
    problem: '"defer" does not mean "no opinion".',
    consequence: "It ends a non-interactive run with tool_deferred.",
    fix: "For no opinion, print nothing and exit with 0.",
  },
  {
    sign: /(?<![\w./-]|install )(tsc|eslint|mypy|pyright|pytest|ruff check|run (typecheck|lint))(?![\w./-])/,
    unless:
      /exit 2|additionalContext|decision|--fix|--write|--outDir|--build|>&2|(?<!2)>>? *(?!&|\/dev\/null)\S/,
    events: ["PostToolUse", "PostToolBatch"],
    inlineOnly: true,
    problem: "The checker's report goes to standard output.",
    consequence: "The model never sees it.",
    fix: "Return it as additionalContext, or use hookpack's typecheck and lint.",
  },
  {
    sign: /(\bcat |\bjq [^|\n]*|< ?|readFile(Sync)?\(["']|open\(["'])\/dev\/stdin/,
    problem: "It opens /dev/stdin, which on Linux is a socket and cannot be opened.",
    consequence: "The hook gets no input.",
    fix: "Read standard input directly: plain cat, jq with no file, or descriptor 0.",
    rewrite: (command) => command.replace(/\bcat \/dev\/stdin/g, "cat"),
  },
  {
    sign: /\b(block(ed|ing)?|denied|forbidden|not allowed|refus\w+)\b.*\n?.*\bexit[ (]+1\b/i,
    unless: BLOCKS,
    events: ["PreToolUse"],
    problem: "It refuses with exit code 1.",
    consequence: "That counts as a failed hook, and the call goes ahead.",
    fix: "Exit with 2.",
  },
];

const READ_VARIABLE = /(?:\$\{?|\$env:|process\.env\.|(?:environ|getenv)[\w.]*[[(]["'])([A-Z][A-Z_]+)/g;
const IMAGINED =
  /^((CLAUDE_)?(TOOL_(INPUT|OUTPUT|NAME|ARGS|RESULT|RESPONSE|USE)\w*|FILE_PATHS?|USER_PROMPT|HOOK_INPUT)|CLAUDE_(FILES?|COMMAND|BASH_COMMAND|PROMPT|NOTIFICATION|EVENT\w*|HOOK_(EVENT|TOOL)\w*|SESSION_ID|SKILL_DIR))$/;
const ENV_FILE_EVENTS = ["SessionStart", "Setup", "CwdChanged", "FileChanged"];

/** The first variable that `text` reads, that the client does not set there and that `text` does not set itself. */
export function missingVariable(
  text: string,
  event: string,
  hasPluginRoot: boolean,
): RegExpExecArray | undefined {
  return [...text.matchAll(READ_VARIABLE)].find(([, name = ""]) => {
    const isUnset =
      IMAGINED.test(name) ||
      (name === "CLAUDE_PLUGIN_ROOT" && !hasPluginRoot) ||
      (name === "CLAUDE_ENV_FILE" && !ENV_FILE_EVENTS.includes(event));
    const hasOtherSource = new RegExp(`\\b${name}(=|:-[^}])|\\b(read|for) [-\\w ]*${name}\\b`).test(text);
    return isUnset && !hasOtherSource;
  });
}
