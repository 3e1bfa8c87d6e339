import type { ChildProcess } from "node:child_process";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../../system/errors.ts";
import { readState } from "../../state/state.ts";
import { startDetached } from "../../system/process-tree.ts";
import { recordFile, startMarker, type WorkerRecord } from "./record.ts";

const START_MS = 8000;

function claim(marker: string): boolean {
  const claimed = statSync(marker, { throwIfNoEntry: false });
  if (claimed && Math.abs(Date.now() - claimed.mtimeMs) < START_MS / 2) return false;
  try {
    writeFileSync(marker, "", { flag: claimed ? "w" : "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

/** Runs one of the script's hidden commands, so that it outlives the hook and the client. */
export function launch(project: string, script: string[], ...command: string[]): ChildProcess {
  const words = [process.execPath, ...script, ...command, "--project", project];
  // Warming up lets the session's first request go out first, where a shell can do the waiting.
  if (command[0] === "warm" && process.platform !== "win32")
    words.unshift("/bin/sh", "-c", 'sleep 0.3; exec "$0" "$@"');
  return startDetached(words);
}

/** The worker that follows `failed`, whichever hook starts it, or undefined when none comes up. */
export async function startWorker(
  project: string,
  script: string[],
  failed: WorkerRecord | undefined,
): Promise<WorkerRecord | undefined> {
  const record = recordFile(project);
  const marker = startMarker(record);
  const deadline = Date.now() + START_MS;
  let child: ChildProcess | undefined;
  while (Date.now() < deadline && (child?.exitCode ?? 0) === 0) {
    const claimed = !child && claim(marker);
    const current = readState<WorkerRecord>(record);
    if (current && current.address !== failed?.address) {
      if (claimed) rmSync(marker, { force: true });
      return current;
    }
    if (claimed) child = launch(project, script, "worker");
    await sleep(5);
  }
  if (child) rmSync(marker, { force: true });
  return undefined;
}
