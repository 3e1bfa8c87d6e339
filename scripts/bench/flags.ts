import { parseArgs } from "node:util";

/** `names` are the beginnings of suites' names. */
export const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    /** A third of the rounds, and no slow suite unless it is named. */
    quick: { type: "boolean" },
    /** That many timed rounds. */
    rounds: { type: "string" },
    /** Other inputs than those that the hooks were tuned on, at that many times the usual size. Fewer rounds. */
    scale: { type: "string" },
    /** Also plays effect, the days and the monorepo without the mod, as the other suites always do. */
    "both-ways": { type: "boolean" },
    /** The folder of another built hookpack, to add as a contender. The monorepo's memory is set against it. */
    against: { type: "string" },
    /** The installed checkout to copy for the suite of that name. */
    monorepo: { type: "string" },
    /** The file to edit there. The default is one of t3-oss/create-t3-turbo. */
    leaf: { type: "string", default: "packages/ui/src/toast.tsx" },
    /** Replaces its table in docs/benchmarks.md, after a whole run. */
    write: { type: "boolean" },
  },
});

for (const flag of ["rounds", "scale"] as const)
  if (!/^[1-9]\d*$/.test(flags[flag] ?? "1")) throw new Error(`--${flag} takes a number from 1 up.`);

export const scale = flags.scale ? Number(flags.scale) : undefined;

/** The numbers of the rounds to play. Round 0 warms up, and is not timed. */
export function rounds(usual: number): number[] {
  const timed = Number(flags.rounds ?? (flags.quick || scale ? Math.ceil(usual / 3) : usual));
  return Array.from({ length: timed + 1 }, (_, round) => round);
}
