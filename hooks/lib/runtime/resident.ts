/**
 * A process that the mod keeps for a session. It does one job at a time, and for each it takes on the
 * folder and variables that a process of its own would have had.
 */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { Socket } from "node:net";
import { createInterface } from "node:readline";
import { launchFolder } from "../clients/decode.ts";
import { CHANNEL, type Report, type Request } from "../clients/mod/contract.ts";
import { writeLine } from "../clients/wire.ts";
import { findProject } from "../project/project.ts";
import { enrol, strikeOff } from "../state/roster.ts";
import { writeState } from "../state/state.ts";
import { type AfterReply, takeForecast } from "../state/background.ts";
import { setDeadline, startEvent } from "../system/deadline.ts";
import { commandLine } from "../system/command-line.ts";
import { ignoringErrors } from "../system/errors.ts";
import { fileStamp } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import type { AskPerson } from "./approvals.ts";
import { claimedElsewhere } from "./claims.ts";
import { DEFAULT_TIMEOUT } from "./handlers.ts";
import { loading } from "./own-variables.ts";
import type { LoadedHook } from "./prepare.ts";
import { overview } from "./overview.ts";
import type { Entry, Response } from "./respond.ts";
import { servedMark } from "./served.ts";

export interface Pack {
  /** The bundle. */
  file: string;
  hooks: () => LoadedHook[];
  answer: (input: string, entry: Entry) => Promise<Response>;
}

type Done = Pick<Report, "result"> & { failed?: boolean };
type Dialog = (question: string) => ReturnType<AskPerson>;

const IDLE_MS = 600_000;
/** Only a huge payload, or a hook that leaks, takes a process this far. */
const MAX_MEMORY = 256 << 20;

/** What an own hook can change for all who follow it. An install without one is spared the time. */
const surroundings = (): string | undefined =>
  loading.undo && JSON.stringify([process.env, ignoringErrors(() => process.cwd())]);

function enter({ cwd, env }: Request): void {
  startEvent();
  // The agent may have removed the folder. The hooks still get its path in the event.
  const PWD = existsSync(cwd) ? cwd : (launchFolder() ?? cwd);
  Object.assign(process.env, env, { PWD });
  ignoringErrors(() => process.chdir(PWD));
}

const later: Parameters<AfterReply>[0][] = [];
const afterReply: AfterReply = (work) => void later.push(work);

async function catchUp(): Promise<void> {
  const lift = setDeadline(DEFAULT_TIMEOUT, "out of time");
  for (const work of later.splice(0))
    await Promise.resolve()
      .then(work)
      .catch(() => {});
  lift();
}

/** Where the command tells how to call it again, the person gets the short form. */
function runSlashCommand(file: string, { slash, operands }: Request & { kind: "command" }): string {
  const { name, args } = slash;
  const { stdout, stderr } = spawnSync(process.execPath, [file, ...args, ...operands], { encoding: "utf8" });
  return (stdout + stderr).trimEnd().replaceAll(commandLine([file], ...args), `/${name}`);
}

/** Two installs may have the same reasons to ask. The first does, and its refusal stops the call for both. */
function askingOnce(dialog: Dialog, file: string): AskPerson {
  return async (question, { sessionId, call }, results) => {
    // Each install names its own script in a command that it suggests.
    const reasons = results.flatMap(({ hook, outcome }) =>
      outcome?.decision === "ask"
        ? sha256(`${hook} ${outcome.reason}`.replaceAll(commandLine([file]), ""))
        : [],
    );
    const taken = claimedElsewhere(sessionId, `ask ${call.id}`, file, reasons);
    return reasons.every((each) => taken.includes(each)) || dialog(question);
  };
}

/** Whether the fault lies with the system, as an unusable state folder does, and so would meet a new process too. */
function isLasting(error: unknown): boolean {
  return error instanceof Error && ("syscall" in error || isLasting(error.cause));
}

async function perform(pack: Pack, job: Request, dialog: Dialog): Promise<Done> {
  if (job.kind === "overview") return { result: await overview(pack.hooks(), job) };
  if (job.kind === "command") return { result: runSlashCommand(pack.file, job) };
  const askPerson = askingOnce(dialog, pack.file);
  const { reply, results } = await pack.answer(job.input, { args: job.args, askPerson, afterReply });
  const failed = !results || results.some(({ error, cause }) => error !== undefined && !isLasting(cause));
  const forecast = takeForecast();
  return { result: { ...reply, ...(job.args[0] === "PreToolUse" && { forecast }) }, failed };
}

export async function reside(pack: Pack): Promise<never> {
  const version = fileStamp(pack.file);
  const project = findProject(launchFolder() ?? process.cwd());
  enrol(process.pid, { role: "Resident", project });
  process.on("exit", () => strikeOff(process.pid));
  const requests = createInterface({ input: new Socket({ fd: CHANNEL.requests, writable: false }) });
  // The session is over, or the mod has given up on this process.
  requests.on("close", () => process.exit());
  const lines = requests[Symbol.asyncIterator]();
  const receive = async (): Promise<unknown> => JSON.parse((await lines.next()).value as string);
  const send = (report: Report): void => writeLine(CHANNEL.reports, JSON.stringify(report));
  const dialog: Dialog = async (question) => {
    send({ question });
    return ((await receive()) as { approved?: boolean }).approved;
  };
  // The session is still starting, so the hooks load now and not during its first event.
  pack.hooks();
  loading.undo?.();
  let hasServed = false;
  for (;;) {
    const idle = setTimeout(() => process.exit(), IDLE_MS);
    const request = (await receive()) as Request;
    clearTimeout(idle);
    // After an update, the mod gives the request to a new process.
    if (fileStamp(pack.file) !== version) process.exit();
    send({ taken: true });
    enter(request);
    const found = surroundings();
    const { result, failed } = await perform(pack, request, dialog);
    send({ result });
    await catchUp();
    loading.undo?.();
    // A hook that ran out of time is still at work, and only the end of the process stops it. Nor can a change
    // be taken back, since a package that a handler has imported would not make it again.
    if (failed || surroundings() !== found || process.memoryUsage.rss() > MAX_MEMORY) process.exit();
    if (hasServed || request.kind !== "event") continue;
    hasServed = true;
    ignoringErrors(() => writeState(servedMark(project, pack.file), new Date()));
  }
}
