import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The id and address of the workspace's worker, if it has one. */
export function workerOf(space) {
  try {
    const projects = join(space.state, "projects");
    return JSON.parse(readFileSync(join(projects, readdirSync(projects)[0], "worker-v2.json"), "utf8"));
  } catch {
    return undefined;
  }
}

/** An ended process that nobody has reaped yet still has an id, so a signal cannot tell. */
export function isAlive(pid) {
  return /^\s*[^Z\s]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${pid}`]).stdout.toString());
}
