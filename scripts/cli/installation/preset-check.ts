/** A preset is checked whole before anything is written: one bad entry can void a settings file. */
import { resolveOptions, type Scope } from "../../../hooks/lib/runtime/options.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import type { AnyHook } from "../../../hooks/lib/api/hook.ts";
import { isOwn, type OwnHook } from "../../catalog.ts";
import { flawsOf } from "../client/dead-entries.ts";
import type { Wiring } from "../client/entries.ts";
import { EVENTS } from "../client/events.ts";
import { findWirings } from "../client/settings.ts";
import { hookNamed, hookNames } from "../installed-package.ts";
import { faultAt, type JsonDocument, lineOf } from "../json/document.ts";
import { checked } from "../json/schema-faults.ts";
import { isSourceFile, optionsOnly } from "../own/known-hooks.ts";
import { type Preset, presetSchema } from "./preset-schema.ts";

export function presetWirings({ entries }: Preset): Wiring[] {
  return findWirings({ hooks: entries }).map(({ event, matcher, entry }) => ({ event, matcher, entry }));
}

function checkOptions(
  document: JsonDocument,
  path: string[],
  scope: Scope,
  hook: AnyHook,
  options: object,
): void {
  for (const [key, value] of Object.entries(options)) {
    const file = `${document.file}:${lineOf(document, [...path, key])}`;
    const layer = { scope, file, sections: { [hook.name]: { [key]: value as unknown } } };
    const [problem] = resolveOptions(hook, [layer]).problems;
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

/** `readOwn` describes a hook that the preset names by its source. In the result, it goes by its name. */
export async function checkedPreset(
  document: JsonDocument,
  scope: Scope,
  readOwn: (path: string) => Promise<OwnHook>,
): Promise<Preset & { own: OwnHook[] }> {
  const sections = Object.keys(document.value.hooks ?? {});
  const event = sections.find((name) => EVENTS.includes(name));
  if (event) throw faultAt(document, ["hooks", event], 'is an event. Raw entries go under "entries".');
  const preset = checked(document, presetSchema);
  const hooks: Preset["hooks"] = {};
  const own: OwnHook[] = [];
  for (const [key, options] of Object.entries(preset.hooks)) {
    if (!isSourceFile(key) && !hookNames().includes(key))
      throw faultAt(document, ["hooks", key], `is not a hook.${suggestion(key, hookNames())}`);
    const hook = isSourceFile(key) ? await readOwn(key) : hookNamed(key);
    if (Object.keys(options).length > 0)
      checkOptions(document, ["hooks", key], scope, await optionsOnly(hook), options);
    hooks[hook.name] = options;
    if (isOwn(hook)) own.push(hook);
  }
  checkEntries(document, preset);
  return { ...preset, hooks, own };
}
