import { spawnSync } from "node:child_process";
import { expect } from "vitest";
import { agentIn } from "./agent.ts";
import { fire } from "./run.ts";
import { workspace } from "./workspace.ts";

export const QUIET = { code: 0, stdout: "", stderr: "" };

/** A committed project that has `packages`, and an agent in it whose events go to `hooks` as `fire` takes them. */
export function toolProject(
  hooks,
  files,
  packages: string[] = [],
  { env = {}, events = undefined as any } = {},
) {
  const space = workspace({ ".gitignore": "node_modules\n", ...files });
  for (const name of packages) space.link(name);
  const agent = agentIn(space, (payload) => fire(space, hooks, payload, { env }), { events });
  /** Runs a tool's own command line in the project. */
  const cli = (program, ...args) =>
    spawnSync(program.includes("/") ? space.path(`node_modules/${program}`) : program, args, {
      cwd: space.project,
      env: space.env,
      encoding: "utf8",
    });
  return { space, agent, cli };
}

/** Has the agent write `files` and `format` format them, then does the same with the tool's own command. */
export async function formatBothWays({ space, agent, cli }, files, command: string[]) {
  const readAll = () => Object.fromEntries(Object.keys(files).map((file) => [file, space.read(file)]));
  for (const [file, text] of Object.entries(files))
    expect(await agent.write(file, text)).toMatchObject(QUIET);
  const byHook = readAll();
  space.write(files);
  cli(...command);
  return {
    byHook,
    byTool: readAll(),
    changed: Object.keys(files).filter((file) => byHook[file] !== files[file]),
  };
}
