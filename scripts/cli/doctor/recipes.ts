/** Recipes in circulation that do not work, as they show in a command or in the script that it runs. */
import { EVENTS, TOOL_EVENTS } from "../client/names.ts";
import type { Diagnosis } from "./finding.ts";

interface Recipe extends Omit<Diagnosis, "mend" | "severity"> {
  /** Matched after the backslashes before quotes are dropped. */
  sign: RegExp;
  /** Shows that the author does it right after all. */
  unless?: RegExp;
  events?: string[];
  /** The matcher has to name this tool. */
  tool?: string;
  /** The entry has to be marked async. */
  asyncOnly?: boolean;
  /** Too weak a sign in a whole script. */
  inlineOnly?: boolean;
  /** The part that the sign misses may be in another file. */
  needsWholeText?: boolean;
  /** Right in a script that serves other events too. */
  needsOneEvent?: boolean;
  rewrite?: (command: string) => string;
}

export const READ_INPUT =
  "A hook's input is JSON on standard input, for example: jq -r .tool_input.file_path";
export const THROWN_AWAY = "The whole answer is thrown away.";
const DENY = 'Answer {"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny"}}.';
const BLOCKS = /\bexit[ (]+2|exitCode\s*=\s*2|return 2|permissionDecision|["']block["']/i;
const HALTS = /\bcontinue["']?\s*:\s*[fF]alse/;
const OUTPUT_FIELD = /(?<=\.|\[["']|get\(["'])tool_(output|result)\b|\btool_output(?=[\w, ]*\} = )/;

/** A "decision" with one of these values, other than in a record for the hook's own log. */
function decisionOf(values: string): RegExp {
  const inLogCall = String.raw`(?<!console\.)\b(log|audit|record)\w*\(.{0,200}`;
  return new RegExp(String.raw`\bdecision(?<!${inLogCall})["']?\s*:\s*["'](${values})["']`);
}

export const RECIPES: Recipe[] = [
  {
    sign: /\bexit[ (]+2|permissionDecision|"block(?!\w)/,
    events: ["PreToolUse"],
    asyncOnly: true,
    needsOneEvent: true,
    problem: "A hook that decides is marked async.",
    consequence: "The call does not wait for its answer.",
    fix: 'Remove "async" from its entry.',
  },
  {
    sign: decisionOf("deny|ask"),
    unless: /permissionDecision|behavior/,
    problem: '"decision" takes only "block" or "approve".',
    consequence: "The answer is invalid, and the call goes ahead.",
    fix: DENY,
  },
  {
    sign: decisionOf("allow"),
    unless: /permissionDecision|behavior/,
    problem: '"decision": "allow" is not valid.',
    consequence: "The answer is thrown away, and approval is still needed.",
    fix: 'Use "permissionDecision": "allow" in hookSpecificOutput, or print nothing for no opinion.',
  },
  {
    sign: /^[ \t]*["']?(decision|systemMessage)["']?\s*:\s*(None|null)\b|\{ ?"decision": ?(None|null)\b/m,
    problem: "A field of the answer is null.",
    consequence: THROWN_AWAY,
    fix: "Leave the field out.",
  },
  {
    sign: /hookSpecificOutput/,
    unless: /hookEventName/,
    needsWholeText: true,
    problem: "hookSpecificOutput has no hookEventName.",
    consequence: THROWN_AWAY,
    fix: 'Add "hookEventName" with the name of the event.',
  },
  {
    sign: /permissionDecision["']?\s*:/,
    unless: /hookSpecificOutput/,
    needsWholeText: true,
    problem: "permissionDecision stands outside hookSpecificOutput.",
    consequence: "It is ignored, and the call goes ahead.",
    fix: "Put it in hookSpecificOutput, with hookEventName.",
  },
  {
    sign: /additionalContext["']?\s*:/,
    unless: /hookSpecificOutput/,
    needsWholeText: true,
    problem: "additionalContext stands outside hookSpecificOutput.",
    consequence: "The model never sees it.",
    fix: "Put it in hookSpecificOutput, with hookEventName.",
  },
  {
    sign: /permissionDecision["']?\s*:\s*["'](?!(allow|deny|ask|defer)["'])[a-z]+["']/,
    problem: 'permissionDecision takes only "allow", "deny", "ask" or "defer".',
    consequence: "The answer is invalid, and the call goes ahead.",
    fix: 'Use "deny" to stop the call, or "allow" to approve it.',
  },
  {
    sign: /\bjq (-\w+ )*["']?\.(file_path|command)\b/,
    unless: /tool_input/,
    events: TOOL_EVENTS,
    problem: "It looks for the tool's input at the top of the event.",
    consequence: "The hook reads null.",
    fix: "Read .tool_input.file_path or .tool_input.command.",
  },
  {
    // A variable that was read from file_path, against a pattern that starts with a folder's name.
    sign: /\[\[ "?\$\{?(\w+)\}?"? ==? "?[\w.][\w.-]*\/(?<=\b\1=.{0,200}file_path[^]{0,2000})/,
    // It makes the path relative, or tries the absolute form too.
    unless: /\$\{\w+#(?!\.\/\})|PROJECT_DIR|\bpwd\b|rea?lpath|toplevel|\bs[|#]|[ |(]\*"?\//i,
    events: ["PreToolUse", "PostToolUse"],
    needsWholeText: true,
    problem: "It compares file_path with a relative path.",
    consequence: "file_path is absolute, so that never matches.",
    fix: 'Start the pattern with "$CLAUDE_PROJECT_DIR"/ or */.',
  },
  {
    sign: /\btool_input\.content\b/,
    unless: /new_?str|tool_name/i,
    events: ["PreToolUse"],
    tool: "Edit",
    needsWholeText: true,
    problem: "It reads content, which Write has and Edit does not.",
    consequence: "The text of an Edit is not checked.",
    fix: "Read tool_input.new_string too.",
  },
  {
    sign: /\{\{ ?(file|tool|path|command)[\w.]* ?\}\}|\$\{tool_input\.|"\$1"/,
    unless: /\b(node|bun) -|sh -c|\(\) ?\{|set --|\bawk /,
    inlineOnly: true,
    problem: "The client fills in no placeholder or argument in a command.",
    consequence: "The hook works on nothing.",
    fix: READ_INPUT,
  },
  {
    sign: HALTS,
    unless: BLOCKS,
    events: ["PreToolUse"],
    needsWholeText: true,
    needsOneEvent: true,
    problem: '"continue": false does not refuse a call.',
    consequence: "The call runs, and only then does the agent stop.",
    fix: DENY,
  },
  {
    sign: HALTS,
    unless: BLOCKS,
    events: ["Stop", "SubagentStop"],
    problem: '"continue": false does not demand more work.',
    consequence: "The agent stops, and the model never sees stopReason.",
    fix: 'Answer {"decision":"block","reason":"..."}.',
  },
  {
    sign: OUTPUT_FIELD,
    events: ["PostToolUse", "PostToolBatch"],
    unless: /tool_response/,
    problem: "There is no field tool_output or tool_result.",
    consequence: "The hook reads nothing.",
    fix: "Read tool_response.",
    rewrite: (command) => command.replace(new RegExp(OUTPUT_FIELD, "g"), "tool_response"),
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
    sign: /(\bcat |\bjq [^|\n]*|< ?|readFile(Sync)?\(["']|open\(["'])\/dev\/stdin/,
    problem: "It opens /dev/stdin, which on Linux is a socket and cannot be opened.",
    consequence: "The hook gets no input.",
    fix: "Read standard input directly: plain cat, jq with no file, or descriptor 0.",
    rewrite: (command) => command.replace(/\bcat \/dev\/stdin/g, "cat"),
  },
  {
    sign: /(?<=\.|\[["']|get\(["'])tool_(name|input|response)\b|\btool_(name|input)(?=[\w, ]*\} = )/,
    unless: /transcript/,
    events: EVENTS.filter((event) => !TOOL_EVENTS.includes(event) && event !== "PostToolBatch"),
    needsOneEvent: true,
    problem: "It reads a tool's name or input, but this event is not about a tool.",
    consequence: "The hook reads nothing.",
    fix: "Move the hook to PreToolUse or PostToolUse.",
  },
];
