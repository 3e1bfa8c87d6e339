import type { Command, Flag } from "../api/commands.ts";

const json: Flag = { summary: "Print JSON." };
const review = (): Promise<typeof import("./review.ts")> => import("./review.ts");

/** The person's commands: status, diff, apply, discard and restore. */
export const reviewCommands: Record<string, Command<unknown>> = {
  status: {
    summary: "List the changes that wait in the sandbox.",
    operands: "[paths...]",
    example: "--json",
    flags: { json },
    run: async (call) => (await review()).status(call),
  },
  diff: {
    summary: "Show what apply would do to the real files.",
    operands: "[paths...]",
    example: "src",
    flags: { json },
    run: async (call) => (await review()).diff(call),
  },
  apply: {
    summary: "Write the changes to the real files, merging where those have changed too.",
    operands: "[paths...]",
    example: "src/index.ts",
    flags: { force: { summary: "On a conflict take the copy. The overwritten text is saved." } },
    run: async (call) => (await review()).apply(call),
  },
  discard: {
    summary: "Drop changes from the sandbox. They are saved for restore.",
    operands: "[paths...]",
    example: "src/index.ts",
    run: async (call) => (await review()).discard(call),
  },
  restore: {
    summary: "Undo a discard, the latest by default.",
    operands: "[id]",
    example: "3fa9c1",
    run: async (call) => (await review()).restore(call),
  },
};
