import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { startingFiles, workingDay } from "../day/day.ts";
import { pnpmWorkspace } from "../day/pnpm-workspace.ts";
import { addPnpm, type Project } from "../day/project.ts";
import { type Bill, replay, shell } from "../day/replay.ts";
import { viteApp } from "../day/vite-app.ts";
import type { Row, Suite } from "../measure.ts";
import { type BenchProject, benchProject, cli, commitAll } from "../project.ts";

const SAFETY_NET = `node "${resolve("test/tools/node_modules/.bin/cc-safety-net")}" hook --claude-code`;

// One script, so that the two tools do not race.
const afterEdit = (check: string): string => `file=$(sed 's/.*"file_path":"\\([^"]*\\)".*/\\1/')
cd "$(git rev-parse --show-toplevel)"
npx prettier --write --ignore-unknown "$file" >/dev/null 2>&1
case $file in *.ts | *.tsx) npx tsc ${check} >&2 || exit 2 ;; esac
`;

function installByHand({ cwd }: BenchProject, check: string): void {
  const entry = (matcher: string, command: string): object[] => [{ matcher, hooks: [{ command }] }];
  fs.outputFileSync(join(cwd, ".claude/after-edit.sh"), afterEdit(check));
  fs.writeJsonSync(join(cwd, ".claude/settings.json"), {
    hooks: {
      PreToolUse: entry("Bash", SAFETY_NET),
      PostToolUse: entry("Edit|Write", 'sh "$CLAUDE_PROJECT_DIR/.claude/after-edit.sh"'),
    },
  });
}

function installPreset(place: BenchProject): void {
  const [program, ...args] = cli("install", "typescript-preset");
  execFileSync(program!, args, place);
}

async function spendDay(scratch: string, project: Project, install: typeof installPreset): Promise<Bill> {
  const place = benchProject(scratch, "shop", startingFiles(project));
  addPnpm(scratch, place.env);
  if (!shell(place, `${project.commands.install} && ${project.commands.format}`))
    throw new Error(`The ${project.name} could not be set up.`);
  install(place);
  commitAll(place);
  const bill = await replay(place, workingDay(project, place.cwd));
  fs.removeSync(place.cwd);
  return bill;
}

/** No broken run is timed. The preset has no test-gate and no wiki. */
function checkMessages({ messages }: Bill): void {
  for (const { step, said } of messages) {
    const wanted = step?.told && !/test-gate|wiki/.test(step.told.source) ? step.told : /^$/;
    if (step && !wanted.test(said)) throw new Error(`${JSON.stringify(step.calls)} brought "${said}".`);
  }
}

function describe({ messages, processes }: Bill): string {
  const characters = messages.reduce((sum, { said }) => sum + said.length, 0);
  return `${processes} hook runs, ${characters.toLocaleString("en")} characters of context`;
}

async function compare(scratch: string, project: Project, check: string): Promise<Row> {
  const ours = await spendDay(scratch, project, installPreset);
  checkMessages(ours);
  const theirs = await spendDay(scratch, project, (place) => installByHand(place, check));
  if (!theirs.messages.some(({ said }) => said.includes("TS2304")))
    throw new Error("The hand-written hook found no type error.");
  const against = { name: `by hand: ${describe(theirs)}`, ms: theirs.ms, goal: 0.1 };
  return { work: `${project.name}: ${describe(ours)}`, ms: ours.ms, against };
}

export default {
  title: "A working day",
  method:
    "All the time that the agent waits for typescript-preset in a day of about 100 steps, beside hand-written hooks: " +
    "`npx prettier --write` after each edit, `npx tsc` after each edit of TypeScript, and cc-safety-net before each command. " +
    "They do not lint, and see nothing that the shell writes. A bare `tsc --noEmit` checks nothing in either project, so the " +
    "Vite template (TypeScript 7, oxlint) gets `--noEmit -p`, and the workspace (TypeScript 5, ESLint, two old errors) gets " +
    "the incremental `-b`. Each has about a dozen source files, which favours `tsc`. The day is the one that test/system plays " +
    "under the real client, replayed without it: edits and commands really happen, untimed, and each event starts its entries " +
    "side by side and costs as much as the slowest. The only pause is 3 s after a session starts or enters a worktree.",
  run: async (scratch) => [
    await compare(scratch, viteApp(), "--noEmit -p tsconfig.app.json"),
    await compare(scratch, pnpmWorkspace(), "-b"),
  ],
} satisfies Suite;
