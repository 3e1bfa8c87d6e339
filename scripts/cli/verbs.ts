/** The CLI's own commands. Each one's code is loaded only when it runs. */
import type { Flag } from "../../hooks/lib/api/hook.ts";
import type { Call, Usage } from "../../hooks/lib/runtime/commands.ts";

interface Verb extends Usage {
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
const withoutBatches = {
  compat: { summary: "Run format and the checks after each call, for Copilot CLI and Cursor." },
};
const compat = { ...withoutBatches, "no-compat": { summary: "Go back to the usual entries." } };
const noMod = { "no-mod": { summary: "Leave out the mod, so that every event starts a process." } };
const mod = { ...noMod, mod: { summary: "Add the mod again." } };
const agents = (summary: string): Record<string, Flag> => ({ agents: { summary, value: "names" } });
const moreAgents = agents("Also serve these clients: codex, gemini or both, with a comma.");
const json = { json: { summary: "Print JSON." } };
const managed = { managed: { summary: "Read managed settings from this folder.", value: "dir" } };

const BY_NAME: Record<string, Verb> = {
  install: {
    summary: "Add presets, hooks or your own. With no name, choose from a list.",
    operands: "[preset|hook|file.json|file.ts...]",
    example: "typescript-preset",
    flags: { ...scope("project"), ...moreAgents, ...dryRun, ...yes, ...compat, ...mod },
    load: async () => (await import("./install.ts")).install,
  },
  uninstall: {
    summary: "Remove presets or hooks. With no name, remove all.",
    operands: "[name...]",
    example: "notify",
    flags: {
      ...scope("project, else local"),
      ...agents("Remove only the entries of these clients."),
      ...dryRun,
      ...yes,
    },
    load: async () => (await import("./uninstall.ts")).uninstall,
  },
  update: {
    summary: "Bring what is installed up to date, and rebuild your own hooks.",
    example: "--dry-run",
    flags: { ...scope("all that have an install"), ...moreAgents, ...dryRun, ...yes, ...compat, ...mod },
    load: async () => (await import("./update.ts")).update,
  },
  list: {
    summary: "Show the presets and hooks, their sizes, and what is installed.",
    example: "--json",
    flags: { ...scope("all"), ...json },
    load: async () => (await import("./list.ts")).list,
  },
  disable: {
    summary: "Switch hooks off, by default for you alone.",
    operands: "<hook> [hook...]",
    example: "notify",
    flags: { ...scope("local"), ...dryRun },
    load: async () => (await import("./enable.ts")).disable,
  },
  enable: {
    summary: "Switch hooks on again.",
    operands: "<hook> [hook...]",
    example: "notify",
    flags: { ...scope("local"), ...dryRun },
    load: async () => (await import("./enable.ts")).enable,
  },
  new: {
    summary: "Start a hook of your own, with its test, in .claude/hooks/.",
    operands: "<name>",
    example: "no-friday-merge",
    flags: dryRun,
    load: async () => (await import("./new.ts")).newHook,
  },
  copy: {
    summary: "Write one hook as a single file, and print its settings entry.",
    operands: "<hook> <dir>",
    example: "shell-guard .claude/hooks",
    flags: {
      source: { summary: "Write its TypeScript instead, to adapt and install." },
      json: { summary: "Print only the entry." },
      ...withoutBatches,
      ...dryRun,
      ...yes,
    },
    load: async () => (await import("./copy.ts")).copy,
  },
  attach: {
    summary: "Give hooks to a Skill or an agent, through its frontmatter.",
    operands: "<SKILL.md|agent.md> <hook> [hook...]",
    example: ".claude/skills/deploy/SKILL.md shell-guard",
    flags: {
      once: { summary: "Run only once for each event and tool. For Skills." },
      "status-message": { summary: "What the client shows while the hooks run.", value: "text" },
      ...dryRun,
      ...yes,
    },
    load: async () => (await import("./attach.ts")).attach,
  },
  detach: {
    summary: "Take hooks from a Skill or an agent. With no hook, take all.",
    operands: "<SKILL.md|agent.md> [hook...]",
    example: ".claude/skills/deploy/SKILL.md shell-guard",
    flags: { ...dryRun, ...yes },
    load: async () => (await import("./attach.ts")).detach,
  },
  plugin: {
    summary: "Write a preset as a plugin with a marketplace manifest.",
    operands: "<preset|file.json> <dir>",
    example: "safety-preset ../safety-plugin",
    flags: {
      name: { summary: "Its name. Default: hookpack- and the preset's.", value: "name" },
      owner: { summary: "The person or team that the manifests name.", value: "name" },
      ...noMod,
      ...withoutBatches,
      ...dryRun,
      ...yes,
    },
    load: async () => (await import("./plugin.ts")).plugin,
  },
  doctor: {
    summary: "Check that all hooks here work, whoever wrote them.",
    example: "--fix",
    flags: {
      fix: { summary: "Mend the mechanical faults in settings, and keep a backup." },
      yes: { summary: "With --fix on a terminal, do not ask.", short: "y" },
      ...dryRun,
      ...managed,
      ...json,
    },
    load: async () => (await import("./doctor.ts")).doctor,
  },
  status: {
    summary: "Show the running processes and their memory, in all projects or in --project.",
    example: "--json",
    flags: json,
    load: async () => (await import("./processes.ts")).status,
  },
  stop: {
    summary: "End the running processes, in all projects or in --project.",
    example: "--project .",
    load: async () => (await import("./processes.ts")).stop,
  },
  try: {
    summary: "Show which hooks match an event and, with --run, what comes of it.",
    operands: "<event>",
    example: 'PreToolUse --tool Bash --command "rm -rf src" --run',
    flags: {
      run: { summary: "Run the matching hooks. The tool call itself never runs." },
      tool: { summary: "The tool. Default: Bash, or Write with --file.", value: "name" },
      command: { summary: "The shell command.", value: "text" },
      file: { summary: "The file that the tool is given.", value: "path" },
      content: { summary: "What a Write or an Edit puts there.", value: "text" },
      input: { summary: "More of the tool's input.", value: "json" },
      prompt: { summary: "The person's prompt.", value: "text" },
      source: { summary: "What other events' matchers see, such as resume.", value: "name" },
      mode: { summary: "The permission mode. Default: default.", value: "mode" },
      ...managed,
      ...json,
    },
    load: async () => (await import("./try.ts")).tryEvent,
  },
};

export const VERBS = Object.entries(BY_NAME).map(([name, verb]) => ({ name, ...verb }));
