/** Keys that the client passes over, because they stand in the wrong place or twice. */
import type { Node } from "jsonc-parser";
import { EVENTS, VOIDING_EVENTS } from "../client/events.ts";
import { strayEvents } from "../client/settings.ts";
import { slipFor } from "../client/slips.ts";
import { isSettings, type Source } from "../client/sources.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { type JsonPath, lineAt, nodeAt, pathLabel, valueAt } from "../json/document.ts";
import { appendItem, type Draft, removeValue, setValue } from "../json/splice.ts";
import { type Diagnosis, type Finding, findingAt, findingIn, FILE_IGNORED, NEVER_RUNS } from "./finding.ts";

export function moveGroups({ document }: Source, from: JsonPath, event: string): Diagnosis["mend"] {
  const groups = valueAt(document, from);
  const { hooks = {} } = document.value;
  const hasRoom = isRecord(hooks) && (!(event in hooks) || Array.isArray(hooks[event]));
  if (!Array.isArray(groups) || !hasRoom) return undefined;
  return (settings) =>
    removeValue(
      groups.reduce((draft: Draft, group) => appendItem(draft, ["hooks", event], group), settings),
      from,
    );
}

/** Keys that only count on an entry. */
export function misplacedKeys(group: Record<string, unknown>, path: JsonPath): [string, Diagnosis][] {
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

export function strayFindings(source: Source): Finding[] {
  return strayEvents(source.document.value).flatMap((path) => {
    const event = path.at(-1)!;
    const voids = isSettings(source) && VOIDING_EVENTS.includes(event);
    // Under a key of the user's own, such as "parked", hooks are out of the way on purpose.
    const isMeantToRun = path.length === 1 || path.some((key) => slipFor(key, ["hooks"]));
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
export function repeatFindings({ document }: Source): Finding[] {
  const shadowed = (object: Node | undefined): Node[] => {
    const keys = object?.type === "object" ? object.children!.map((member) => member.children![0]!) : [];
    const last = new Map(keys.map((key) => [key.value as string, key]));
    return keys.filter((key) => last.get(key.value as string) !== key);
  };
  return [...shadowed(document.root), ...shadowed(nodeAt(document, ["hooks"]))]
    .filter(({ value }) => value === "hooks" || EVENTS.includes(value as string))
    .map(({ value, offset }) =>
      findingIn(document.file, lineAt(document.text!, offset), {
        problem: `"${value}" stands twice.`,
        consequence: "Only the last one counts, so the hooks here never run.",
        fix: "Join the two.",
      }),
    );
}
