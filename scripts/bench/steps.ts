/** The words in which the model's script is written. */
import type { Call } from "../scripted-client/mock-api.ts";

/** "nothing" is nobody's job: its proof must never hold. */
export type Job = "guard" | "format" | "types" | "lint" | "nothing";

/** One reply of the model. With no calls, it tries to end its turn. */
export interface Step {
  calls: Call[];
  /** All that the hooks tell the model in return. By default, nothing. */
  told?: RegExp;
  /** By default every call runs and succeeds. */
  outcome?: "fails" | "refused";
  subagent?: Step[];
  /** The benchmarks keep its time under this name. */
  label?: string;
  /** Untimed work. */
  before?: () => void;
  /** Whether a job was done, given what the model saw next. */
  proofs?: Partial<Record<Job, (saw: string) => boolean>>;
}

/** A prompt and the work on it. The last attempt to end the turn, which must pass, is implied. */
export interface Turn {
  prompt: string;
  /** A shell command that the person runs first. */
  person?: string;
  /** By default the conversation goes on. */
  start?: "startup" | "resume" | "compact";
  /** Whatever hookpack left running is ended first. */
  isCold?: boolean;
  /** Where the client is started, if not at the root. */
  folder?: string;
  steps: Step[];
}

export const call = (tool: string, input: Call["input"]): Step => ({ calls: [{ tool, input }] });
export const bash = (command: string): Step => call("Bash", { command });
export const grep = (pattern: string): Step => call("Grep", { pattern, output_mode: "content" });
export const glob = (pattern: string): Step => call("Glob", { pattern });
export const together = (...steps: Step[]): Step => ({ calls: steps.flatMap(({ calls }) => calls) });
export const told = (message: RegExp, step: Step): Step => ({ ...step, told: message });
export const failing = (step: Step): Step => ({ ...step, outcome: "fails" });
export const refused = (message: RegExp, step: Step): Step => ({
  ...told(message, step),
  outcome: "refused",
});
export const sentBack = (message: RegExp): Step => told(message, { calls: [] });

export const oneTurn = (steps: Step[]): Turn[] => [{ prompt: "Go.", start: "startup", steps }];

export function delegate(prompt: string, subagent: Step[]): Step {
  return { ...call("Agent", { description: "Help", prompt, run_in_background: false }), subagent };
}

export interface FileTools {
  read: (file: string) => Step;
  write: (file: string, content: string) => Step;
  edit: (file: string, from: string, to: string) => Step;
  replaceAll: (file: string, from: string, to: string) => Step;
}

/** Models send absolute paths. */
export function fileTools(root: string): FileTools {
  const replacing =
    (replace_all: boolean): FileTools["edit"] =>
    (file, old_string, new_string) =>
      call("Edit", { file_path: `${root}/${file}`, old_string, new_string, replace_all });
  return {
    read: (file) => call("Read", { file_path: `${root}/${file}` }),
    write: (file, content) => call("Write", { file_path: `${root}/${file}`, content }),
    edit: replacing(false),
    replaceAll: replacing(true),
  };
}
