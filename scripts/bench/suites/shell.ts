import { workspace } from "../../../hooks/lib/testing/workspace.ts";
import {
  byHand,
  COPIED_GUARD,
  DISCARD,
  EMPTY_ENTRIES,
  EMPTY_NODE,
  hookpack,
  safetyNetCommand,
} from "../contenders.ts";
import { rounds } from "../flags.ts";
import { IDLE_MOD, residentMod } from "../floors/mods.ts";
import { type Contender, race } from "../race.ts";
import { bash, oneTurn, type Step } from "../steps.ts";
import { figuresOf, type Row, rowsFor } from "../table.ts";

const FILES = { ".gitignore": "dist\n", "package.json": {}, "src/a.ts": "export const a = 1;\n" };

// All are quick, so that their own time adds little noise.
const EVERYDAY = [
  "ls -la src",
  "git status --short",
  "grep -rn export src | head -20",
  "cat src/a.ts",
  "git diff HEAD --stat && git log --oneline -5",
  "find src -name '*.ts' | xargs wc -l",
];

interface Shell {
  work: string;
  preset: string;
  commands?: string[];
  goal: number;
  goalWithoutMod?: number;
  /** A copied shell-guard runs too. */
  copyGoal?: number;
}

async function shell({ work, preset, commands = EVERYDAY, copyGoal, ...goals }: Shell): Promise<Row[]> {
  const ways = hookpack(preset, ["guard"]);
  const peer = byHand("cc-safety-net", ["guard"], { beforeShell: safetyNetCommand() });
  const mods = [IDLE_MOD, residentMod("two trips to an idle process", "guard", "nothing")];
  const entries = [EMPTY_NODE, EMPTY_ENTRIES];
  const { added, bare } = await race({
    project: () => workspace(FILES),
    contenders: [...ways.all, peer, ...mods, ...entries, ...(copyGoal ? [COPIED_GUARD] : [])],
    warmUpMs: 500,
    script: ({ write }) => {
      const step = (round: number): Step => ({
        ...bash(commands[round % commands.length]!),
        label: round ? "step" : undefined,
        before: () => write({ "dist/a.js": "" }),
      });
      const unsaved = (): void => write({ "src/a.ts": "// The person's own work.\n" });
      return oneTurn([...rounds(24).map(step), { ...bash(DISCARD), before: unsaved, outcome: "refused" }]);
    },
  });
  const measure = (who: Contender): number[] => added(who, "step");
  const floors = [...figuresOf(mods, measure), { name: "the bare call", values: bare.step! }];
  const floorsWithoutMod = figuresOf(entries, measure);
  const rows = rowsFor(work, ways, measure, { peer, floors, floorsWithoutMod, ...goals });
  if (copyGoal)
    rows.push({
      work: "A shell step, a copied shell-guard",
      values: measure(COPIED_GUARD),
      peer: figuresOf([peer], measure)[0],
      goal: copyGoal,
    });
  return rows;
}

export const shellSuites = {
  "shell-safety": () =>
    shell({
      work: "A shell step, safety-preset",
      preset: "safety-preset",
      goal: 0.1,
      goalWithoutMod: 0.6,
      copyGoal: 0.8,
    }),
  "shell-typescript": () =>
    shell({
      work: "A shell step, typescript-preset",
      preset: "typescript-preset",
      goal: 0.15,
      goalWithoutMod: 1,
    }),
  "shell-git": () =>
    shell({
      work: "`rm -rf dist`, which needs git",
      preset: "safety-preset",
      commands: ["rm -rf dist"],
      goal: 0.4,
    }),
};
