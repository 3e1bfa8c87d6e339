/** The steps run in a process of their own, one for each checkout, which outlasts the session that starts it. */
import { delimiter, join } from "node:path";
import type { Command } from "../../api/hook.ts";
import { virtualEnvPrograms } from "../../project/virtual-env.ts";
import { projectState, readState, writeState } from "../../state/state.ts";
import { UsageError } from "../../system/errors.ts";
import { withLock } from "../../system/lock.ts";
import { isAlive, signatureOf, startDetached } from "../../system/processes.ts";
import { truncate } from "../../system/text.ts";
import { runUserCommand } from "../../system/user-command.ts";
import { pinnedNode } from "./pinned-node.ts";
import { recordStep, type Step } from "./steps.ts";

interface Job {
  steps: Step[];
  /** The command that is running, and the signature of the job's process. */
  current?: string;
  worker?: string;
  failure?: string;
  seconds?: number;
}

const STEP_MINUTES = 20;
const SHOWN_CHARACTERS = 2000;

const redact = async (text: string): Promise<string> =>
  (await import("../../secrets/redact.ts")).redact(text);
const jobFile = (project: string): string => join(projectState(project, "setup"), "job.json");

export function jobOf(project: string): Job {
  const job = readState<Job>(jobFile(project)) ?? { steps: [] };
  if (!job.current || isAlive(job.worker ?? "")) return job;
  // It may have ended in good order since the file was read.
  const { current, ...last } = readState<Job>(jobFile(project)) ?? job;
  return current ? { ...last, failure: `\`${current}\` was interrupted.` } : last;
}

/** Starts a job for what `plan` gives, unless one is running. Returns the steps of the one that runs. */
export function startJob(script: string[], project: string, plan: () => Step[]): Promise<Step[]> {
  return withLock(jobFile(project), async () => {
    const running = jobOf(project);
    if (running.current) return running.steps;
    const steps = plan();
    if (steps.length === 0) return steps;
    const current = await redact(steps[0]!.command);
    const { pid = 0 } = startDetached([process.execPath, ...script, "work", "--project", project]);
    writeState(jobFile(project), { steps, current, worker: signatureOf(pid) });
    return steps;
  });
}

async function runStep({ folder, command }: Step, project: string): Promise<string | undefined> {
  const node = pinnedNode(project).folder;
  // Only this folder's programs: above a worktree lies the main checkout, whose packages `pip install` would change.
  const own = [join(folder, "node_modules", ".bin"), virtualEnvPrograms(join(folder, ".venv"))];
  const PATH = [node ?? [], own, process.env.PATH].flat().join(delimiter);
  const limitMs = STEP_MINUTES * 60_000;
  const { ending, output } = await runUserCommand(command, {
    cwd: folder,
    env: { CI: "true", PATH },
    limitMs,
  });
  if (ending === "passed") return undefined;
  const text = await redact(output);
  // npm gives the cause first, and most others last.
  const half = SHOWN_CHARACTERS / 2;
  const shown =
    text.length > SHOWN_CHARACTERS
      ? `${truncate(text, half)}\n${text.slice(-half).replace(/^.*\n/, "")}`
      : text;
  return `\`${await redact(command)}\` ${ending === "timed out" ? `was ended after ${STEP_MINUTES} minutes` : "failed"}.\n${shown}`;
}

async function work(project: string): Promise<void> {
  const file = jobFile(project);
  // The lock is free once the hook has written the job.
  const job = await withLock(file, async () => readState<Job>(file));
  if (job?.worker !== signatureOf(process.pid))
    throw new UsageError("Only the hook itself runs this command.");
  const failures: string[] = [];
  for (const step of job.steps) recordStep(project, step, false);
  // One manager's failure is nothing to the next, but the team's commands may need all that came before.
  for (const step of job.steps) {
    if (failures.length > 0 && !step.install) break;
    writeState(file, { ...job, current: await redact(step.command) });
    const failure = await runStep(step, project);
    recordStep(project, step, !failure);
    if (failure) failures.push(failure);
  }
  writeState(file, {
    steps: [],
    failure: failures.join("\n").trimEnd(),
    seconds: Math.ceil(process.uptime()),
  });
}

/** A hook that calls `startJob` has to offer this command under the name `work`. */
export const workCommand: Command<unknown> = {
  summary: "Runs the steps that the hook has planned.",
  hidden: true,
  run: ({ project }) => work(project),
};
