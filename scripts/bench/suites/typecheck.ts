import { spawnSync, type SpawnSyncReturns } from "node:child_process";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { type Contender, race, type Row, type Suite } from "../measure.ts";
import {
  type BenchProject,
  benchProject,
  commitAll,
  emptyNode,
  installed,
  payload,
  toolCall,
} from "../project.ts";

const TOOLS = resolve("test/tools/node_modules");

const LIBRARIES = [
  {
    name: "rxjs",
    file: "src/internal/util/isFunction.ts",
    head: /function isFunction\(value: any.*\{/,
    rounds: 5,
  },
  { name: "effect", file: "src/Duration.ts", head: /const decode = \(input: DurationInput.*\{/, rounds: 3 },
];

const COMPILERS = [
  { name: "TypeScript 5", folder: join(TOOLS, "typescript5"), goals: [0.1, 0.5] },
  { name: "TypeScript 7", folder: resolve("node_modules/typescript"), goals: [0.5, 0.75] },
];

// Even rounds bring an error and odd ones mend it. No two rounds leave the same text, so each needs a check.
const EDITS = [
  {
    name: "edit inside a function",
    code: "TS2322",
    apply: (head: string, round: number) =>
      `${head} const added${round}: number = ${round % 2 ? "0" : '""'};`,
  },
  {
    name: "exported signature changed",
    code: "TS2554",
    apply: (head: string, round: number) =>
      head.replace(")", `, added${round}${round % 2 ? "?" : ""}: number)`),
  },
];

const TSCONFIG = {
  compilerOptions: {
    strict: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    types: [],
    skipLibCheck: true,
  },
  include: ["src"],
};

function libraryProject(scratch: string, name: string, library: string, compiler: string): BenchProject {
  const project = benchProject(scratch, name, {
    ".gitignore": "node_modules\n*.tsbuildinfo\n",
    "tsconfig.json": JSON.stringify(TSCONFIG),
    ".claude/hookpack.json": JSON.stringify({ typecheck: { budgetMs: 300_000 } }),
  });
  fs.copySync(join(TOOLS, library, "src"), join(project.cwd, "src"), {
    filter: (path) => !path.endsWith(".json"),
  });
  const links = {
    typescript: compiler,
    "fast-check": join(TOOLS, "fast-check"),
    "@standard-schema": join(TOOLS, "@standard-schema"),
  };
  for (const [as, target] of Object.entries(links))
    fs.ensureSymlinkSync(target, join(project.cwd, "node_modules", as), "junction");
  commitAll(project);
  return project;
}

function fire(project: BenchProject, event: string, fields: object): void {
  const [program, ...args] = installed(event, ["typecheck"]);
  spawnSync(program!, args, { ...project, input: payload(project, event, fields) });
}

function compare(
  scratch: string,
  library: (typeof LIBRARIES)[number],
  compiler: (typeof COMPILERS)[number],
): Row[] {
  const [ours, theirs] = ["hook", "peer"].map((name) =>
    libraryProject(scratch, name, library.name, compiler.folder),
  ) as [BenchProject, BenchProject];
  const original = fs.readFileSync(join(ours.cwd, library.file), "utf8");
  fire(ours, "SessionStart", { source: "startup" });
  const rows = EDITS.map(({ name, code, apply }, index): Row => {
    const textAt = (round: number): string => original.replace(library.head, (head) => apply(head, round));
    const check = ({ stdout, stderr }: SpawnSyncReturns<string>, round: number): void => {
      const isRight = round % 2 ? !stdout.includes(code) : stdout.includes(code);
      if (!isRight || stderr || stdout.includes("systemMessage"))
        throw new Error(`${name}: ${stdout}${stderr}`);
    };
    const hook: Contender = {
      name: "typecheck",
      argv: installed("PostToolBatch", ["typecheck"]),
      ...ours,
      check,
      prepare(round) {
        const call = toolCall("Write", { file_path: join(ours.cwd, library.file), content: "" });
        fire(ours, "PreToolUse", call);
        fs.writeFileSync(join(ours.cwd, library.file), textAt(round));
        return payload(ours, "PostToolBatch", { tool_calls: [call] });
      },
    };
    const peer: Contender = {
      name: "tsc",
      argv: [process.execPath, "node_modules/typescript/bin/tsc", "--noEmit", "--incremental"],
      ...theirs,
      check,
      prepare: (round) => fs.writeFileSync(join(theirs.cwd, library.file), textAt(round)),
    };
    // One round is not timed. In it, tsc's first run and the worker's warm-up go on side by side.
    const [peerMs, ms] = race([peer, hook], library.rounds, index === 0 ? 1 : 0);
    const against = { name: "tsc --noEmit --incremental", ms: peerMs!, goal: compiler.goals[index] };
    return { work: `${compiler.name}, ${library.name}, ${name}`, ms: ms!, against };
  });
  for (const { cwd } of [ours, theirs]) fs.removeSync(cwd);
  return rows;
}

function quietBatches(scratch: string): Row[] {
  const project = benchProject(scratch, "quiet", { "a.ts": "" });
  commitAll(project);
  fire(project, "SessionStart", { source: "startup" });
  const calls = {
    Read: ["Read", { file_path: "a.ts" }],
    "`ls`": ["Bash", { command: "ls" }],
    "`npm test`": ["Bash", { command: "npm test" }],
  } as const;
  const batches = Object.entries(calls).map(([name, [tool, input]]) => ({
    name,
    argv: installed("PostToolBatch", ["typecheck"]),
    ...project,
    prepare(): string {
      const call = toolCall(tool, input);
      if (tool === "Bash") fire(project, "PreToolUse", call);
      return payload(project, "PostToolBatch", { tool_calls: [call] });
    },
  }));
  const [empty, ...times] = race([emptyNode(project), ...batches], 61);
  return batches.map(({ name }, index) => ({
    work: `A batch with no edits: ${name}`,
    ms: times[index]!,
    against: { name: "empty Node", ms: empty!, goal: 1.25 },
  }));
}

export default {
  title: "typecheck",
  method:
    "The whole hook process after one edit, with a warm worker, until it names the error or is rightly silent. " +
    "The sources are those of rxjs (21,000 lines) and effect (235,000), each with a few old errors. " +
    "The edited function is one that most of the library depends on.",
  run: (scratch) => [
    ...quietBatches(scratch),
    ...LIBRARIES.flatMap((library) => COMPILERS.flatMap((compiler) => compare(scratch, library, compiler))),
  ],
} satisfies Suite;
