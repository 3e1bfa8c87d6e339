import type { ChildProcess } from "node:child_process";
import { appendFileSync, rmSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { hasCode } from "../../system/errors.ts";
import { readText, statOf } from "../../system/files.ts";
import { jsonLine } from "../../system/json-line.ts";
import { readState } from "../../state/state.ts";
import { startDetached } from "../../system/processes.ts";
import type { Request } from "./messages.ts";
import { recordFile, startMarker, type WorkerRecord } from "./record.ts";

const START_MS = 8000;

function claim(marker: string): boolean {
  const claimed = statOf(marker);
  if (claimed && Math.abs(Date.now() - claimed.mtimeMs) < START_MS / 2) return false;
  try {
    writeFileSync(marker, "", { flag: claimed ? "w" : "wx" });
    return true;
  } catch (error) {
    if (hasCode(error, "EEXIST")) return false;
    throw error;
  }
}

/** One of the script's hidden commands. */
function commandOf(project: string, script: string[], command: string): string[] {
  return [process.execPath, ...script, command, "--project", project];
}

const queueOf = (project: string): string => `${recordFile(project)}.queued`;

/** Leaves a request to another process, which waits for the worker. One such process serves all of an event's hooks. */
export function sendLater(project: string, script: string[], request: Request): void {
  const isFirst = claim(queueOf(project));
  appendFileSync(queueOf(project), jsonLine(request));
  // The session's first request goes out first, where a shell can do the waiting.
  const pause = process.platform === "win32" ? [] : ["/bin/sh", "-c", 'sleep 0.3; exec "$0" "$@"'];
  if (isFirst) startDetached([...pause, ...commandOf(project, script, "warm")]);
}

/** What `sendLater` has left. */
export function takeQueued(project: string): Request[] {
  const lines = readText(queueOf(project))?.match(/.+/g) ?? [];
  rmSync(queueOf(project), { force: true });
  return lines.map((line) => JSON.parse(line) as Request);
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
    if (claimed) child = startDetached(commandOf(project, script, "worker"));
    await sleep(5);
  }
  if (child) rmSync(marker, { force: true });
  return undefined;
}
