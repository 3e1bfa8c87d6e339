import { parseArgs } from "node:util";

/** docs/benchmarks.md describes them. */
export const { values: flags, positionals: names } = parseArgs({
  allowPositionals: true,
  options: {
    quick: { type: "boolean" },
    rounds: { type: "string" },
    "both-ways": { type: "boolean" },
    against: { type: "string" },
    monorepo: { type: "string" },
    leaf: { type: "string", default: "packages/ui/src/toast.tsx" },
    write: { type: "boolean" },
  },
});

if (flags.rounds && !/^[1-9]\d*$/.test(flags.rounds)) throw new Error("--rounds takes a number from 1 up.");

/** The numbers of the rounds to play. Round 0 warms up, and is not timed. */
export function rounds(usual: number): number[] {
  const timed = Number(flags.rounds ?? (flags.quick ? Math.ceil(usual / 3) : usual));
  return Array.from({ length: timed + 1 }, (_, round) => round);
}
