/** How a hook is declared. Its settings entries, its options' schema and its reference page derive from this. */
import type { AfterReply, Background } from "../state/background.ts";
import type { EventName, HookEvent, ToolKind } from "./events.ts";
import type { Decision, Outcome, OutcomeOf } from "./outcomes.ts";

/**
 * Hooks run stage by stage, in this order. Before a tool call, a `guard` or `redirect` hook that fails
 * stops the call. Any other failure is reported to the person, and work goes on. The hooks of the `check`
 * stage run side by side.
 */
export const STAGES = ["guard", "main", "redirect", "format", "generate", "check", "test", "report"] as const;

export type Stage = (typeof STAGES)[number];

/** What one hook did with one event. */
export interface HookResult {
  hook: string;
  outcome?: Outcome;
  error?: string;
  /** What was thrown. */
  cause?: unknown;
  /** Where an `ask` became a refusal: the hook's own reason, without the runtime's advice before it. */
  question?: string;
  durationMs: number;
}

export interface Context<Options = unknown> {
  options: Options;
  /** The root of the project, or of the worktree that the agent has entered. */
  project: string;
  /** Node's arguments that start this hook, up to one of its commands. `commandLine` makes shell text of them. */
  script: string[];
  /**
   * The person installed this copy for all projects, so this project may be a stranger's. Run none of its
   * code, such as a tool's config file, before the agent has been allowed to change a file.
   */
  installedByPerson?: boolean;
}

export interface EventContext<Options = unknown> extends Context<Options> {
  /** The strongest decision of the hooks that have run so far. */
  decision?: Decision;
  /** Calls `work` once for this event, however many hooks ask, and gives each the same result. */
  shared: <Value>(work: (event: never, project: string, shared: EventContext["shared"]) => Value) => Value;
  afterReply: AfterReply;
  /** The file that an earlier hook has sent this call to instead. */
  redirectTo?: string;
  /** For a shared hook that speaks for those that use it: gives `outcome` under the name of one of them. */
  answerFor: (hook: string, outcome: Outcome) => void;
}

/** A kind of tool, or a tool's name in which `*` stands for any text, such as `mcp__github__*`. */
export type ToolFilter = ToolKind | (string & {});

type KindOf<Tool> = Tool extends "Bash" | "PowerShell"
  ? "shell"
  : Tool extends "NotebookEdit"
    ? "notebook"
    : Uncapitalize<Tool & string>;

/** When `tools` holds only kinds, or the client's tools of those kinds, the calls have the kinds' fields. */
type OnlyFor<Event, Tool> = [KindOf<Tool>] extends [ToolKind]
  ? { [Key in keyof Event]: Key extends "call" ? Extract<Event[Key], { kind: KindOf<Tool> }> : Event[Key] }
  : Event;

/** Return nothing to stay quiet. */
export type Run<Name extends EventName, Options, Tool = string> = (
  event: OnlyFor<HookEvent<Name>, Tool>,
  context: EventContext<Options>,
) => OutcomeOf<Name> | void | Promise<OutcomeOf<Name> | void>;

export type { Background };

export interface Handler<Name extends EventName, Options, Tool extends ToolFilter = string> {
  /** For events about tool calls: only these tools. */
  tools?: readonly Tool[];
  /** As in the client's settings: for a session's source, a notification's type and the like. */
  matcher?: string;
  /** In seconds. Default: 30. */
  timeout?: number;
  /**
   * It only records, so the agent need not wait for it. After a call, a `follow-up` handler may be left out
   * unless a hook has asked for it with `followUp`. An `awaited` handler is a follow-up that the agent does
   * wait for, so that it can change the output. The mod, which starts no process, leaves that one out only
   * after `waiveFollowUp`.
   */
  background?: Background;
  /**
   * For PostToolBatch, and asked before each call: whether it would only record a batch of that one call.
   * If all hooks say so, the agent does not wait for the batch.
   */
  onlyRecords?: (event: HookEvent<"PreToolUse">, context: Context<Options>) => boolean;
  run: Run<Name, Options, Tool>;
}

type On<Name extends EventName, Options, Tool extends ToolFilter = string> =
  Run<Name, Options> | Handler<Name, Options, Tool>;

type Handlers<Options, Before extends ToolFilter, After extends ToolFilter> = {
  [Name in Exclude<EventName, "PreToolUse" | "PostToolUse">]?: On<Name, Options>;
} & { PreToolUse?: On<"PreToolUse", Options, Before>; PostToolUse?: On<"PostToolUse", Options, After> };

/** The part of a zod schema that hookpack needs. Every flavour of zod has it, so the runtime carries none itself. */
export interface OptionSchema<Value = unknown> {
  readonly "~standard": {
    readonly validate: (value: unknown) => unknown;
    readonly types?: { readonly output: Value } | undefined;
  };
}

export type OptionSchemas = Record<string, OptionSchema>;

export type OptionsOf<Schemas extends OptionSchemas> = {
  [Key in keyof Schemas]: NonNullable<Schemas[Key]["~standard"]["types"]>["output"];
};

/**
 * How far a project's committed files are heeded for one option.
 * - `harmless`: always.
 * - `tightens`: always for a list, which is joined with the other files' lists, and for `true`.
 * - `joins`: only for a hook that is installed in the project. The list is then joined in the same way.
 * - `personal`: never.
 */
export type OptionTrust = "harmless" | "tightens" | "joins" | "personal";

export interface Flag {
  summary: string;
  /** The placeholder for the flag's value. A flag without one is a switch. */
  value?: string;
  short?: string;
}

export interface CommandContext<Options> extends Context<Options> {
  args: string[];
  flags: Record<string, string | boolean | undefined>;
  /** Writes one line to standard output. */
  print: (line: string) => void;
}

/** A hook's own command, such as `undo`. */
export interface Command<Options> {
  summary: string;
  /** The operands, such as `<file> [more...]`. Their number is checked before `run`. */
  operands?: string;
  /** The arguments of a typical call, without the command's name. */
  example?: string;
  /** `--project` and `--help` come with every command. */
  flags?: Record<string, Flag>;
  /** Under the mod, the person can also run it as `/<slash>`. The client keeps its own names, such as `undo`. */
  slash?: string;
  /** For the hook's own use, such as starting a helper process. */
  hidden?: boolean;
  /** Returns the exit code, 0 if none. Throw `UsageError` for a wrong call. */
  run: (context: CommandContext<Options>) => number | void | Promise<number | void>;
}

export interface SetupContext<Options> {
  options: Options;
  project: string;
  scope: "project" | "local";
  /** `node <script>` for this hook, fit for a file that will be committed. */
  command: string;
}

/** Something that the hook needs and the project lacks. `fix` is a command that mends it. */
export interface SetupProblem {
  problem: string;
  fix?: string;
}

/** The whole new content of a file, by its absolute path. No content removes the file. */
export interface FileChange {
  path: string;
  content?: string;
}

/**
 * A hook's part in installing. These only read: the installer shows or writes what they return. They
 * run on every install and update, so they must be quick and repeatable, and never in user scope.
 */
export interface Setup<Options> {
  problems?: (context: SetupContext<Options>) => SetupProblem[] | Promise<SetupProblem[]>;
  install?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
  uninstall?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
}

export interface Hook<
  Schemas extends OptionSchemas = OptionSchemas,
  Options = OptionsOf<Schemas>,
  Before extends ToolFilter = string,
  After extends ToolFilter = string,
> {
  /** Lower-case words with hyphens, as in the file's name. */
  name: string;
  /** One sentence, for lists and the install summary. */
  summary?: string;
  /** Default: `main`. */
  stage?: Stage;
  /** A zod schema for each key of this hook's section in hookpack.json. Each needs a default or is optional. */
  options?: Schemas;
  /** A project cannot set an option that is not named here, unless the hook is installed in that project. */
  trust?: {
    [Key in keyof Schemas]?: OptionTrust | ((value: never, project: string) => OptionTrust | undefined);
  };
  /** It runs the project's own tools, so the person's copy gives way to one that the project runs. */
  runsProjectTools?: boolean;
  on: Handlers<Options, Before, After>;
  /** Hooks that do work for this one. Each runs once an event, and answers under the name of the first to use it. */
  uses?: readonly AnyHook[];
  /** For the sandbox: runs before all hooks on each event that this one handles, since it decides where they work. */
  enter?: (event: HookEvent, context: Context<Options>) => Promise<void>;
  /** Sees all the results of each event for which hookpack runs anyway. It adds no settings entry. */
  observe?: (
    event: HookEvent,
    context: Context<Options> & { afterReply: AfterReply },
    results: readonly HookResult[],
  ) => void | Promise<void>;
  /** A few words for the mod's status line while something waits, or else nothing. It only reads, and quickly. */
  status?: (
    context: Context<Options> & { sessionId: string },
  ) => string | undefined | Promise<string | undefined>;
  commands?: Record<string, Command<Options>>;
  /** The CLI offers the commands as `hookpack <hook> <command>`, not as `hookpack <command>`. */
  groupCommands?: boolean;
  setup?: Setup<Options>;
}

/** A hook as the runtime and the build handle it, with the types of its options and calls forgotten. */
export type AnyHook = Omit<Hook<OptionSchemas, never>, "on"> & {
  on: { [Name in EventName]?: unknown };
  /** Set by the build for a hook that a team wrote or adapted. */
  isOwn?: boolean;
  /** For such a hook: a notice, if its source has changed since this bundle was built. */
  staleBuild?: (bundle: string, project: string) => string[];
};
export type AnyHandler = Handler<EventName, never>;

export function failsClosed({ stage }: Pick<AnyHook, "stage">): boolean {
  return stage === "guard" || stage === "redirect";
}

export function stageIndex({ stage = "main" }: Pick<AnyHook, "stage">): number {
  return STAGES.indexOf(stage);
}

/** Declares a hook. Make the result its file's default export. */
export function defineHook<
  Schemas extends OptionSchemas = Record<never, never>,
  const Before extends ToolFilter = string,
  const After extends ToolFilter = string,
>(hook: Hook<Schemas, OptionsOf<Schemas>, Before, After>): Hook<Schemas, OptionsOf<Schemas>, Before, After> {
  return hook;
}
