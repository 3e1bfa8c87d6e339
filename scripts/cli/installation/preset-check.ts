import type { Scope } from "../../../hooks/lib/runtime/options.ts";
import type { Wiring } from "../client/entries.ts";
import type { JsonDocument } from "../json/document.ts";
import { checked } from "../json/schema-faults.ts";
import { type Preset, presetSchema } from "./preset-schema.ts";

export function presetWirings({ entries }: Preset): Wiring[] {
  return Object.entries(entries).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) => hooks.map((entry) => ({ event, matcher, entry }))),
  );
}

export function checkedPreset(document: JsonDocument, _scope: Scope): Preset {
  return checked(document, presetSchema);
}
