import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The id and address of the workspace's worker, if it has one. */
export function workerOf(space) {
  try {
    const projects = join(space.state, "projects");
    return JSON.parse(readFileSync(join(projects, readdirSync(projects)[0], "worker-v1.json"), "utf8"));
  } catch {
    return undefined;
  }
}
