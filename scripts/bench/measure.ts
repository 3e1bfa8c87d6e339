/** Times whole processes side by side. */
import { spawnSync, type SpawnSyncReturns } from "node:child_process";

export interface Contender {
  name: string;
  argv: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Untimed work before each run. Returns the standard input, if any. */
  prepare?: (round: number) => string | void;
  /** Throws on a wrong answer, so that no broken run is timed. By default the exit code must be 0. */
  check?: (run: SpawnSyncReturns<string>, round: number) => void;
}

export interface Row {
  work: string;
  ms: number;
  /** What `ms` is set against, and the highest ratio that meets the goal. */
  against?: { name: string; ms: number; goal?: number };
  /** The goal, where it is a time. */
  goalMs?: number;
}

/** One file in `suites/` is one table in docs/benchmarks.md. */
export interface Suite {
  title: string;
  /** What is timed, on what input, in a sentence or two. */
  method: string;
  /** `scratch` is an empty folder that is removed afterwards. */
  run: (scratch: string) => Row[] | Promise<Row[]>;
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!;
}

function timeOnce({ name, argv, cwd, env, prepare, check }: Contender, round: number): number {
  const input = prepare?.(round) ?? "";
  const started = performance.now();
  const run = spawnSync(argv[0]!, argv.slice(1), { cwd, env, input, encoding: "utf8", maxBuffer: 1 << 28 });
  const ms = performance.now() - started;
  if (check) check(run, round);
  else if (run.status !== 0) throw new Error(`${name} exited with ${run.status}: ${run.stderr}`);
  return ms;
}

/** Each contender's median time. They take turns, so that a busy machine slows them all alike. */
export function race(contenders: Contender[], rounds = 41, warmUps = 2): number[] {
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < warmUps + rounds; round++) {
    contenders.forEach((contender, index) => times[index]!.push(timeOnce(contender, round)));
  }
  return times.map((each) => median(each.slice(warmUps)));
}
