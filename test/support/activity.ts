import { hookpack } from "./run.ts";

/** The entries that `hookpack log --json` shows. */
export async function logged(space, ...flags) {
  const { stdout } = await hookpack(space, ["log", "--json", ...flags]);
  return stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
}
