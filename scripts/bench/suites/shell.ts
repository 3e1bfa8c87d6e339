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
import { rounds, scale } from "../flags.ts";
import { IDLE_MOD, residentMod } from "../floors/mods.ts";
import { type Comparison, race } from "../race.ts";
import { grown, leaveWork, times } from "../repository.ts";
import { bash, oneTurn, type Step } from "../steps.ts";
import type { Row } from "../table.ts";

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

/** Their length or their output grows with `size`. */
const otherCommands = (size: number): string[] => [
  `sed -n '1,${20 * size}p' modules/0/ajv8/lib/core.ts`,
  `git log -${5 * size} --format='%h %an %ad %s' --date=short`,
  `grep -rn --include='*.ts' -E 'throw new' modules/1/ajv8 | sort | head -${10 * size}`,
  `cd modules/0/rxjs/src && for f in internal/util/*.ts; do echo "== $f"; done | tail -${5 * size}; cd - >/dev/null`,
  `cat > modules/plan.txt <<'END'\n${times(10 * size, (n) => `Step ${n}: check \`$HOME\` and go on.\n`).join("")}END`,
  `git diff -- modules/0 | head -${30 * size}`,
  times(3 * size, (n) => `echo "--- ${n}" && test -f modules/notes/${n}.md || echo missing`).join("; "),
  `awk 'NR <= ${20 * size} { print NR ": " $0 }' modules/1/rxjs/src/internal/Observable.ts 2>&1 | cut -c1-100`,
];

async function shell(work: string, preset: string, goals: Comparison, commands?: string[]): Promise<Row[]> {
  commands ??= scale ? otherCommands(scale) : EVERYDAY;
  const floors = [IDLE_MOD, residentMod("two trips to an idle process", "guard", "nothing")];
  const ways = hookpack(preset, ["guard"], { floors, floorsWithoutMod: [EMPTY_NODE, EMPTY_ENTRIES] });
  const built = Object.fromEntries(times(scale ? 200 * scale : 1, (n) => [`dist/${n}.js`, ""]));
  const rows = await race({
    project: () => grown(workspace(FILES)),
    ways: { ...ways, copied: goals.copyGoal ? COPIED_GUARD : undefined },
    peer: byHand("cc-safety-net", ["guard"], { beforeShell: safetyNetCommand() }),
    warmUpMs: 500,
    script: (space) => {
      leaveWork(space);
      const step = (round: number): Step => ({
        ...bash(commands[round % commands.length]!),
        label: round ? "step" : undefined,
        before: () => space.exists("dist") || space.write(built),
      });
      const unsaved = (): void => space.write({ "src/a.ts": "// The person's own work.\n" });
      return oneTurn([
        ...rounds(scale ? 24 : 72).map(step),
        { ...bash(DISCARD), before: unsaved, outcome: "refused" },
      ]);
    },
  });
  return rows(work, "step", { ...goals, bare: "the bare call" });
}

export const shellSuites = {
  "shell-safety": () =>
    shell("A shell step, safety-preset", "safety-preset", { goal: 0.1, goalWithoutMod: 0.6, copyGoal: 0.8 }),
  "shell-typescript": () =>
    shell("A shell step, typescript-preset", "typescript-preset", { goal: 0.15, goalWithoutMod: 1 }),
  "shell-git": () => shell("`rm -rf dist`, which needs git", "safety-preset", { goal: 0.4 }, ["rm -rf dist"]),
};
