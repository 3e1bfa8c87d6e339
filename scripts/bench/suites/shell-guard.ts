import { execFileSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { type Contender, race, type Row, type Suite } from "../measure.ts";
import {
  type BenchProject,
  benchProject,
  commitAll,
  copied,
  installed,
  payload,
  toolCall,
} from "../project.ts";

const SAFETY = installed("PreToolUse", ["shell-guard", "secret-guard", "protect-files"]);
const PEER = [
  process.execPath,
  resolve("test/tools/node_modules/.bin/cc-safety-net"),
  "hook",
  "--claude-code",
];

const EVERYDAY = [
  "git status --short",
  "npm test",
  "ls -la src",
  "grep -rn TODO src | head -20",
  "cat src/a.ts",
  "git diff HEAD --stat && git log --oneline -5",
  "npx tsc --noEmit 2>&1 | tail -30",
  "find src -name '*.ts' | xargs wc -l",
  "mkdir -p src/new && touch src/new/index.ts",
];

const WITH_TABLES = [
  "node scripts/build.js",
  "python3 -m pytest -q",
  "gh pr view 12 --json title",
  "docker compose ps",
  "kubectl get pods",
];

const ONE_LINERS = [
  `node -e "console.log(require('./package.json').version)"`,
  `python3 -c "import json; print(json.load(open('package.json')))"`,
];

const DISCARDS = Array.from({ length: 10_000 }, (_, index) => `git restore src/f${index}.ts`);

const FILES = {
  ".gitignore": "dist\n",
  "package.json": '{"scripts":{"test":"vitest run"}}',
  "src/a.ts": "export const a = 1;\n",
  "dist/a.js": "export const a = 1;\n",
};

/** The commands take turns. They are only ever sent as JSON. */
function guard(argv: string[], project: BenchProject, commands: string[]): Contender {
  return {
    name: commands[0]!.slice(0, 40),
    argv,
    ...project,
    prepare: (round) =>
      payload(project, "PreToolUse", toolCall("Bash", { command: commands[round % commands.length] })),
    check({ status, stdout, stderr }) {
      if (status !== 0 || (argv !== PEER && stdout)) throw new Error(`Not a silent pass: ${stdout}${stderr}`);
    },
  };
}

function againstPeer(
  work: string,
  argv: string[],
  project: BenchProject,
  commands: string[],
  goal?: number,
): Row {
  const [ms, peer] = race(
    [guard(argv, project, commands), guard(PEER, project, commands)],
    27,
    commands.length,
  );
  return { work, ms: ms!, against: { name: "cc-safety-net", ms: peer!, goal } };
}

function alone(work: string, project: BenchProject, command: string, goalMs?: number): Row {
  return { work, ms: race([guard(SAFETY, project, [command])], 5, 1)[0]!, goalMs };
}

function largeProject(scratch: string): BenchProject {
  const project = benchProject(scratch, "large", FILES);
  for (let folder = 0; folder < 1000; folder++) {
    const path = join(project.cwd, "packages", `p${folder}`);
    fs.ensureDirSync(path);
    for (let file = 0; file < 100; file++) fs.writeFileSync(join(path, `f${file}.ts`), "");
  }
  commitAll(project);
  // Files as young as the index have to be read in full until it is written again.
  execFileSync("git", ["status"], project);
  return project;
}

export default {
  title: "Shell commands",
  method:
    "The installed safety preset before a Bash call, as a whole process, beside cc-safety-net 2.4.5 on the same commands.",
  run(scratch) {
    const project = benchProject(scratch, "app", FILES);
    commitAll(project);
    const large = largeProject(scratch);
    return [
      againstPeer("everyday commands", SAFETY, project, EVERYDAY, 0.5),
      againstPeer("everyday commands, copied shell-guard", copied("shell-guard"), project, EVERYDAY, 0.8),
      againstPeer("`node`, `python`, `gh`, `docker`, `kubectl`", SAFETY, project, WITH_TABLES, 0.5),
      againstPeer("interpreter one-liners", SAFETY, project, ONE_LINERS, 0.5),
      againstPeer("`rm -rf dist`, which needs git", SAFETY, project, ["rm -rf dist"], 1),
      againstPeer("`git reset --hard` on a clean tree", SAFETY, project, ["git reset --hard"], 1),
      alone("`rm -rf dist` among 100,000 files", large, "rm -rf dist", 300),
      alone("`git reset --hard` among 100,000 files", large, "git reset --hard", 300),
      alone("`git clean -fd` among 100,000 files", large, "git clean -fd", 300),
      alone("`rm -rf packages`, 100,000 files", large, "rm -rf packages", 300),
      alone("a 1 MB heredoc", project, `cat > notes.txt <<'EOF'\n${"Some words.\n".repeat(87_000)}EOF`),
      alone("a chain of 10,000 commands", project, Array(10_000).fill("echo step").join(" && ")),
      alone("a chain of 10,000 git discards", project, DISCARDS.join(" && ")),
    ];
  },
} satisfies Suite;
