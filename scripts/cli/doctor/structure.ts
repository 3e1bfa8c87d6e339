/** Faults in the shape of a source: events, groups and keys that are malformed, misplaced or there twice. */
import type { Node } from "jsonc-parser";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { ENTRY_FIELDS, lenientGroup } from "../client/entries.ts";
import { EVENTS, correctSpelling, VOIDING_EVENTS } from "../client/names.ts";
import { lacksEvents, strayEvents } from "../client/settings.ts";
import { isSettings, type Source, type Wired, wiredIn } from "../client/sources.ts";
import { type JsonPath, lineAt, nodeAt, pathLabel, schemaFaults, valueAt } from "../json/document.ts";
import { appendItem, type Draft, removeValue, setValue } from "../json/splice.ts";
import { entryFindings } from "./entries.ts";
import {
  type Diagnosis,
  FILE_IGNORED,
  type Finding,
  findingAt,
  NEVER_RUNS,
  mendBySetting,
} from "./finding.ts";

const SHAPE = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "..." }] }';
/** Other agents' names for events, and guesses that are in circulation. */
const MISNAMED_EVENTS: [RegExp, string][] = [
  [/^(before|pre)(tool(use|call|execution)?|(file)?(edit|write)|bash|command|commit)$/i, "PreToolUse"],
  [
    /^(after|post|on)(tool(use|call|execution)?|(file)?(edit|write|save)|bash|command|commit)$/i,
    "PostToolUse",
  ],
  [/^(on|agent|after)(stop|complete|agent)/i, "Stop"],
];

function entriesIn(group: unknown): Record<string, unknown>[] {
  return isRecord(group) && Array.isArray(group.hooks) ? group.hooks.filter(isRecord) : [];
}

function moveGroups({ document }: Source, from: JsonPath, event: string): Diagnosis["mend"] {
  const groups = valueAt(document, from);
  const { hooks = {} } = document.value;
  const hasRoom = isRecord(hooks) && (!(event in hooks) || Array.isArray(hooks[event]));
  if (!Array.isArray(groups) || !hasRoom) return undefined;
  const append = (draft: Draft, group: unknown): Draft => appendItem(draft, ["hooks", event], group);
  return (settings) => removeValue(groups.reduce(append, settings), from);
}

/** Keys that only count on an entry. */
function misplacedKeys(source: Source, group: Record<string, unknown>, path: JsonPath): Finding[] {
  const entries = entriesIn(group);
  const keys = ["if", "timeout", "async", "once", "onFailure"].filter((key) => key in group);
  return (entries.length > 0 ? keys : []).map((key) => {
    const moved = entries.map((entry) => ({ ...entry, [key]: entry[key] ?? group[key] }));
    return findingAt(source, [...path, key], {
      problem: `"${key}" stands beside the matcher.`,
      consequence: key === "if" ? "It is ignored, so the hook runs on every match." : "It is ignored.",
      fix: "Move it into each entry.",
      mend: (settings) => removeValue(setValue(settings, [...path, "hooks"], moved), [...path, key]),
    });
  });
}

function strayFindings(source: Source): Finding[] {
  return strayEvents(source.document.value).flatMap((path) => {
    const event = path.at(-1)!;
    const voids = isSettings(source) && VOIDING_EVENTS.includes(event);
    // Under a key of the user's own, such as "parked", hooks are out of the way on purpose.
    const isMeantToRun = path.length === 1 || path.some((key) => correctSpelling(key, ["hooks"]));
    if (!voids && !isMeantToRun) return [];
    return findingAt(source, path, {
      problem: `${pathLabel(path)} does not stand directly under "hooks".`,
      consequence: voids ? FILE_IGNORED : NEVER_RUNS,
      fix: isMeantToRun ? `Move it to hooks.${event}.` : "Move it there, or out of this file.",
      mend: isMeantToRun ? moveGroups(source, path, event) : undefined,
    });
  });
}

/** Pasting a second snippet into settings is how a key comes to stand twice. */
function repeatFindings({ document }: Source): Finding[] {
  const shadowed = (object: Node | undefined): Node[] => {
    const keys = object?.type === "object" ? object.children!.map((member) => member.children![0]!) : [];
    const last = new Map(keys.map((key) => [key.value as string, key]));
    return keys.filter((key) => last.get(key.value as string) !== key);
  };
  return [...shadowed(document.root), ...shadowed(nodeAt(document, ["hooks"]))]
    .filter(({ value }) => value === "hooks" || EVENTS.includes(value as string))
    .map(({ value, offset }) => ({
      file: document.file,
      line: lineAt(document.text!, offset),
      problem: `"${value}" stands twice.`,
      consequence: "Only the last one counts, so the hooks here never run.",
      fix: "Join the two.",
    }));
}

function unknownEvent(source: Source, event: string): Diagnosis {
  const problem = `"${event}" is not an event that hookpack knows.`;
  const slip = correctSpelling(event, EVENTS);
  const meant = slip ?? MISNAMED_EVENTS.find(([pattern]) => pattern.test(event))?.[1];
  if (meant) {
    const mend = slip ? moveGroups(source, ["hooks", event], meant) : undefined;
    return { problem, consequence: NEVER_RUNS, fix: `Use "${meant}".`, mend };
  }
  const fix = "Check the name against your client's documentation.";
  if (!/^[A-Z][A-Za-z]+$/.test(event)) return { problem, consequence: NEVER_RUNS, fix };
  const consequence = "Unless it is newer than hookpack, the hook never runs.";
  return { problem, consequence, fix, severity: "note" };
}

function misshapen(
  group: Record<string, unknown>,
  path: JsonPath,
): Omit<Diagnosis, "consequence"> | undefined {
  const { matcher, hooks, if: condition, ...rest } = group;
  if (hooks === undefined && (rest.command ?? rest.prompt ?? rest.url)) {
    const entry = { type: rest.command ? "command" : undefined, ...rest, if: condition };
    const mend = mendBySetting(path, { matcher, hooks: [entry] });
    return { problem: "The entry stands directly in the group.", fix: `Nest it: ${SHAPE}`, mend };
  }
  if (!(matcher instanceof Object)) return undefined;
  const tools = Array.isArray(matcher) ? matcher : Object.values(matcher).flat();
  const isToolList = tools.every((tool) => typeof tool === "string" && /^[A-Z][\w|]*$/.test(tool));
  const mend = isToolList ? mendBySetting([...path, "matcher"], tools.join("|")) : undefined;
  return { problem: "The matcher is not text.", fix: 'Use text, such as "Write|Edit".', mend };
}

/** Whether an entry's type may be one that came after hookpack. */
function mayBeNewer({ type }: Record<string, unknown>): boolean {
  if (typeof type !== "string" || /^(shell|bash|script|exec|webhook)$/.test(type)) return false;
  return !correctSpelling(type, Object.keys(ENTRY_FIELDS));
}

function groupFindings(source: Source, group: unknown, path: JsonPath, consequence: string): Finding[] {
  const shape = isRecord(group) && misshapen(group, path);
  if (shape) return [findingAt(source, path, { ...shape, consequence })];
  const severity = consequence === NEVER_RUNS && entriesIn(group).some(mayBeNewer) ? "note" : "fault";
  const fix = `Correct it. A group looks like ${SHAPE}`;
  const invalid = schemaFaults(source.document, lenientGroup, path).map(({ line, fault }): Finding => {
    const finding = findingAt(source, path, { problem: fault, consequence, fix, severity });
    // Only JSON gives a fault a line of its own.
    return source.document.root ? { ...finding, line } : finding;
  });
  return [...invalid, ...(isRecord(group) ? misplacedKeys(source, group, path) : [])];
}

function eventFindings(source: Source, event: string, groups: unknown): Finding[] {
  const path = ["hooks", event];
  if (!EVENTS.includes(event)) {
    // Text under another key is a comment, and a second "hooks" holds stray events.
    const holdsHooks = groups instanceof Object && event !== "hooks";
    return holdsHooks ? [findingAt(source, path, unknownEvent(source, event))] : [];
  }
  if (groups === null) return [];
  const consequence = isSettings(source) && VOIDING_EVENTS.includes(event) ? FILE_IGNORED : NEVER_RUNS;
  if (Array.isArray(groups))
    return groups.flatMap((group, index) => groupFindings(source, group, [...path, index], consequence));
  const fix = `Make it a list of groups like ${SHAPE}`;
  const mend = isRecord(groups) ? mendBySetting(path, [groups]) : undefined;
  return [findingAt(source, path, { problem: `hooks.${event} is not a list.`, consequence, fix, mend })];
}

function hooksKeyFindings(source: Source): Finding[] {
  const hooks = source.document.value.hooks ?? {};
  const holdsGroups = lacksEvents(source.document.value);
  if (isRecord(hooks) && !holdsGroups)
    return Object.entries(hooks).flatMap(([event, groups]) => eventFindings(source, event, groups));
  const diagnosis = {
    problem: '"hooks" is not a map of events.',
    consequence: holdsGroups && isSettings(source) ? FILE_IGNORED : NEVER_RUNS,
    fix: `Use { "PreToolUse": [${SHAPE}] }`,
  };
  return [findingAt(source, ["hooks"], diagnosis)];
}

export const isOnKnownEvent = ({ event }: Wired): boolean => EVENTS.includes(event);

/** What shows in one file's own text. Only these findings can be mended. */
export function sourceFindings(source: Source): Finding[] {
  // Faults under "hooks" are left out here, since `hooksKeyFindings` and `strayFindings` describe them better.
  const voiding = source.voidedBy.filter(({ fault }) => !/^hooks\b|"hooks"/.test(fault));
  const consequence = isSettings(source) ? FILE_IGNORED : "The client loads no hook from this file.";
  const fix = "Correct it.";
  return [
    ...voiding.map(({ file, line, fault }) => ({ file, line, problem: fault, consequence, fix })),
    ...hooksKeyFindings(source),
    ...strayFindings(source),
    ...repeatFindings(source),
    ...wiredIn(source).filter(isOnKnownEvent).flatMap(entryFindings),
  ];
}
