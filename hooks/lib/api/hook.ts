import type * as z from "zod/mini";
import type { EventName, HookEvent } from "./events.ts";
import type { Outcome, OutcomeOf } from "./outcomes.ts";

/** What one hook did with one event. */
export interface HookResult {
  hook: string;
  outcome?: Outcome;
  error?: string;
  durationMs: number;
}

export interface Context<Options> {
  options: Options;
  /** The root of the project, or of the worktree that the agent has entered. */
  project: string;
  /** This hook's own script. `commandLine` in `command-line.ts` makes a runnable command of it. */
  script: string;
  /**
   * The person installed this copy for all projects, so this project may be a stranger's. Run none of its
   * code, such as a tool's config file, before the agent has been allowed to change a file.
   */
  installedByPerson?: boolean;
}

export interface EventContext<Options> extends Context<Options> {
  /** The hooks that ran before this one in this process. */
  earlier: readonly HookResult[];
  /** Every enabled hook in this process, whether or not it handles this event. */
  running: readonly string[];
}

export interface Handler<Name extends EventName, Options> {
  /** Exact names joined by `|`: tools for tool events, else the event's source or type. */
  matcher?: string;
  /** In seconds. */
  timeout: number;
  /** Answered when wired by hand, but never registered by the installer. */
  manual?: boolean;
  /** The part of a manual handler's matcher that an install registers all the same. */
  installedFor?: string;
  run: (
    event: HookEvent<Name>,
    context: EventContext<Options>,
  ) => OutcomeOf<Name> | void | Promise<OutcomeOf<Name> | void>;
}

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

export interface Command<Options> {
  summary: string;
  /** The operands, such as `<file> [more...]`. Their number is checked before `run`. */
  operands?: string;
  /** The arguments of a typical call, without the command's name. */
  example: string;
  /** `--project` and `--help` come with every command. */
  flags?: Record<string, Flag>;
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
export interface Lack {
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
  lacks?: (context: SetupContext<Options>) => Lack[] | Promise<Lack[]>;
  install?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
  uninstall?: (context: SetupContext<Options>) => FileChange[] | Promise<FileChange[]>;
}

/**
 * How far a project's committed files are heeded for one option.
 * - `harmless`: always.
 * - `tightens`: always for a list, which is joined with the other files' lists, and for `true`.
 * - `personal`: never.
 */
export type OptionTrust = "harmless" | "tightens" | "personal";

export interface Hook<Schema extends z.ZodMiniObject = z.ZodMiniObject, Options = z.output<Schema>> {
  name: string;
  summary: string;
  /** Hooks on one event run from the lowest order to the highest. */
  order: number;
  /** `stop` makes a guard: before a tool call, a failure stops the call. */
  onError: "stop" | "warn";
  /**
   * Every key needs a default or is optional, and has a description. A function, so that zod is
   * loaded only when someone has set an option.
   */
  options: () => Schema;
  /** What the schema makes of no options at all. The build fills it in. */
  defaults?: object;
  /** A project cannot set an option that is not named here, unless the hook is installed in that project. */
  trust?: {
    [Key in keyof z.output<Schema>]?: OptionTrust | ((value: never, project: string) => OptionTrust);
  };
  /** It runs the project's own tools, so the person's copy gives way to one that the project runs. */
  runsProjectTools?: boolean;
  on: { [Name in EventName]?: Handler<Name, Options> };
  /** Called last, on every event for which a process runs anyway. `earlier` holds all results. */
  observe?: (event: HookEvent, context: EventContext<Options>) => void | Promise<void>;
  commands?: Record<string, Command<Options>>;
  /** The CLI offers the commands as `hookpack <hook> <command>`, not as `hookpack <command>`. */
  groupCommands?: boolean;
  setup?: Setup<Options>;
}

export type OptionsOf<Options extends () => z.ZodMiniObject> = z.output<ReturnType<Options>>;

/** A hook as the runtime and the build handle it, with its options' type forgotten. */
export type AnyHook = Hook<z.ZodMiniObject, never>;

export function defineHook<Schema extends z.ZodMiniObject>(hook: Hook<Schema>): Hook<Schema> {
  return hook;
}
