/** The CLI's own commands. Each one's code is loaded only when it runs. */
import type { Flag } from "../../hooks/lib/hook.ts";
import type { Call, Usage } from "../../hooks/lib/runtime/commands.ts";

export interface Verb extends Usage {
  name: string;
  load: () => Promise<(call: Call) => number | void | Promise<number | void>>;
}

const scope = (fallback: string): Record<string, Flag> => ({
  scope: {
    summary: `project, local (only you, here) or user (you, everywhere). Default: ${fallback}.`,
    value: "scope",
  },
});
const dryRun = { "dry-run": { summary: "Show the changes and write nothing." } };
const yes = { yes: { summary: "Replace or remove files that you edited, without asking.", short: "y" } };
const compat = {
  compat: { summary: "Use only events that old clients know. Later commands remember this." },
  "no-compat": { summary: "Go back to the entries for current clients." },
};

export const VERBS: Verb[] = [
  {
    name: "install",
    summary: "Add presets or hooks. With no name, choose from a list.",
    operands: "[preset|hook|file.json...]",
    example: "typescript-preset",
    flags: { ...scope("project"), ...dryRun, ...yes, ...compat },
    load: async () => (await import("./install.ts")).install,
  },
  {
    name: "uninstall",
    summary: "Remove presets or hooks. With no name, remove all.",
    operands: "[name...]",
    example: "notify",
    flags: { ...scope("project, else local"), ...dryRun, ...yes },
    load: async () => (await import("./uninstall.ts")).uninstall,
  },
  {
    name: "update",
    summary: "Bring what is installed up to this version of hookpack.",
    example: "--dry-run",
    flags: { ...scope("project, else local"), ...dryRun, ...yes, ...compat },
    load: async () => (await import("./update.ts")).update,
  },
];
