/** The entries that the client accepts under `hooks`. */
import * as z from "zod/mini";

const described = <Schema extends z.ZodMiniType>(schema: Schema, text: string): Schema =>
  schema.check(z.describe(text));
const optional = <Schema extends z.ZodMiniType>(schema: Schema, text: string): z.ZodMiniOptional<Schema> =>
  described(z.optional(schema), text);

const filled = z.string().check(z.minLength(1, "must not be empty"));
const onFailure = optional(z.enum(["continue", "block"]), "What happens to the call when the hook fails.");
const model = optional(filled, "The model that answers.");
const prompt = described(filled, "The question. $ARGUMENTS stands for the event as JSON.");

const common = {
  if: optional(z.string(), "One permission rule, such as Bash(git push *). For tool events only."),
  timeout: optional(z.number().check(z.positive()), "In seconds."),
  statusMessage: optional(z.string(), "Shown while the hook runs."),
  once: optional(z.boolean(), "Run once only. Honoured in a Skill's frontmatter alone."),
};

export const ENTRY_FIELDS = {
  command: {
    type: z.literal("command"),
    command: described(z.string(), "A shell command, or with args a program."),
    args: optional(z.array(z.string()), "Arguments, passed without a shell."),
    shell: optional(z.enum(["bash", "powershell"]), "The shell that runs the command."),
    async: optional(z.boolean(), "Do not wait for the hook."),
    asyncRewake: optional(z.boolean(), "Do not wait, but wake the model if the hook exits with 2."),
    onFailure,
    ...common,
  },
  http: {
    type: z.literal("http"),
    url: described(z.url("must be a URL"), "Receives the event as a POST."),
    headers: optional(z.record(z.string(), z.string()), "Values may hold $NAME from allowedEnvVars."),
    allowedEnvVars: optional(z.array(z.string()), "The variables that headers may use."),
    onFailure,
    ...common,
  },
  mcp_tool: {
    type: z.literal("mcp_tool"),
    server: described(filled, "An MCP server that is already configured."),
    tool: described(filled, "The tool to call."),
    input: optional(z.record(z.string(), z.unknown()), "Its arguments. ${tool_input.x} is expanded."),
    onFailure,
    ...common,
  },
  prompt: {
    type: z.literal("prompt"),
    prompt,
    model,
    continueOnBlock: optional(z.boolean(), "Give the model the reason and go on, rather than end the turn."),
    ...common,
  },
  agent: { type: z.literal("agent"), prompt, model, ...common },
};

const { command, http, mcp_tool, prompt: question, agent } = ENTRY_FIELDS;
const unknownType = `must be one of ${Object.keys(ENTRY_FIELDS).join(", ")}`;
const matcher = optional(z.string(), "Names joined by |, or a regular expression.");

/** As the client reads it: unknown keys are passed over. */
export const lenientEntry = z.discriminatedUnion(
  "type",
  [z.object(command), z.object(http), z.object(mcp_tool), z.object(question), z.object(agent)],
  unknownType,
);
export const lenientGroup = z.object({ matcher, hooks: z.array(lenientEntry) });

const [first, ...others] = lenientEntry.def.options.map(({ shape }) => z.strictObject(shape));
const strictEntry = z.discriminatedUnion("type", [first!, ...others], unknownType);
/** For a preset's entries, in which an unknown key is a mistake. The client would erase it. */
export const strictGroup = z.strictObject({
  matcher,
  hooks: z.array(strictEntry).check(z.minLength(1, "must not be empty")),
});

export type Entry = z.output<typeof lenientEntry>;
export type CommandEntry = Extract<Entry, { type: "command" }>;

export type RunnableEntry = Extract<Entry, { type: "command" | "http" }>;

/** One entry, with its event and matcher. */
export interface Wiring {
  event: string;
  matcher?: string;
  entry: Entry;
}

/** The shape of the `hooks` key, with a group for each entry. */
export function asHooksKey(wirings: Wiring[]): Record<string, object[]> {
  const hooks: Record<string, object[]> = {};
  for (const wiring of wirings) (hooks[wiring.event] ??= []).push(groupOf(wiring));
  return hooks;
}

export function groupOf({ matcher, entry }: Wiring): object {
  return { ...(matcher !== undefined && { matcher }), hooks: [entry] };
}
