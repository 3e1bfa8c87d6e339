/** Contenders that do the least that a mod could do for a job. */
import { resolve } from "node:path";
import { DISCARD, entry, writeEntries } from "../contenders.ts";
import type { Contender } from "../race.ts";
import type { Job } from "../steps.ts";
import type { Tool } from "./resident.ts";

function modOf(name: string, jobs: Job[], code: string): Contender {
  const setUp: Contender["setUp"] = (space) =>
    space.write({
      ".claude/skills/floor/.claude-plugin/plugin.json": { name: "floor" },
      ".claude/skills/floor/hooks/hooks.json": { modules: ["./register.mjs"] },
      ".claude/skills/floor/hooks/register.mjs": code,
    });
  return { name, jobs, setUp };
}

// It refuses one command, to show that it has loaded.
const GUARD = `event.command === "${DISCARD}" ? { deny: "No." } : next(event)`;

export const IDLE_MOD = modOf(
  "an idle mod",
  ["guard"],
  `export function register(on) { on("classic.PreToolUse", ($, event, next) => ${GUARD}); }`,
);

/** It hands each finished call to a resident process. A guard hands it over before it runs, too. */
export function residentMod(name: string, job: Job, tool: Tool): Contender {
  const script = resolve("scripts/bench/floors/resident.ts");
  const argv = [process.execPath, "--import", resolve("scripts/strip-types.mjs"), script, tool];
  const code = `let child;
async function ask($, event) {
  const { token } = await (child ??= $.process.open({ argv: ${JSON.stringify(argv)} }));
  await $.process.send({ token, text: JSON.stringify(event) + "\\n" });
  return JSON.parse((await $.process.read({ token })).text);
}
export function register(on) {
  ${job === "guard" ? `on("classic.PreToolUse", async ($, event, next) => (await ask($, event), ${GUARD}));` : ""}
  on("classic.PostToolUse", async ($, event, next) => {
    const text = await ask($, event);
    return text ? { additionalContext: [text] } : next(event);
  });
}`;
  return modOf(name, [job], code);
}

/** What any hook that tells the agent of the branch and the changes has to wait for. */
export const STATUS_AT_START: Contender = {
  name: "an idle mod and a Node start that runs git status",
  jobs: ["guard"],
  setUp(space) {
    IDLE_MOD.setUp(space);
    const command = `node -e 'child_process.spawnSync("git", ["status", "--short", "--branch"])'`;
    writeEntries(space, { SessionStart: entry(command) });
  },
};

/** It hides the settings' entries and opens a process for them, and notes the files at each prompt. */
const SERVING_MOD = `let child;
export function register(on) {
  on("settings.read", async ($, event, next) => {
    const read = await next(event);
    if (event.source !== undefined) return read;
    child ??= $.process.open({ argv: [${JSON.stringify(process.execPath)}, "-e", "process.stdin.resume()"] });
    return { ...read, value: { ...read.value, hooks: { SessionStart: read.value.hooks.SessionStart } } };
  });
  on("classic.UserPromptSubmit", async ($, event, next) => (await $.process.run(["git", "status"]), next(event)));
  on("classic.PreToolUse", ($, event, next) => ${GUARD});
}`;

/** The processes that a session's start needs with the mod, with no hook's code in them. */
export const PROCESSES_AT_START: Contender = {
  name: "the same with git log, an idle resident process and git status at the prompt",
  jobs: ["guard"],
  setUp(space) {
    modOf("", [], SERVING_MOD).setUp(space);
    const command = `node -e 'for (const verb of ["status", "log"]) child_process.spawnSync("git", [verb])'`;
    writeEntries(space, { SessionStart: entry(command), PreToolUse: entry(":") });
  },
};
