/** What derives from a hook's declaration. */
import * as z from "zod/mini";
import type { EventName } from "../../hooks/lib/api/events.ts";
import type { AnyHook } from "../../hooks/lib/api/hook.ts";
import type { CatalogHook, JsonSchema, Registration } from "../catalog.ts";

type Declared = Omit<CatalogHook, "packFiles" | "sources" | "dependencies" | "standaloneBytes">;

function registrations(hook: AnyHook): Registration[] {
  const declared = Object.entries(hook.on).flatMap(
    ([name, { matcher, timeout, manual, installedFor }]): Registration[] => {
      const event = name as EventName;
      return [
        { event, matcher, timeout, manual },
        ...(installedFor ? [{ event, matcher: installedFor, timeout }] : []),
      ];
    },
  );
  // A guard's one-time codes come back in a prompt, and a session's start tells the person if it cannot run.
  const implied: EventName[] = hook.onError === "stop" ? ["UserPromptSubmit", "SessionStart"] : [];
  return [...declared, ...implied.filter((event) => !hook.on[event]).map((event) => ({ event, timeout: 5 }))];
}

export function describeHook(hook: AnyHook): Declared {
  const { $schema: _, ...optionsSchema } = z.toJSONSchema(hook.options(), { io: "input", target: "draft-7" });
  return {
    name: hook.name,
    summary: hook.summary,
    order: hook.order,
    guard: hook.onError === "stop",
    observer: hook.observe !== undefined,
    events: registrations(hook),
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
  const sections = hooks.map(({ name, summary, optionsSchema }): [string, JsonSchema] => [
    name,
    { ...optionsSchema, description: summary, properties: { enabled, ...optionsSchema.properties } },
  ]);
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "hookpack options",
    type: "object",
    properties: { $schema: { type: "string" }, ...Object.fromEntries(sections) },
    additionalProperties: { type: "object" },
  };
}
