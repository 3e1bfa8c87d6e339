/** Faults in the shape of a source: its events, groups and entries. */
import { closestName } from "../../../hooks/lib/text.ts";
import { ENTRY_FIELDS, lenientGroup } from "../client/entries.ts";
import { EVENTS, VOIDING_EVENTS } from "../client/events.ts";
import { isSettings, type Source } from "../client/sources.ts";
import { isRecord, type JsonPath } from "../json/document.ts";
import { schemaFaults } from "../json/schema-faults.ts";
import { appendItem, type Draft, removeValue, setValue } from "../json/splice.ts";
import { type Diagnosis, FILE_IGNORED, type Finding, findingAt, findingIn, NEVER_RUNS } from "./finding.ts";

const SHAPE = '{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "..." }] }';
/** Other agents' names for events, and guesses that are in circulation. */
const MISNAMED_EVENTS: [RegExp, string][] = [
  [/^(before|pre)(tool|edit|write|bash|command|commit|file)/i, "PreToolUse"],
  [/^(after|post|on)(tool|edit|write|bash|command|commit|file|save)/i, "PostToolUse"],
  [/^(on|agent|after)(stop|complete|agent)/i, "Stop"],
];

function moveGroups(from: JsonPath, groups: unknown, event: string): Diagnosis["mend"] {
  if (!Array.isArray(groups)) return undefined;
  return (settings) =>
    removeValue(
      groups.reduce((draft: Draft, group) => appendItem(draft, ["hooks", event], group), settings),
      from,
    );
}

function unknownEvent(event: string, groups: unknown): Diagnosis {
  const problem = `"${event}" is not an event that hookpack knows.`;
  const slip = closestName(event.replace(/[-_]/g, ""), Object.keys(EVENTS));
  const meant = slip ?? MISNAMED_EVENTS.find(([pattern]) => pattern.test(event))?.[1];
  const isSpelling = slip && Math.abs(slip.length - event.length) <= 2;
  if (meant) {
    const mend = isSpelling ? moveGroups(["hooks", event], groups, meant) : undefined;
    return { problem, consequence: NEVER_RUNS, fix: `Use "${meant}".`, mend };
  }
  const fix = "Check the name against your client's documentation.";
  if (!/^[A-Z][A-Za-z]+$/.test(event)) return { problem, consequence: NEVER_RUNS, fix };
  return {
    problem,
    consequence: "Unless it is newer than hookpack, the hook never runs.",
    fix,
    severity: "note",
  };
}

function misshapen(
  group: Record<string, unknown>,
  path: JsonPath,
  consequence: string,
): Diagnosis | undefined {
  const { matcher, hooks, if: condition, ...rest } = group;
  if (hooks === undefined && (rest.command ?? rest.prompt ?? rest.url)) {
    const entry = { type: rest.command ? "command" : undefined, ...rest, if: condition };
    const mend = (settings: Draft): Draft => setValue(settings, path, { matcher, hooks: [entry] });
    return {
      problem: "The entry stands directly in the group.",
      consequence,
      fix: `Nest it: ${SHAPE}`,
      mend,
    };
  }
  if (matcher instanceof Object) {
    const tools = Array.isArray(matcher) ? matcher : Object.values(matcher).flat();
    const isToolList = tools.length > 0 && tools.every((tool) => /^[A-Z][\w|]*$/.test(String(tool)));
    const mend = (settings: Draft): Draft => setValue(settings, [...path, "matcher"], tools.join("|"));
    const fix = 'Use text, such as "Write|Edit".';
    return { problem: "The matcher is not text.", consequence, fix, mend: isToolList ? mend : undefined };
  }
  return undefined;
}

/** Keys that only count on an entry. */
function misplacedKeys(group: Record<string, unknown>, path: JsonPath): [string, Diagnosis][] {
  const entries = Array.isArray(group.hooks) ? group.hooks.filter(isRecord) : [];
  return ["if", "timeout", "async", "once", "onFailure"]
    .filter((key) => key in group && entries.length > 0)
    .map((key) => {
      const moved = entries.map((entry) => ({ ...entry, [key]: entry[key] ?? group[key] }));
      const diagnosis: Diagnosis = {
        problem: `"${key}" stands beside the matcher.`,
        consequence: key === "if" ? "It is ignored, so the hook runs on every match." : "It is ignored.",
        fix: "Move it into each entry.",
        mend: (settings) => removeValue(setValue(settings, [...path, "hooks"], moved), [...path, key]),
      };
      return [key, diagnosis];
    });
}

function mayBeNewer(group: unknown): boolean {
  const types = isRecord(group) && Array.isArray(group.hooks) ? group.hooks.filter(isRecord) : [];
  const isNovel = (type: unknown): boolean =>
    typeof type === "string" &&
    !/^(shell|bash|script|exec|webhook)$/.test(type) &&
    !closestName(type, Object.keys(ENTRY_FIELDS));
  return types.some(({ type }) => isNovel(type));
}

function groupFindings(source: Source, group: unknown, path: JsonPath, voids: boolean): Finding[] {
  const consequence = voids ? FILE_IGNORED : NEVER_RUNS;
  const shape = isRecord(group) && misshapen(group, path, consequence);
  if (shape) return [findingAt(source, path, shape)];
  const severity = mayBeNewer(group) && !voids ? "note" : "fault";
  const invalid = schemaFaults(source.document, lenientGroup, path).map(({ file, line, fault }) =>
    findingIn(file, source.document.root ? line : source.lineOf(path), {
      problem: fault,
      consequence,
      fix: `Correct it. A group looks like ${SHAPE}`,
      severity,
    }),
  );
  const misplaced = isRecord(group) ? misplacedKeys(group, path) : [];
  return [...invalid, ...misplaced.map(([key, diagnosis]) => findingAt(source, [...path, key], diagnosis))];
}

function eventFindings(source: Source, event: string, groups: unknown): Finding[] {
  const path = ["hooks", event];
  if (!Object.hasOwn(EVENTS, event)) {
    // Text under another key is a comment.
    return groups instanceof Object ? [findingAt(source, path, unknownEvent(event, groups))] : [];
  }
  const voids = isSettings(source) && VOIDING_EVENTS.includes(event);
  if (Array.isArray(groups))
    return groups.flatMap((group, index) => groupFindings(source, group, [...path, index], voids));
  const diagnosis: Diagnosis = {
    problem: `hooks.${event} is not a list.`,
    consequence: voids ? FILE_IGNORED : NEVER_RUNS,
    fix: `Make it a list of groups like ${SHAPE}`,
    mend: isRecord(groups) ? (settings) => setValue(settings, path, [groups]) : undefined,
  };
  return [findingAt(source, path, diagnosis)];
}

export function structureFindings(source: Source): Finding[] {
  const { value } = source.document;
  const { hooks = {} } = value;
  const strays = Object.keys(EVENTS)
    .filter((event) => event in value)
    .map((event) =>
      findingAt(source, [event], {
        problem: `"${event}" stands outside "hooks".`,
        consequence: NEVER_RUNS,
        fix: 'Move it under "hooks".',
        mend: moveGroups([event], value[event], event),
      }),
    );
  if (hooks === null) return strays;
  if (isRecord(hooks))
    return [
      ...strays,
      ...Object.entries(hooks).flatMap(([event, groups]) => eventFindings(source, event, groups)),
    ];
  const fix = `Use { "PreToolUse": [${SHAPE}] }`;
  return [
    findingAt(source, ["hooks"], {
      problem: '"hooks" is not a map of events.',
      consequence: NEVER_RUNS,
      fix,
    }),
  ];
}
