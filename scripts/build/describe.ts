/** What derives from a hook's declaration. */
import * as z from "zod/mini";
import { type AnyHook, failsClosed } from "../../hooks/lib/api/hook.ts";
import { registrationsOf } from "../../hooks/lib/runtime/handlers.ts";
import type { CatalogHook, JsonSchema } from "../catalog.ts";

type Declared = Omit<CatalogHook, "file">;

export function describeHook(hook: AnyHook): Declared {
  // Only zod 4 can describe its schemas. Those of an older one still check their values.
  const shape = Object.entries(hook.options ?? {}).map(([key, schema]) => [
    key,
    "_zod" in schema ? schema : z.optional(z.unknown()),
  ]);
  const options = z.strictObject(Object.fromEntries(shape) as z.core.$ZodShape);
  const { $schema: _, ...optionsSchema } = z.toJSONSchema(options, {
    io: "input",
    target: "draft-7",
    unrepresentable: "any",
  });
  return {
    name: hook.name,
    summary: hook.summary ?? "",
    stage: hook.stage ?? "main",
    guard: failsClosed(hook),
    observer: hook.observe !== undefined,
    events: registrationsOf(hook),
    optionsSchema: optionsSchema as JsonSchema,
    trust: Object.fromEntries(
      Object.entries(hook.trust ?? {}).flatMap(([key, trust]) =>
        typeof trust === "string" ? [[key, trust]] : [],
      ),
    ),
    commands: hook.commands ?? {},
    groupCommands: hook.groupCommands ?? false,
    hasSetup: hook.setup !== undefined,
  };
}

/** The JSON Schema of `hookpack.json`. */
export function optionsFileSchema(hooks: Declared[]): JsonSchema {
  const enabled = { type: "boolean", default: true, description: "Set to false to switch this hook off." };
  const description = "The most that all projects' warm tools may take, in MB. Only in your user options.";
  const worker = {
    type: "object",
    properties: { memoryMb: { type: "number", exclusiveMinimum: 0, description } },
  };
  const sections = hooks.map(({ name, summary, optionsSchema }): [string, JsonSchema] => [
    name,
    {
      ...optionsSchema,
      description: summary,
      properties: { enabled: { $ref: "#/definitions/enabled" }, ...optionsSchema.properties },
    },
  ]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "hookpack options",
    definitions: { enabled },
    type: "object",
    properties: { $schema: { type: "string" }, worker, ...Object.fromEntries(sections) },
    additionalProperties: { type: "object" },
  };
}
