import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const envFileOf = (space) => join(space.root, "session-env", "hook-0.sh");

/** The variables that a command sees after the shell has run the env file, as the client has it do. */
export function shellEnvironment(space, { shell = "bash", env = {} } = {}) {
  const script = `. "$0" && "$1" -p "JSON.stringify(process.env)"`;
  const output = execFileSync(shell, ["-euc", script, envFileOf(space), process.execPath], {
    cwd: space.project,
    env: { ...space.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  return JSON.parse(output.toString());
}
