/** Faults in an own hook's declaration. TypeScript finds some of them, but a project need not have it. */
import * as z from "zod/mini";
import { type AnyHandler, type AnyHook, type Hook, STAGES } from "../../../hooks/lib/api/hook.ts";
import { TOOL_KINDS } from "../../../hooks/lib/clients/tools.ts";
import { withShared } from "../../../hooks/lib/runtime/handlers.ts";
import { describeIssue, validate } from "../../../hooks/lib/runtime/validate.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { HOOK_NAME } from "../../catalog.ts";
import { isPattern } from "../client/dead-entries.ts";
import {
  EVENTS,
  MATCHED_FIELDS,
  correctSpelling,
  TOOL_EVENTS,
  TOOLS,
  UNMATCHED_EVENTS,
} from "../client/names.ts";
import { hookVerbs } from "../forward.ts";
import { presetNames, readCatalog } from "../installed-package.ts";
import { VERBS } from "../verbs.ts";

const aFunction = z.custom((value) => typeof value === "function", "must be a function");
const anOption = z.custom((value) => isRecord(value) && "~standard" in value, "must be a zod schema");

const handlerSchema = z.strictObject({
  tools: z.optional(z.array(z.string()).check(z.minLength(1))),
  matcher: z.optional(z.string().check(z.refine(isPattern, "is not a valid regular expression"))),
  timeout: z.optional(z.number().check(z.positive())),
  background: z.optional(z.enum(["always", "follow-up", "awaited", "after-records"])),
  onlyRecords: z.optional(aFunction),
  run: aFunction,
});

const aTrust = z.custom(
  (value) => typeof value === "function" || /^(harmless|tightens|joins|personal)$/.test(String(value)),
  'must be "harmless", "tightens", "joins" or "personal"',
);

const hookSchema = z.strictObject({
  name: z.unknown(),
  summary: z.optional(z.string()),
  stage: z.optional(z.enum(STAGES)),
  options: z.optional(z.record(z.string(), anOption)),
  trust: z.optional(z.record(z.string(), z.optional(aTrust))),
  runsProjectTools: z.optional(z.boolean()),
  on: z.record(z.string(), z.unknown()),
  uses: z.optional(z.array(z.unknown())),
  enter: z.optional(aFunction),
  observe: z.optional(aFunction),
  status: z.optional(aFunction),
  commands: z.optional(z.record(z.string(), z.object({ summary: z.string(), run: aFunction }))),
  groupCommands: z.optional(z.boolean()),
  setup: z.optional(z.unknown()),
} satisfies Record<keyof Hook, unknown>);

function schemaFaults(schema: z.ZodMiniType, value: unknown, ...path: string[]): string[] {
  const issues = schema.safeParse(value).error?.issues ?? [];
  return issues.map((each) => `${[...path, ...each.path].join(".") || "The hook"} ${describeIssue(each)}.`);
}

export function nameFault(name: unknown): string | undefined {
  if (typeof name !== "string" || !HOOK_NAME.test(name))
    return `The name ${JSON.stringify(name)} must be lower-case words with hyphens, such as "no-friday-merge".`;
  return ["hookpack", ...presetNames()].includes(name) ? `The name "${name}" is taken.` : undefined;
}

/** The client's tools start with a capital, and those of MCP servers with `mcp__`. */
function toolFault(tool: string): string | undefined {
  if (TOOL_KINDS.includes(tool)) return undefined;
  if (!/^[\w*-]+$/.test(tool))
    return "is not a tool's name, in which only * is special. Use one item a tool.";
  if (/^mcp__(?!.*(__|\*))/.test(tool)) return `names only a server. Use "${tool}__*".`;
  if (/^[A-Z*]|^mcp[_*]/.test(tool) && (correctSpelling(tool, TOOLS) ?? tool) === tool) return undefined;
  const hint = suggestion(tool, [...TOOL_KINDS, ...TOOLS]);
  return `is neither a kind of tool (${TOOL_KINDS.join(", ")}) nor a tool's name.${hint}`;
}

function handlerFaults(event: string, declared: unknown): string[] {
  if (!EVENTS.includes(event)) return [`on.${event} is not an event.${suggestion(event, EVENTS)}`];
  if (typeof declared === "function") return [];
  const malformed = schemaFaults(handlerSchema, declared, "on", event);
  if (malformed.length > 0) return malformed;
  const { tools, matcher } = declared as AnyHandler;
  const isAboutCalls = [...TOOL_EVENTS, "PostToolBatch"].includes(event);
  if (tools && !isAboutCalls) return [`on.${event} has tools, but that event is not about a tool call.`];
  if (matcher && !isAboutCalls && UNMATCHED_EVENTS.includes(event))
    return [`on.${event} has a matcher, which that event ignores. Test the event in run.`];
  const values = isAboutCalls ? TOOLS : (MATCHED_FIELDS[event]?.values ?? []);
  for (const word of matcher?.match(/(?<=^|\|)\w+(?=$|\|)/g) ?? []) {
    const meant = correctSpelling(word, values) ?? word;
    if (meant !== word) return [`on.${event}.matcher: "${word}" matches nothing. Did you mean "${meant}"?`];
  }
  return (tools ?? []).flatMap((tool) =>
    toolFault(tool) ? `on.${event}.tools: "${tool}" ${toolFault(tool)}` : [],
  );
}

function optionFaults({ options = {} }: AnyHook): string[] {
  return Object.entries(options).flatMap(([key, schema]) => {
    if (key === "enabled") return "options.enabled is hookpack's own switch. Choose another name.";
    return validate(schema, undefined).fault ? `options.${key} needs a default, or to be optional.` : [];
  });
}

function commandFaults({ name, commands = {}, groupCommands }: AnyHook): string[] {
  const others = readCatalog().hooks.filter((each) => each.name !== name);
  const taken = ["help", ...[...VERBS, ...hookVerbs(others)].map((verb) => verb.name)];
  return (groupCommands ? [name] : Object.keys(commands).filter((each) => !commands[each]!.hidden))
    .filter((verb) => taken.includes(verb))
    .map((verb) => `"hookpack ${verb}" is taken. Rename the command, or set groupCommands.`);
}

/** `exported` is the default export of a hook's file. */
export function declarationFaults(exported: unknown): string[] {
  if (!isRecord(exported)) return ["It needs a default export: export default defineHook({ ... })"];
  // A check keeps its own fields, such as `run`, beside those of a hook.
  const schema = exported.run ? z.object(hookSchema.shape) : hookSchema;
  const malformed = [nameFault(exported.name) ?? [], schemaFaults(schema, exported)].flat();
  if (malformed.length > 0) return malformed;
  const hook = exported as AnyHook;
  const handlers = withShared(hook).flatMap(({ on }) => Object.entries(on));
  if (handlers.length === 0 && !hook.observe && !hook.commands) return ["on names no event."];
  return [
    ...handlers.flatMap(([event, declared]) => handlerFaults(event, declared)),
    ...optionFaults(hook),
    ...commandFaults(hook),
  ];
}
