/**
 * Plays one script under the real client for each contender, and once with no hooks. All the clients run
 * at once, but only one is answered at a time, so they take each step in turn and drift slows all alike.
 */
import { execSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import type { Workspace } from "../../hooks/lib/testing/workspace.ts";
import { newBlocks, type Run, runClaude } from "../scripted-client/claude.ts";
import { type Block, type Request, type Step as Reply, textOf } from "../scripted-client/mock-api.ts";
import type { Ways } from "./contenders.ts";
import { scale } from "./flags.ts";
import { endProcesses, hookpackProcesses, type Process } from "./processes.ts";
import type { Job, Step, Turn } from "./steps.ts";
import type { Figure, Row } from "./table.ts";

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
  /** The least that this way could cost. They race too, unless the inputs are scaled. */
  floors?: Contender[];
  /** It may refuse commands that the script takes for harmless. */
  isStrict?: boolean;
}

export interface Race {
  /** Each contender gets one of its own. */
  project: () => Workspace;
  script: (space: Workspace) => Turn[];
  ways: Ways;
  peer?: Contender;
  warmUpMs?: number;
}

/** Beside the steps' labels there are "start", "later start", "stop", and "memory before" and "after" in MB. */
type Samples = Record<string, number[]>;

export interface Comparison extends Pick<Row, "unit" | "goal"> {
  goalWithoutMod?: number;
  /** For a copied shell-guard. */
  copyGoal?: number;
  /** By default the race's own. */
  peer?: Contender;
  /** What the whole figure with no hooks is called, if it is shown. */
  bare?: string;
}

/**
 * A row for each way in which hookpack ran. Its figures are those of the steps with this label, or one sum
 * for several labels, less the same with no hooks.
 */
type Rows = (work: string, label: string | string[], comparison?: Comparison) => Row[];

const NO_HOOKS: Contender = { name: "no hooks", jobs: [], setUp() {} };
const TOOLS = ["Bash", "Glob", "Grep", "EnterWorktree", "ExitWorktree"];
/** So that what one contender leaves running does not slow the next. */
const REST_MS = 20;

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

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
      record(label, sum(alive.map(({ megabytes }) => megabytes)));
    };
    const reply =
      (step: Step): Reply =>
      async (request: Request) => {
        const took = performance.now() - since;
        // A turn that goes on with a conversation would not start a client.
        record(last ? last.label : start && "start", took);
        if (!last && start && sessionId) record("later start", took);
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

const floorsOf = (way: Contender): Contender[] => (scale ? [] : (way.floors ?? []));

function rowsOf({ ways, peer: usualPeer }: Race, samples: Map<Contender, Samples>): Rows {
  return (work, label, comparison = {}) => {
    const { goal, goalWithoutMod, copyGoal, unit, bare } = comparison;
    const { peer } = { peer: usualPeer, ...comparison };
    const whole = (who: Contender): number[] => {
      const values = [label].flat().flatMap((each) => samples.get(who)![each]!);
      return Array.isArray(label) ? [sum(values)] : values;
    };
    const added = (who: Contender): Figure => ({
      name: who.name,
      values: whole(who).map((value, at) => value - whole(NO_HOOKS)[at]!),
    });
    const against = peer && added(peer);
    const goals = { withMod: goal, withoutMod: goalWithoutMod, copied: copyGoal, otherBuild: undefined };
    return (Object.keys(ways) as (keyof Ways)[]).flatMap((key) => {
      const way = ways[key];
      if (!way || way === peer) return [];
      const floors = floorsOf(way).map(added);
      if (bare && key === "withMod") floors.push({ name: bare, values: whole(NO_HOOKS) });
      const title = key === "withMod" ? work : `${work}, ${way.name}`;
      return { work: title, values: added(way).values, peer: against, goal: goals[key], unit, floors };
    });
  };
}

export async function race(plan: Race): Promise<Rows> {
  const entrants = [NO_HOOKS, ...Object.values(plan.ways), plan.peer].filter((each) => !!each);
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
    for (const contender of [...entrants, ...entrants.flatMap(floorsOf)]) {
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
    return rowsOf(plan, new Map(await Promise.all(plays)));
  } finally {
    cleanUp();
  }
}
