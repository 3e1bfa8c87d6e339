/** What shows in the text of an entry's command, or of the script that it runs. */
import { basename } from "node:path";
import { listedNames } from "../../../hooks/lib/clients/matching.ts";
import { names } from "../../../hooks/lib/shell/words.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { ENV_FILE_EVENTS } from "../client/names.ts";
import { findWirings } from "../client/settings.ts";
import type { Wired } from "../client/sources.ts";
import { plainCommand } from "../installation/entry-command.ts";
import { lineAt } from "../json/document.ts";
import { type Diagnosis, type Finding, findingAt, mendBySetting } from "./finding.ts";
import { READ_INPUT, RECIPES, THROWN_AWAY } from "./recipes.ts";
import { lostMessages, missingWorktreePath, secondRead } from "./streams.ts";

export interface HookText {
  wired: Wired;
  command: string;
  /** Without comments, or backslashes before quotes. Lines keep their numbers. */
  text: string;
  isScript: boolean;
  isShell: boolean;
  /** It includes other files of its own. */
  isPartial: boolean;
  /** It serves other events too. */
  isShared: boolean;
  /** With `onFailure`, an invalid answer and exit code 1 do block. */
  failureBlocks: boolean;
}

export interface Script {
  file: string;
  text: string;
}

export type DiagnosisInText = Diagnosis & { offset: number };

const COMMENT = /^[ \t]*(?:"""[^]*?"""|(?:#|\/\/|\/\*|\*(?= |\/|\r?$)).*)/gm;
const INCLUDES_OWN_CODE = /\b(import|require|from)\b.*["'\s]\.{1,2}[/\w]|^[ \t]*(source|\.) |sys\.path/m;
const READ_VARIABLE = /(?:\$\{?|\$env:|process\.env\.|(?:environ|getenv)[\w.]*[[(]["'])([A-Z][A-Z_]+)/g;
/** The stdin of a program that echo feeds is not the hook's. */
const READS_INPUT =
  /tool_input|hook_event_name|\$\(cat( -)?\)|stdin(?<!\b(echo|printf) .{0,100}\|[^|]{0,200})/;
/** The client's own variables that every hook may get. */
const FROM_CLIENT = /^CLAUDE(CODE|_(PROJECT_DIR|CONFIG_DIR|PID|EFFORT|CODE_\w+))$/;
/** A name that is made of these words stands for a part of the event, which no variable holds. */
const EVENT_WORDS =
  names(`CLAUDE HOOK EVENT TOOL USE CALL NAME TYPE ID INPUT OUTPUT ARG ARGUMENT PARAM RESULT RESPONSE
  FILE PATH FILEPATH EDITED CHANGED MODIFIED BASH COMMAND CONTENT USER PROMPT MESSAGE NOTIFICATION SESSION TRANSCRIPT SKILL DIR`);

function deadRecipes(hook: HookText): DiagnosisInText[] {
  const { wired, command, text, isScript, isPartial, isShared, failureBlocks } = hook;
  return RECIPES.flatMap((recipe) => {
    const { sign, unless, events, tool, asyncOnly, inlineOnly, needsWholeText, needsOneEvent } = recipe;
    const { problem, consequence, fix, rewrite } = recipe;
    const isUnsure = (isScript && inlineOnly) || (isPartial && needsWholeText) || (isShared && needsOneEvent);
    if (isUnsure || events?.includes(wired.event) === false) return [];
    if (asyncOnly && !(wired.entry.type === "command" && wired.entry.async === true)) return [];
    if (tool && !listedNames(wired.matcher ?? "")?.includes(tool)) return [];
    const offset = text.search(sign);
    if (offset < 0 || unless?.test(text)) return [];
    if (failureBlocks && consequence.endsWith("goes ahead.")) return [];
    const rewritten = isScript ? command : (rewrite?.(command) ?? command);
    const mend = rewritten === command ? undefined : mendBySetting([...wired.path, "command"], rewritten);
    return { problem, consequence, fix, offset, mend };
  });
}

function wrongEventName({ wired: { event }, text }: HookText): DiagnosisInText[] {
  const named = [...text.matchAll(/hookEventName["']?\s*:\s*["'](\w+)["']/g)];
  // A script may serve several events, and an agent's Stop fires as SubagentStop.
  if (!named[0] || text.includes("hook_event_name") || named.some(([, name]) => name!.endsWith(event)))
    return [];
  const problem = `hookEventName is ${named[0][1]}, but the hook runs on ${event}.`;
  return [{ offset: named[0].index, problem, consequence: THROWN_AWAY, fix: `Use "${event}".` }];
}

function isAboutEvent(name: string): boolean {
  const words = name.split("_");
  const isCommon = words.length === 1 && !/^(FILE|TOOL|PROMPT|COMMAND|INPUT|ARGUMENTS)/.test(name);
  return !isCommon && words.every((word) => EVENT_WORDS.includes(word.replace(/S$/, "")));
}

function unsetVariable({
  wired: { event, source },
  command,
  text,
  isScript,
  isPartial,
}: HookText): DiagnosisInText[] {
  // A script that also reads its input may use the variable for another host.
  if (isScript && READS_INPUT.test(text)) return [];
  const { env } = source.document.value;
  const isCertain = (name: string): boolean => /^CLAUDE_(PLUGIN_|ENV_FILE$)/.test(name) || isAboutEvent(name);
  const isUnset = (name: string): boolean => {
    if (name.startsWith("CLAUDE_PLUGIN_")) return !source.pluginRoot;
    if (name === "CLAUDE_ENV_FILE") return !ENV_FILE_EVENTS.includes(event);
    if (FROM_CLIENT.test(name) || name in process.env) return false;
    // A script has switches of its own, and a file that it includes may set a variable.
    return name.startsWith("CLAUDE_") ? !isScript || isAboutEvent(name) : !isPartial && isAboutEvent(name);
  };
  const hasOtherSource = (name: string): boolean =>
    (isRecord(env) && name in env) ||
    new RegExp(`\\b${name}( ?=|:[-=][^}])|\\b(read|for|const|let) [^\\n;$]*\\b${name}\\b`).test(
      `${command}\n${text}`,
    );
  const reads = [...text.matchAll(READ_VARIABLE)];
  const read = [...new Set(reads.map(([, name]) => name!))];
  const missing = read.find((name) => isUnset(name) && !hasOtherSource(name));
  if (!missing) return [];
  const offset = reads.find(([, name]) => name === missing)!.index;
  const problem = `The client does not set ${missing} here.`;
  const consequence = "It is empty, so the hook works on nothing.";
  return [{ offset, problem, consequence, fix: READ_INPUT, severity: isCertain(missing) ? "fault" : "note" }];
}

export function withoutComments(script: string): string {
  return script.replaceAll("\r", "").replace(COMMENT, (comment) => comment.replace(/.+/g, ""));
}

function servesOtherEvents({ source, event }: Wired, { file }: Script): boolean {
  return findWirings(source.document.value).some(
    (other) => other.event !== event && JSON.stringify(other.entry).includes(`/${basename(file)}`),
  );
}

export function recipeFindings(wired: Wired, script?: Script): Finding[] {
  const { source, path, entry } = wired;
  if (entry.type !== "command" || plainCommand(entry)) return [];
  const written = script ? withoutComments(script.text) : [entry.command, ...(entry.args ?? [])].join(" ");
  const text = written.replace(/\\+(?=["'])/g, "");
  const hook: HookText = {
    wired,
    command: entry.command,
    text,
    isScript: script !== undefined,
    isShell: !script || /^#!.*sh\b/.test(script.text) || script.file.endsWith("sh"),
    isPartial: script !== undefined && INCLUDES_OWN_CODE.test(text),
    isShared: text.includes("hook_event_name") || (script !== undefined && servesOtherEvents(wired, script)),
    failureBlocks: entry.onFailure === "block",
  };
  return [deadRecipes, wrongEventName, unsetVariable, lostMessages, missingWorktreePath, secondRead]
    .flatMap((spot) => spot(hook))
    .map(({ offset, ...diagnosis }) =>
      script
        ? { ...diagnosis, file: script.file, line: lineAt(text, offset) }
        : findingAt(source, [...path, "command"], diagnosis),
    );
}
