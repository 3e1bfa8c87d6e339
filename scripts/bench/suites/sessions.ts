/** The working day, and the start of a session. */
import { execSync } from "node:child_process";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { byHand, hookpack, safetyNetCommand } from "../contenders.ts";
import { startingFiles, workingDay } from "../day/day.ts";
import { pnpmWorkspace } from "../day/pnpm-workspace.ts";
import { addPnpm, type Project } from "../day/project.ts";
import { viteApp } from "../day/vite-app.ts";
import { rounds } from "../flags.ts";
import { IDLE_MOD, PROCESSES_AT_START, STATUS_AT_START, warmTools } from "../floors/mods.ts";
import { race } from "../race.ts";
import { grown, leaveWork } from "../repository.ts";
import { bash, type Step, type Turn } from "../steps.ts";
import type { Row } from "../table.ts";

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

async function day(project: Project, check: string, config: string): Promise<Row[]> {
  const ways = hookpack(project.preset, ["types", "lint"], {
    isSlow: true,
    floors: [warmTools(project, config)],
  });
  // One script, so that the two tools do not race.
  const afterEdit = `cd "$(git rev-parse --show-toplevel)"
    npx prettier --write --ignore-unknown "$file" >/dev/null 2>&1
    case $file in *.ts | *.tsx) npx tsc ${check} >&2 || exit 2 ;; esac`;
  const peer = {
    ...byHand("hand-written hooks", ["types"], { beforeShell: safetyNetCommand(), afterEdit }),
    isStrict: true,
  };
  const rows = await race({
    project: () => shop(project),
    script: (space) =>
      workingDay(project, space.project).map((turn) => ({ ...turn, steps: commonSteps(turn.steps) })),
    ways,
    peer,
    warmUpMs: 2000,
  });
  return rows(`A working day in a ${project.name}`, ["start", "step", "stop"], {
    goal: 0.1,
    bare: "the bare day",
  });
}

async function start(): Promise<Row[]> {
  const turn: Turn = { prompt: "Go.", start: "startup", isCold: true, steps: [bash("ls")] };
  const rows = await race({
    project: () => grown(shop(viteApp())),
    script(space) {
      leaveWork(space);
      return rounds(6).map(() => turn);
    },
    ways: hookpack("typescript-preset", [], { floors: [IDLE_MOD, STATUS_AT_START, PROCESSES_AT_START] }),
    // Tools that are still loading would slow the next contender's start.
    warmUpMs: 2000,
  });
  return rows("A session's start, typescript-preset", "later start", { goal: 100, bare: "the bare start" });
}

export const sessionSuites = {
  start,
  "day-vite": () => day(viteApp(), "--noEmit -p tsconfig.app.json", "tsconfig.app.json"),
  "day-pnpm": () => day(pnpmWorkspace(), "-b", "packages/web/tsconfig.json"),
};
