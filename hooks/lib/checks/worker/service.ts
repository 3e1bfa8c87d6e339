/** How a hook declares the part of it that stays warm in the project's worker. */
import type { Command } from "../../api/hook.ts";
import { sendQueued } from "./connection.ts";
import { serve } from "./serve.ts";
import { runWorker } from "./server.ts";

export interface ServiceContext {
  project: string;
  /** Call this before loading a tool or config: once a file's content changes, a new process takes over. */
  restartOnChange: (...files: string[]) => void;
  /** Whether another call is waiting for this one to end. */
  isAwaited: () => boolean;
}

/**
 * A module whose exports are its methods. Calls run one at a time, with the project as the working
 * directory, and inputs and answers travel as JSON. Any call may be the first in a new process.
 */
export type Service = Record<string, (input: never, context: ServiceContext) => unknown>;

/** The hidden commands by which a hook's script becomes the worker, or one of its services. */
export function workerCommands(load: () => Promise<Service>): Record<string, Command<unknown>> {
  return {
    worker: {
      summary: "Runs the project's worker.",
      hidden: true,
      run: ({ project, script }) => runWorker(project, script),
    },
    warm: {
      summary: "Hands the queued requests to the worker, starting it first.",
      hidden: true,
      run: ({ project, script }) => sendQueued(project, script),
    },
    service: {
      summary: "Answers the process that started it.",
      hidden: true,
      run: ({ project }) => serve(project, load),
    },
  };
}
