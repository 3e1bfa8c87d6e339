/**
 * The session's resident processes. Each does one job at a time, so that a long check or a slow
 * `git status` never holds up a guard: a job that finds them all busy starts another.
 */
import { jsonLine } from "../../system/json-line.ts";
import { CHANNEL, type Install, RECORDS_WAIT_MS, type Report, type Request, RESIDENT } from "./contract.ts";
import type { Child, Engine, Environment } from "./engine.ts";

declare const install: Install;

interface Resident {
  child: Promise<{ token: Child }>;
  unread: string;
  /** The variables that it was last sent. */
  env?: Environment;
  generation: number;
  patienceMs: number;
}

/** The job took all its time. After any other failure, an entry's own command may still do it. */
export class TimedOut extends Error {}

const MAX_IDLE = 2;
/** Most jobs end sooner than this, and a new process takes longer. */
const QUEUE_MS = 25;
/** A process that has not taken a request on by then hangs. A new one gets longer, for a busy machine. */
const TAKING_MS = 3000;
const STARTING_MS = 15_000;
/** After a new process has failed, the next start would most likely fail too. */
const PAUSE_MS = 60_000;
/** The client sends at most 4 MiB at once, and a character takes up to three bytes. */
const PIECE = 1 << 20;
const WATCH_MS = 1000;
const [NO, YES] = ["No", "Yes, this once"];

const idle: Resident[] = [];
/** The jobs that wait for a process, oldest first. */
const queue = new Set<(resident: Resident) => void>();
/** For each job at work, what gives it up once it is overdue. */
const checks = new Set<() => void>();
let watchedUntil = 0;
/** How many processes are at work. */
export let busy = 0;
let generation = 0;
let pausedUntil = 0;

function open($: Engine, env: Environment): Resident {
  const redirect = `exec ${CHANNEL.requests}<&0 ${CHANNEL.reports}>&1 </dev/null >/dev/null 2>&1`;
  // The client ends its child's process group and every descendant. Node stays in that group but is orphaned,
  // so that a setup or a worker that it has started lives on. The shell ends when Node's output closes.
  const argv = ["/bin/sh", "-c", `${redirect}; set -- ${RESIDENT}; : "$({ ${install.start}; } &)"`];
  const child = Promise.resolve().then(() => $.process.open({ argv, cwd: env.CLAUDE_PROJECT_DIR, env }));
  // The job that gets this process reports the failure.
  child.catch(() => {});
  return { child, unread: "", generation, patienceMs: STARTING_MS };
}

function close($: Engine, { child }: Resident): void {
  child.then(({ token }) => $.process.close({ token })).catch(() => {});
}

/** Has a process ready for the first job. Throws where the client cannot start one. */
export async function warmUp($: Engine, env: Environment): Promise<void> {
  const resident = open($, env);
  await resident.child;
  idle.push(resident);
}

/** A process keeps the environment that it started with. */
export function replaceResidents($: Engine): void {
  generation += 1;
  for (const resident of idle.splice(0)) release($, resident);
}

function nextFree($: Engine): Promise<Resident | undefined> {
  return new Promise((resolve) => {
    const timer = $.clock.after(QUEUE_MS, () => handOver());
    const handOver = (resident?: Resident): void => {
      queue.delete(handOver);
      timer.cancel();
      resolve(resident);
    };
    queue.add(handOver);
  });
}

function release($: Engine, resident: Resident): void {
  // One that is no longer wanted may still be doing what it put off until after its reply.
  if (resident.generation !== generation || idle.length >= MAX_IDLE)
    $.clock.after(RECORDS_WAIT_MS, () => close($, resident));
  else if (queue.size > 0) [...queue][0]!(resident);
  else idle.push(resident);
}

async function send($: Engine, token: Child, message: object): Promise<void> {
  const line = jsonLine(message);
  for (let from = 0, to = 0; from < line.length; from = to) {
    // A cut must not part the two halves of a character.
    to = from + PIECE + (/[\ud800-\udbff]/.test(line.charAt(from + PIECE - 1)) ? 1 : 0);
    await $.process.send({ token, text: line.slice(from, to) });
  }
}

async function receive($: Engine, token: Child, resident: Resident): Promise<Report> {
  while (!resident.unread.includes("\n")) {
    const { text } = await $.process.read({ token });
    if (text === undefined) throw new Error("the resident process ended");
    resident.unread += text;
  }
  const end = resident.unread.indexOf("\n");
  const line = resident.unread.slice(0, end);
  resident.unread = resident.unread.slice(end + 1);
  return JSON.parse(line) as Report;
}

/** Undefined where the dialog cannot open, as under `claude -p` or with the client's tool for questions off. */
async function approves($: Engine, question: string): Promise<boolean | undefined> {
  try {
    return (await $.ui.ask(question, { header: "hookpack", options: [NO, YES] })) === YES;
  } catch (error) {
    const wasDismissed = !String(error).includes("no tool named") && (await $.session.surfaces()).length > 0;
    return wasDismissed ? false : undefined;
  }
}

/** One timer serves all jobs, since setting and cancelling one costs as much as a quiet hook does. */
function watch($: Engine): void {
  if (checks.size === 0 || Date.now() < watchedUntil) return;
  watchedUntil = Date.now() + WATCH_MS;
  $.clock.after(WATCH_MS, () => {
    watchedUntil = 0;
    for (const check of checks) check();
    watch($);
  });
}

/** Undefined when the process never took the request on, so that another may have it. */
async function converse(
  $: Engine,
  resident: Resident,
  request: Request,
  limitMs: number,
): Promise<Report | undefined> {
  let isTaken = false;
  let since = Infinity;
  let giveUp: (error: Error) => void;
  const check = (): void => {
    if (Date.now() - since >= (isTaken ? limitMs : Math.min(limitMs, resident.patienceMs)))
      giveUp(new TimedOut(`no answer within ${limitMs / 1000} s`));
  };
  const talk = async (): Promise<Report> => {
    const { token } = await resident.child;
    since = Date.now();
    const sent = send($, token, { ...request, env: resident.env === request.env ? undefined : request.env });
    resident.env = request.env;
    checks.add(check);
    watch($);
    await sent;
    for (;;) {
      const report = await receive($, token, resident);
      isTaken = true;
      resident.patienceMs = TAKING_MS;
      if (report.result !== undefined) return report;
      if (report.question === undefined) continue;
      // The person takes their own time.
      since = Infinity;
      await send($, token, { approved: await approves($, report.question) });
      since = Date.now();
    }
  };
  try {
    return await new Promise<Report>((resolve, reject) => void talk().then(resolve, (giveUp = reject)));
  } catch (error) {
    close($, resident);
    if (isTaken) throw error;
    return undefined;
  } finally {
    checks.delete(check);
  }
}

export async function askResident(
  $: Engine,
  request: Required<Request>,
  limitMs: number,
  signal?: AbortSignal,
): Promise<unknown> {
  while (Date.now() >= pausedUntil) {
    const waiting = idle.pop() ?? (busy > 0 ? await nextFree($) : undefined);
    const resident = waiting ?? open($, request.env);
    busy += 1;
    const report = await converse($, resident, request, limitMs).finally(() => (busy -= 1));
    if (report) {
      release($, resident);
      return report.result;
    }
    signal?.throwIfAborted();
    // One that had been waiting may just have retired: after a failure, an update or a long idle time.
    if (!waiting) pausedUntil = Date.now() + PAUSE_MS;
  }
  throw new Error("its resident process does not start");
}
