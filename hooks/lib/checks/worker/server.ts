/** The worker. It only passes calls on, so one service's long job never holds up another's. */
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { fileStamp } from "../../system/files.ts";
import { enrol, strikeOff } from "../../state/roster.ts";
import { readState, stateRoot, writeState } from "../../state/state.ts";
import { keepWithin, memoryBound } from "./memory.ts";
import { HEARTBEAT_MS, type Request } from "./messages.ts";
import { recordFile, startMarker, type WorkerRecord } from "./record.ts";
import { watchSessions } from "./sessions.ts";
import { createSwitchboard, type Switchboard } from "./switchboard.ts";

const IDLE_MS = (Number(process.env.HOOKPACK_WORKER_IDLE_SECONDS) || 1800) * 1000;
/** Long enough for the next session of a script, or for a restart, to find the tools still warm. */
const LINGER_MS = Math.min(IDLE_MS, 40_000);
const WATCH_MS = 500;
const WEIGHING_MS = 5000;
// A socket's path holds 104 bytes on macOS, of which the folder's and the socket's own names take 23.
const LONGEST_SOCKET_BASE = 80;

function newAddress(): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\hookpack-${randomUUID()}`;
  const base = [stateRoot(), tmpdir()].find((each) => Buffer.byteLength(each) <= LONGEST_SOCKET_BASE);
  // Only its owner can enter a folder made by mkdtemp.
  return join(mkdtempSync(join(base ?? "/tmp", "hookpack-")), "socket");
}

function removeAddress(address: string): void {
  if (/\/hookpack-\w{6}\/socket$/.test(address)) rmSync(dirname(address), { recursive: true, force: true });
}

async function converse(socket: Socket, { reply }: Switchboard): Promise<void> {
  const heartbeat = setInterval(() => socket.write(" "), HEARTBEAT_MS);
  socket.on("error", () => {}).on("close", () => clearInterval(heartbeat));
  try {
    const [line] = (await once(
      createInterface(socket).on("error", () => {}),
      "line",
    )) as [string];
    socket.end(JSON.stringify(await reply(JSON.parse(line) as Request)));
  } catch {
    socket.destroy();
  } finally {
    clearInterval(heartbeat);
  }
}

export async function runWorker(project: string, script: string[]): Promise<void> {
  const record = recordFile(project);
  const projectId = statSync(project).ino;
  const scriptStamp = fileStamp(script[0]!);
  const address = newAddress();
  const sessions = watchSessions();
  const board = createSwitchboard(project, ({ client }) => sessions.add(client));
  const isNamed = (): boolean => readState<WorkerRecord>(record)?.address === address;

  process.on("exit", () => {
    if (isNamed()) rmSync(record, { force: true });
    board.stop();
    removeAddress(address);
    strikeOff(process.pid);
  });
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => process.exit());

  const server = createServer((socket) => void converse(socket, board)).listen(address);
  await once(server, "listening");
  // Only the watch below keeps the process alive, so a worker that fails to get that far ends.
  server.unref();
  removeAddress(readState<WorkerRecord>(record)?.address ?? "");
  enrol(process.pid, { role: "worker", project });
  writeState(record, { pid: process.pid, address } satisfies WorkerRecord);
  rmSync(startMarker(record), { force: true });

  setInterval(() => {
    const isGone = statSync(project, { throwIfNoEntry: false })?.ino !== projectId || !isNamed();
    const isOutdated = board.idleMs() > 0 && fileStamp(script[0]!) !== scriptStamp;
    const isIdle = board.idleMs() > (board.holdsAnything() ? IDLE_MS : LINGER_MS);
    if (isGone || isOutdated || isIdle || sessions.endedMsAgo() > LINGER_MS) process.exit();
  }, WATCH_MS);
  // Memory grows only with work.
  setInterval(
    () => board.idleMs() < 2 * WEIGHING_MS && keepWithin(memoryBound()).catch(() => {}),
    WEIGHING_MS,
  );
}
