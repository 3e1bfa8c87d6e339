/** A preset is checked whole before anything is written: one bad entry can void a settings file. */
import { resolveOptions, type Scope } from "../../../hooks/lib/runtime/options.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { flawsOf } from "../client/dead-entries.ts";
import type { Wiring } from "../client/entries.ts";
import { EVENTS } from "../client/events.ts";
import { findWirings } from "../client/settings.ts";
import { hookNames, loadHook } from "../installed-package.ts";
import { faultAt, type JsonDocument, lineOf } from "../json/document.ts";
import { checked } from "../json/schema-faults.ts";
import { type Preset, presetSchema } from "./preset-schema.ts";

export function presetWirings({ entries }: Preset): Wiring[] {
  return findWirings({ hooks: entries }).map(({ event, matcher, entry }) => ({ event, matcher, entry }));
}

function checkHook(document: JsonDocument, scope: Scope, name: string, options: object): void {
  const path = ["hooks", name];
  if (!hookNames().includes(name))
    throw faultAt(document, path, `is not a hook.${suggestion(name, hookNames())}`);
  for (const [key, value] of Object.entries(options)) {
    const file = `${document.file}:${lineOf(document, [...path, key])}`;
    const layer = { scope, file, sections: { [name]: { [key]: value as unknown } } };
    const [problem] = resolveOptions(loadHook(name).hook, [layer]).problems;
    if (problem) throw new Error(problem.replace(/ It is ignored\.$/, ""));
  }
}

function checkEntries(document: JsonDocument, { entries }: Preset): void {
  const events = EVENTS;
  const unknown = Object.keys(entries).find((event) => !events.includes(event));
  if (unknown !== undefined) {
    throw faultAt(document, ["entries", unknown], `is not an event.${suggestion(unknown, events)}`);
  }
  for (const wiring of findWirings({ hooks: entries })) {
    const [flaw] = flawsOf(wiring);
    if (!flaw) continue;
    const owner = wiring.path.slice(1, flaw.field === "matcher" ? -2 : undefined);
    throw faultAt(document, ["entries", ...owner, flaw.field], flaw.fault);
  }
}

export function checkedPreset(document: JsonDocument, scope: Scope): Preset {
  const sections = Object.keys(document.value.hooks ?? {});
  const event = sections.find((name) => EVENTS.includes(name));
  if (event) throw faultAt(document, ["hooks", event], 'is an event. Raw entries go under "entries".');
  const preset = checked(document, presetSchema);
  for (const [name, options] of Object.entries(preset.hooks)) checkHook(document, scope, name, options);
  checkEntries(document, preset);
  return preset;
}
