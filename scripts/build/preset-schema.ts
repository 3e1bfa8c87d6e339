import * as z from "zod/mini";
import type { JsonSchema } from "../catalog.ts";
import { EVENTS } from "../cli/client/names.ts";
import { presetSchema } from "../cli/installation/presets.ts";

/** The JSON Schema of a preset file: the one that validates it, plus the hooks' options and the events. */
export function presetFileSchema(optionsFile: JsonSchema): JsonSchema {
  const schema = z.toJSONSchema(presetSchema, { io: "input", target: "draft-7" }) as JsonSchema;
  const { hooks, entries } = schema.properties!;
  const { $schema: _, worker: __, ...sections } = optionsFile.properties!;
  return {
    ...schema,
    title: "hookpack preset",
    definitions: optionsFile.definitions,
    properties: {
      ...schema.properties,
      hooks: {
        ...hooks,
        properties: sections,
        patternProperties: { "\\.[cm]?ts$": { type: "object" } },
        additionalProperties: false,
      },
      entries: { ...entries, propertyNames: { enum: EVENTS } },
    },
  };
}
