/** Contenders that do the least that a mod could do for a job. */
import { type ChildProcess, execSync, spawn } from "node:child_process";
import { join, resolve } from "node:path";
import type { Workspace } from "../../../hooks/lib/testing/workspace.ts";
import { DISCARD, entry, writeEntries } from "../contenders.ts";
import type { Project } from "../day/project.ts";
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

const nodeRunning = (script: string): string[] => [
  process.execPath,
  "--import",
  resolve("scripts/strip-types.mjs"),
  resolve("scripts/bench/floors", script),
];

/** It hands each finished call to a process. A guard hands it over before it runs, too. */
function handingOver(name: string, jobs: Job[], argv: string[]): Contender {
  const code = `let child, last;
// Calls that the model makes together end together.
const ask = ($, event) => (last = exchange($, event, last));
async function exchange($, event, earlier) {
  await earlier;
  const { token } = await (child ??= $.process.open({ argv: ${JSON.stringify(argv)} }));
  await $.process.send({ token, text: JSON.stringify(event) + "\\n" });
  return JSON.parse((await $.process.read({ token })).text);
}
export function register(on) {
  ${jobs.includes("guard") ? `on("classic.PreToolUse", async ($, event, next) => (await ask($, event), ${GUARD}));` : ""}
  on("classic.PostToolUse", async ($, event, next) => {
    const text = await ask($, event);
    return text ? { additionalContext: [text] } : next(event);
  });
}`;
  return modOf(name, jobs, code);
}

export const residentMod = (name: string, job: Job, tool: Tool): Contender =>
  handingOver(name, [job], [...nodeRunning("resident.ts"), tool]);

/** Its tools outlast the day's sessions, so each session's mod only starts a relay to them. */
export function warmTools({ library }: Project, config: string): Contender {
  const [name, jobs] = ["one warm call of each tool for each edit", ["types", "lint"] as Job[]];
  const RELAY = "process.stdin.pipe(net.connect(process.argv[1])).pipe(process.stdout)";
  let tools: ChildProcess | undefined;
  function setUp(space: Workspace): void {
    const socket = join(space.root, "floor");
    const [node, ...words] = [...nodeRunning("day.ts"), socket, config, library.folder];
    tools = spawn(node!, words, { cwd: space.project, stdio: "inherit" });
    execSync(`until [ -S "${socket}" ]; do sleep 0.1; done`, { timeout: 60_000 });
    handingOver(name, jobs, [node!, "-e", RELAY, socket]).setUp(space);
  }
  return { name, jobs, setUp, tearDown: () => tools?.kill(), warmsUp: true };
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

/** It hides the settings' entries and opens a process for them. */
const SERVING_MOD = `let child;
export function register(on) {
  on("settings.read", async ($, event, next) => {
    const read = await next(event);
    if (event.source !== undefined) return read;
    child ??= $.process.open({ argv: [${JSON.stringify(process.execPath)}, "-e", "process.stdin.resume()"] });
    return { ...read, value: { ...read.value, hooks: { SessionStart: read.value.hooks.SessionStart } } };
  });
  on("classic.UserPromptSubmit", ($, event, next) => next(event));
  on("classic.PreToolUse", ($, event, next) => ${GUARD});
}`;

/** The processes that a session's start needs with the mod, with no hook's code in them. */
export const PROCESSES_AT_START: Contender = {
  name: "the same with git log and an idle resident process",
  jobs: ["guard"],
  setUp(space) {
    modOf("", [], SERVING_MOD).setUp(space);
    const command = `node -e 'for (const verb of ["status", "log"]) child_process.spawnSync("git", [verb])'`;
    writeEntries(space, { SessionStart: entry(command), PreToolUse: entry(":") });
  },
};
