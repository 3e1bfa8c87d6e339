/** Faults in the shape of a source: its events, groups and entries. */
import { ENTRY_FIELDS, lenientGroup } from "../client/entries.ts";
import { EVENTS, VOIDING_EVENTS } from "../client/events.ts";
import { lacksEvents } from "../client/settings.ts";
import { slipFor } from "../client/slips.ts";
import { isSettings, type Source } from "../client/sources.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { type JsonPath } from "../json/document.ts";
import { schemaFaults } from "../json/schema-faults.ts";
import { type Draft, setValue } from "../json/splice.ts";
import { type Diagnosis, FILE_IGNORED, type Finding, findingAt, findingIn, NEVER_RUNS } from "./finding.ts";
import { misplacedKeys, moveGroups } from "./misplaced.ts";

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

function unknownEvent(source: Source, event: string): Diagnosis {
  const problem = `"${event}" is not an event that hookpack knows.`;
  const slip = slipFor(event, EVENTS);
  const meant = slip ?? MISNAMED_EVENTS.find(([pattern]) => pattern.test(event))?.[1];
  if (meant) {
    const mend = slip ? moveGroups(source, ["hooks", event], meant) : undefined;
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
    const isToolList = tools.every((tool) => typeof tool === "string" && /^[A-Z][\w|]*$/.test(tool));
    const mend = (settings: Draft): Draft => setValue(settings, [...path, "matcher"], tools.join("|"));
    const fix = 'Use text, such as "Write|Edit".';
    return { problem: "The matcher is not text.", consequence, fix, mend: isToolList ? mend : undefined };
  }
  return undefined;
}

function mayBeNewer(group: unknown): boolean {
  const types = isRecord(group) && Array.isArray(group.hooks) ? group.hooks.filter(isRecord) : [];
  const isNovel = (type: unknown): boolean =>
    typeof type === "string" &&
    !/^(shell|bash|script|exec|webhook)$/.test(type) &&
    !slipFor(type, Object.keys(ENTRY_FIELDS));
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
  if (!EVENTS.includes(event)) {
    // Text under another key is a comment, and a second "hooks" holds stray events.
    return groups instanceof Object && event !== "hooks"
      ? [findingAt(source, path, unknownEvent(source, event))]
      : [];
  }
  if (groups === null) return [];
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
