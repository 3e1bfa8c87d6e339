/** The working day, and the start of a session. */
import { execSync } from "node:child_process";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { byHand, hookpack, safetyNetCommand } from "../contenders.ts";
import { startingFiles, workingDay } from "../day/day.ts";
import { pnpmWorkspace } from "../day/pnpm-workspace.ts";
import { addPnpm, type Project } from "../day/project.ts";
import { viteApp } from "../day/vite-app.ts";
import { rounds } from "../flags.ts";
import { IDLE_MOD, STATUS_AT_START } from "../floors/mods.ts";
import { type Contender, race } from "../race.ts";
import { bash, type Step } from "../steps.ts";
import { figuresOf, type Row, rowsFor } from "../table.ts";

function shop(project: Project): Workspace {
  const space = workspace(startingFiles(project));
  addPnpm(space.root, space.env);
  const { install, format } = project.commands;
  execSync(`${install} && ${format}`, { cwd: space.project, env: space.env, stdio: "pipe" });
  return space;
}

/** The steps that go the same way with no hooks, which neither refuse a call nor send the agent back. */
function commonSteps(steps: Step[]): Step[] {
  return steps
    .filter(({ calls, outcome }) => calls.length > 0 && outcome !== "refused")
    .map(({ told, subagent, ...step }) => {
      const code = told?.source.match(/TS\d+/)?.[0];
      const proofs: Step["proofs"] = code
        ? { types: (saw) => saw.includes(code) }
        : told && { lint: (saw) => told.test(saw) };
      return { ...step, proofs, label: "step", subagent: subagent && commonSteps(subagent) };
    });
}

async function day(project: Project, check: string): Promise<Row[]> {
  const ways = hookpack(project.preset, ["types", "lint"], { isSlow: true });
  // One script, so that the two tools do not race.
  const afterEdit = `cd "$(git rev-parse --show-toplevel)"
    npx prettier --write --ignore-unknown "$file" >/dev/null 2>&1
    case $file in *.ts | *.tsx) npx tsc ${check} >&2 || exit 2 ;; esac`;
  const peer = {
    ...byHand("hand-written hooks", ["types"], { beforeShell: safetyNetCommand(), afterEdit }),
    isStrict: true,
  };
  const { added, bare } = await race({
    project: () => shop(project),
    script: (space) =>
      workingDay(project, space.project).map((turn) => ({ ...turn, steps: commonSteps(turn.steps) })),
    contenders: [...ways.all, peer],
    warmUpMs: 2000,
  });
  const total = (valuesOf: (label: string) => number[]): number[] => [
    ["start", "step", "stop"].flatMap(valuesOf).reduce((sum, value) => sum + value),
  ];
  const measure = (who: Contender): number[] => total((label) => added(who, label));
  const floors = [{ name: "the bare day", values: total((label) => bare[label]!) }];
  return rowsFor(`A working day in a ${project.name}`, ways, measure, { peer, goal: 0.1, floors });
}

async function start(): Promise<Row[]> {
  const ways = hookpack("typescript-preset", []);
  const mods = [IDLE_MOD, STATUS_AT_START];
  const { added, bare } = await race({
    project: () => shop(viteApp()),
    script: () =>
      rounds(6).map(() => ({ prompt: "Go.", start: "startup", isCold: true, steps: [bash("ls")] })),
    contenders: [...ways.all, ...mods],
    // Tools that are still loading would slow the next contender's start.
    warmUpMs: 2000,
  });
  const measure = (who: Contender): number[] => added(who, "start").slice(1);
  const floors = [...figuresOf(mods, measure), { name: "the bare start", values: bare.start!.slice(1) }];
  return rowsFor("A session's start, typescript-preset", ways, measure, { goal: 100, floors });
}

export const sessionSuites = {
  start,
  "day-vite": () => day(viteApp(), "--noEmit -p tsconfig.app.json"),
  "day-pnpm": () => day(pnpmWorkspace(), "-b"),
};
