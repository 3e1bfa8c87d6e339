/** Gets one request to the project's worker, starting or replacing it as needed. */
import { connect } from "node:net";
import { ignoringErrors } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { jsonLine } from "../../system/json-line.ts";
import { endTree } from "../../system/processes.ts";
import { readState } from "../../state/state.ts";
import { HEARTBEAT_MS, type Reply, type Request } from "./messages.ts";
import { recordFile, type WorkerRecord } from "./record.ts";
import { startWorker, takeQueued } from "./start.ts";

const HUNG_MS = 6 * HEARTBEAT_MS;

export function workerIsOff(): boolean {
  return process.env.HOOKPACK_WORKER === "off";
}

/** A dead worker's address in a shared temp folder is free for anyone to take. */
function isOurs(address: string): boolean {
  return !process.getuid || statOf(address)?.uid === process.getuid();
}

/** The reply, or undefined when this worker is dead or hung. */
function send(worker: WorkerRecord | undefined, request: Request): Promise<Reply | undefined> | undefined {
  if (!worker || !isOurs(worker.address)) return undefined;
  return new Promise((resolve) => {
    let text = "";
    const socket = connect(worker.address).setEncoding("utf8").setTimeout(HUNG_MS);
    socket.on("data", (part) => (text += part)).on("error", () => {});
    socket.on("timeout", () => {
      // The socket took the connection, so the id is still the worker's.
      if (!socket.connecting) endTree(worker.pid);
      socket.destroy();
    });
    socket.on("close", () => {
      resolve(ignoringErrors(() => JSON.parse(text) as Reply));
    });
    socket.write(jsonLine(request));
  });
}

/** Undefined when there can be no worker. Without a `script`, none is started. */
export async function askWorker(
  project: string,
  request: Request,
  script?: string[],
): Promise<Reply | undefined> {
  if (workerIsOff()) return undefined;
  try {
    const record = recordFile(project);
    const known = readState<WorkerRecord>(record);
    const reply = await send(known, request);
    if (reply || !script) return reply;
    return await send(await startWorker(project, script, known), request);
  } catch {
    // The state folder cannot be used.
    return undefined;
  }
}

/** Hands the worker the requests that `sendLater` has left, starting it first. */
export async function sendQueued(project: string, script: string[]): Promise<void> {
  for (const request of takeQueued(project)) await askWorker(project, request, script);
}
