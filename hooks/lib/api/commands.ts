/** A hook's own commands, such as `undo`. */
import type { Context } from "./context.ts";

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
