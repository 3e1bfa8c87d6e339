import type { Command, Flag } from "../api/hook.ts";
import type { review } from "./review.ts";
import { sandboxOf } from "./store.ts";

const json: Flag = { summary: "Print JSON." };
const run =
  (verb: Parameters<typeof review>[0]): Command<unknown>["run"] =>
  async (call) =>
    (await import("./review.ts")).review(verb, call);

/** The person's commands, and the one that copies the project in the background. */
export const reviewCommands: Record<string, Command<unknown>> = {
  status: {
    summary: "List the changes that wait in the sandbox, and the last test result.",
    operands: "[paths...]",
    example: "--json",
    flags: { json },
    run: run("status"),
  },
  diff: {
    summary: "Show what apply would do to the real files.",
    operands: "[paths...]",
    example: "src",
    flags: { json },
    run: run("diff"),
  },
  apply: {
    summary: "Write the changes to the real files, merging where those have changed too.",
    operands: "[paths...]",
    example: "src/index.ts",
    flags: { force: { summary: "On a conflict, take the sandbox's file." } },
    run: run("apply"),
  },
  undo: {
    summary: "Take back the latest apply. Its changes wait in the sandbox again.",
    flags: { force: { summary: "On a conflict, take the file as it was before the apply." } },
    run: run("undo"),
  },
  discard: {
    summary: "Drop changes from the sandbox. They are saved for restore.",
    operands: "[paths...]",
    example: "src/index.ts",
    run: run("discard"),
  },
  restore: {
    summary: "Undo a discard, the latest by default.",
    operands: "[id]",
    example: "3fa9c1",
    run: run("restore"),
  },
  start: {
    summary: "Copy the project or bring the copy up to date, and remove expired sandboxes.",
    hidden: true,
    run: async ({ project }) => (await import("./work.ts")).start(sandboxOf(project)),
  },
};
