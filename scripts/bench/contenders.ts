/** hookpack, its peers and the floors. */
import { execFileSync } from "node:child_process";
import { resolve } from "node:path";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";
import type { Run } from "../scripted-client/claude.ts";
import { tool } from "./day/project.ts";
import { flags } from "./flags.ts";
import type { Contender } from "./race.ts";
import type { Job } from "./steps.ts";

const SETTINGS = ".claude/settings.json";
/** What a guard is shown to refuse. It runs only in a throwaway project. */
export const DISCARD = "git reset --hard";

export function cli({ project, env }: Workspace, args: string[], build = "."): string {
  const words = [resolve(build, "dist/hookpack.cjs"), ...args];
  return execFileSync(process.execPath, words, { cwd: project, env, encoding: "utf8", stdio: "pipe" });
}

const ranEntry = ({ hookRuns }: Run): boolean =>
  hookRuns.some(({ hook_event }) => hook_event === "PreToolUse");

export type Ways = Partial<Record<"withMod" | "withoutMod" | "copied" | "otherBuild", Contender>>;

/** The ways in which a preset or hook is measured. A slow race plays it without the mod only on request. */
export function hookpack(
  name: string,
  jobs: Job[],
  { isSlow = false, floors = [] as Contender[], floorsWithoutMod = [] as Contender[] } = {},
): Ways {
  const way = (title: string, options: string[], build?: string): Contender => ({
    name: title,
    jobs,
    warmsUp: true,
    setUp: (space) => cli(space, ["install", name, ...options], build),
  });
  const withMod: Contender = {
    ...way("with the mod", []),
    floors,
    isGenuine: (run, alive) => !ranEntry(run) && alive.some(({ command }) => /resident/i.test(command)),
  };
  const withoutMod =
    isSlow && !flags["both-ways"]
      ? undefined
      : { ...way("without the mod", ["--no-mod"]), floors: floorsWithoutMod, isGenuine: ranEntry };
  const otherBuild = flags.against ? way("the other build", [], flags.against) : undefined;
  return { withMod, withoutMod, otherBuild };
}

export const COPIED_GUARD: Contender = {
  name: "a copied shell-guard",
  jobs: ["guard"],
  setUp: (space) =>
    space.write({ [SETTINGS]: cli(space, ["copy", "shell-guard", ".claude/hooks", "--json"]) }),
  floors: [
    {
      // Node 20 has no code cache for the file that it is started with.
      name: "a Node start that only parses that file",
      jobs: [],
      isGenuine: ranEntry,
      setUp(space) {
        COPIED_GUARD.setUp(space);
        writeEntries(space, { PreToolUse: entry("node --check .claude/hooks/shell-guard.cjs") });
      },
    },
  ],
};

/** An event's entries in the settings: one, or none without a command. */
export const entry = (command?: string, matcher?: string): object[] =>
  command ? [{ matcher, hooks: [{ type: "command", command }] }] : [];

export const writeEntries = (space: Workspace, hooks: Record<string, object[]>): void =>
  space.write({ [SETTINGS]: { hooks } });

/** Hooks as people write them: a command before each shell call, and a script after each edit of `$file`. */
export function byHand(
  name: string,
  jobs: Job[],
  hooks: { beforeShell?: string; afterEdit?: string },
): Contender {
  const script = hooks.afterEdit && `file=$(sed 's/.*"file_path":"\\([^"]*\\)".*/\\1/')\n${hooks.afterEdit}`;
  const events = { PreToolUse: entry(hooks.beforeShell, "Bash"), PostToolUse: entry(script, "Edit|Write") };
  return { name, jobs, setUp: (space) => writeEntries(space, events) };
}

export const safetyNetCommand = (): string => `node "${tool(".bin/cc-safety-net")}" hook --claude-code`;

export const EMPTY_NODE: Contender = {
  ...byHand("an empty Node start", [], { beforeShell: "node -e 0" }),
  isGenuine: ranEntry,
};

/** Output can only be hidden by an entry that the client waits for, even if that ends in the shell. */
export const EMPTY_ENTRIES: Contender = {
  name: "the same with an empty entry after the call",
  jobs: [],
  isGenuine: ranEntry,
  setUp: (space) => writeEntries(space, { PreToolUse: entry("node -e 0"), PostToolUse: entry(":") }),
};
