/**
 * Plays one script under the real client for each contender, and once with no hooks. All the clients run
 * at once, but only one is answered at a time, so they take each step in turn and drift slows all alike.
 */
import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";
import { newBlocks, type Run, runClaude } from "../scripted-client/claude.ts";
import { type Block, type Request, type Step as Reply, textOf } from "../scripted-client/mock-api.ts";
import { endProcesses, hookpackProcesses, type Process } from "./processes.ts";
import type { Job, Step, Turn } from "./steps.ts";

export interface Contender {
  name: string;
  /** It must give every proof of these, and none of any other. */
  jobs: Job[];
  setUp: (space: Workspace) => void;
  tearDown?: (space: Workspace) => void;
  /** Whether a turn went the way that the name says. `alive` is from just before its end. */
  isGenuine?: (run: Run, alive: Process[]) => boolean;
  /** It works in the background when a session starts, and gets the race's time for that. */
  warmsUp?: boolean;
  /** It may refuse commands that the script takes for harmless. */
  isStrict?: boolean;
}

export interface Race {
  /** Each contender gets one of its own. */
  project: () => Workspace;
  script: (space: Workspace) => Turn[];
  contenders: Contender[];
  warmUpMs?: number;
}

/** By label. Beside the steps' own there are "start", "stop", and "memory before" and "after" in MB. */
type Samples = Record<string, number[]>;

export interface Results {
  /** For each step with this label, the contender's figure less the one with no hooks. */
  added: (contender: Contender, label: string) => number[];
  bare: Samples;
}

const NO_HOOKS: Contender = { name: "no hooks", jobs: [], setUp() {} };
const TOOLS = ["Bash", "Glob", "Grep", "EnterWorktree", "ExitWorktree"];
/** So that what one contender leaves running does not slow the next. */
const REST_MS = 20;

let queue = Promise.resolve();

/** Waits for all who asked earlier. Call the result to let the next one go. */
async function takeTurn(): Promise<() => void> {
  const earlier = queue;
  let pass!: () => void;
  queue = new Promise((resolve) => (pass = resolve));
  await earlier;
  await sleep(REST_MS);
  return pass;
}

function checkStep({ name, jobs, isStrict }: Contender, step: Step, answer: Block[]): void {
  const { calls, proofs = {}, outcome } = step;
  const text = textOf(answer);
  const wrong = (what: string): Error =>
    new Error(`${name}: ${what} after ${JSON.stringify(calls)}. The model saw:\n${text.slice(0, 3000)}`);
  for (const [job, holds] of Object.entries(proofs))
    if (holds(text) !== jobs.includes(job as Job)) throw wrong(`the proof of "${job}" is ${holds(text)}`);
  if (isStrict && calls[0]?.tool === "Bash") return;
  const mustFail = outcome === "fails" || (outcome === "refused" && jobs.includes("guard"));
  if (answer.some((block) => block.is_error) !== mustFail) throw wrong(mustFail ? "no error" : "an error");
}

async function play(
  { script, warmUpMs = 0 }: Race,
  contender: Contender,
  space: Workspace,
): Promise<Samples> {
  const samples: Samples = {};
  const record = (label: string | undefined, value: number): unknown =>
    label && (samples[label] ??= []).push(value);
  let sessionId = "";
  for (const { prompt, person, start, isCold, steps } of script(space)) {
    let pass = await takeTurn();
    let last: Step | undefined;
    let since = 0;
    let alive: Process[] = [];
    const end: Step = { calls: [] };
    const weigh = (label: string): void => {
      alive = hookpackProcesses(space);
      record(
        label,
        alive.reduce((sum, { megabytes }) => sum + megabytes, 0),
      );
    };
    const reply =
      (step: Step): Reply =>
      async (request: Request) => {
        // A turn that goes on with a conversation would not start a client.
        record(last ? last.label : start && "start", performance.now() - since);
        if (last) checkStep(contender, last, newBlocks(request));
        else if (start && contender.warmsUp) await sleep(warmUpMs);
        if (!last) weigh("memory before");
        if (step === end) weigh("memory after");
        pass();
        pass = await takeTurn();
        step.before?.();
        [last, since] = [step, performance.now()];
        return step.calls.length > 0 ? step.calls : "Done.";
      };
    const helpers = steps
      .filter(({ subagent }) => subagent)
      .map(({ calls, subagent }) => [
        calls[0]!.input.prompt,
        [...subagent!, { calls: [], label: subagent![0]!.label }].map(reply),
      ]);
    try {
      if (isCold) endProcesses(space);
      if (person) execSync(person, { cwd: space.project, env: space.env, stdio: "pipe" });
      since = performance.now();
      const run = await runClaude(space, {
        prompt,
        flags: start === "startup" ? [] : ["--resume", sessionId],
        allowedTools: TOOLS,
        steps: [...steps, end].map(reply),
        subagents: Object.fromEntries(helpers) as Record<string, Reply[]>,
      });
      if (!run.endedAt || run.turns.length !== steps.length + 1)
        throw new Error(`${contender.name} left the script of "${prompt}": ${run.turns.at(-1)}${run.stderr}`);
      if (contender.isGenuine?.(run, alive) === false)
        throw new Error(`"${contender.name}" did not run as that. Entries: ${JSON.stringify(run.hookRuns)}`);
      record("stop", run.endedAt - since);
      sessionId = run.sessionId!;
    } finally {
      pass();
    }
  }
  return samples;
}

export async function race(plan: Race): Promise<Results> {
  const spaces = new Map<Contender, Workspace>();
  const cleanUp = (): void => {
    process.off("exit", cleanUp);
    for (const [contender, space] of spaces) {
      contender.tearDown?.(space);
      endProcesses(space);
      space.remove();
    }
  };
  process.on("exit", cleanUp);
  try {
    for (const contender of [NO_HOOKS, ...plan.contenders]) {
      const space = plan.project();
      spaces.set(contender, space);
      // A project's mod loads only in a trusted folder.
      const trust = { projects: { [space.project]: { hasTrustDialogAccepted: true } } };
      space.write({ [`${space.home}/.claude/.claude.json`]: trust });
      contender.setUp(space);
      space.commit("Add the hooks");
    }
    const plays = [...spaces].map(async ([each, space]) => [each, await play(plan, each, space)] as const);
    await Promise.allSettled(plays);
    const samples = new Map(await Promise.all(plays));
    const bare = samples.get(NO_HOOKS)!;
    return {
      bare,
      added: (contender, label) =>
        samples.get(contender)![label]!.map((value, at) => value - bare[label]![at]!),
    };
  } finally {
    cleanUp();
  }
}
