import { parseArgs } from "node:util";

/** `names` are the beginnings of suites' names. */
export const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    /** A third of the rounds, and no slow suite unless it is named. */
    quick: { type: "boolean" },
    /** That many timed rounds. */
    rounds: { type: "string" },
    /** Also plays effect, the days and the monorepo without the mod, as the other suites always do. */
    "both-ways": { type: "boolean" },
    /** The folder of another built hookpack, to add as a contender. The monorepo's memory is set against it. */
    against: { type: "string" },
    /** The installed checkout to copy for the suite of that name. */
    monorepo: { type: "string" },
    /** The file to edit there. The default is one of t3-oss/create-t3-turbo. */
    leaf: { type: "string", default: "packages/ui/src/toast.tsx" },
    /** Replaces the table in docs/benchmarks.md, after a whole run. */
    write: { type: "boolean" },
  },
});

if (flags.rounds && !/^[1-9]\d*$/.test(flags.rounds)) throw new Error("--rounds takes a number from 1 up.");

/** The numbers of the rounds to play. Round 0 warms up, and is not timed. */
export function rounds(usual: number): number[] {
  const timed = Number(flags.rounds ?? (flags.quick ? Math.ceil(usual / 3) : usual));
  return Array.from({ length: timed + 1 }, (_, round) => round);
}
