/** A private file names the project's worker. A worker that it no longer names exits. */
import { join } from "node:path";
import { projectState } from "../../state/state.ts";

export interface WorkerRecord {
  pid: number;
  address: string;
}

export function recordFile(project: string): string {
  return join(projectState(project), "worker-v2.json");
}

/** Exists while a worker is starting, so that many hooks at once start only one. */
export function startMarker(record: string): string {
  return `${record}.starting`;
}
