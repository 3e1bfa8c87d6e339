import { spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { fs } from "zx";
import { type Contender, race, type Row, type Suite } from "../measure.ts";
import {
  type BenchProject,
  benchProject,
  commitAll,
  copied,
  emptyNode,
  installed,
  payload,
  toolCall,
} from "../project.ts";

const TOOLS = resolve("test/tools/node_modules");
const PRETTIER = resolve("node_modules/prettier");
const PRETTIERD = join(TOOLS, "@fsouza/prettierd/bin/prettierd");
const CHECKS = ["format", "typecheck", "lint"];

// ESLint alone parses only JavaScript, so it gets the same modules as each package ships them compiled.
const LIBRARIES = [
  { name: "rxjs", source: "src/internal/Subscriber.ts", built: "dist/esm", script: "internal/Subscriber.js" },
  { name: "effect", source: "src/Duration.ts", built: "dist/esm", script: "Duration.js" },
];
type Library = (typeof LIBRARIES)[number];

function setUp(scratch: string, { name, built }: Library): BenchProject {
  const project = benchProject(scratch, name, {
    ".gitignore": "node_modules\n",
    ".prettierrc": "{}\n",
    "package.json": '{ "type": "module" }\n',
    "eslint.config.js": 'import js from "@eslint/js";\nexport default [js.configs.recommended];\n',
  });
  fs.copySync(join(TOOLS, name, "src"), join(project.cwd, "src"));
  fs.copySync(join(TOOLS, name, built), join(project.cwd, "lib"), {
    filter: (path) => !path.endsWith(".map"),
  });
  fs.ensureSymlinkSync(PRETTIER, join(project.cwd, "node_modules/prettier"));
  for (const tool of ["eslint", "@eslint/js"])
    fs.ensureSymlinkSync(join(TOOLS, tool), join(project.cwd, "node_modules", tool));
  commitAll(project);
  for (const hook of [installed("SessionStart", ["format", "lint"]), copied("format")]) {
    send(project, hook, payload(project, "SessionStart", { source: "startup" }));
  }
  return project;
}

function send(project: BenchProject, [program, ...args]: string[], input: string): void {
  spawnSync(program!, args, { ...project, input });
}

/** Has the agent write a file, and returns the event that follows. */
function written(project: BenchProject, hook: string, file: string, content: string): string {
  const call = toolCall("Write", { file_path: file, content });
  send(project, installed("PreToolUse", [hook]), payload(project, "PreToolUse", call));
  fs.writeFileSync(file, content);
  return payload(project, "PostToolBatch", { tool_calls: [call] });
}

function expectIn(text: string, part: string): void {
  if (!text.includes(part)) throw new Error(`Expected "${part}" in: ${text.slice(-300)}`);
}

function formatRows(project: BenchProject, { name, source }: Library): Row[] {
  const file = join(project.cwd, source);
  const original = fs.readFileSync(file, "utf8");
  const ugly = (round: number): string => `${original}export  const added=${round}`;
  const tidy = (round: number): string => `export const added = ${round};\n`;
  const check: Contender["check"] = (_, round) => expectIn(fs.readFileSync(file, "utf8"), tidy(round));
  const prepare = (round: number): string => written(project, "format", file, ugly(round));
  try {
    const [hook, alone, cli, daemon] = race(
      [
        { name: "installed", argv: installed("PostToolBatch", ["format"]), prepare, check, ...project },
        { name: "copied", argv: copied("format"), prepare, check, ...project },
        {
          name: "Prettier",
          argv: [process.execPath, join(PRETTIER, "bin/prettier.cjs"), "--write", file],
          prepare: (round) => fs.writeFileSync(file, ugly(round)),
          check,
          ...project,
        },
        {
          name: "prettierd",
          argv: [process.execPath, PRETTIERD, file],
          prepare: ugly,
          check: ({ stdout }, round) => expectIn(stdout, tidy(round)),
          ...project,
        },
      ],
      21,
    );
    const work = `Format ${original.split("\n").length} lines in ${name}`;
    return [
      { work, ms: hook!, against: { name: "Prettier's CLI", ms: cli!, goal: 0.25 } },
      { work, ms: hook!, against: { name: "prettierd", ms: daemon!, goal: 0.7 } },
      { work: `${work}, copied script`, ms: alone!, against: { name: "Prettier's CLI", ms: cli! } },
    ];
  } finally {
    send(project, [process.execPath, PRETTIERD, "stop"], "");
  }
}

function lintRow(project: BenchProject, { name, script }: Library): Row {
  const file = join(project.cwd, "lib", script);
  const original = fs.readFileSync(file, "utf8");
  const faulty = (round: number): string => `${original}\nmissing${round}();\n`;
  const check: Contender["check"] = ({ stdout }, round) =>
    expectIn(stdout, `'missing${round}' is not defined`);
  const [hook, cli] = race(
    [
      {
        name: "lint",
        argv: installed("PostToolBatch", ["lint"]),
        prepare: (round) => written(project, "lint", file, faulty(round)),
        check,
        ...project,
      },
      {
        name: "ESLint",
        argv: [process.execPath, join(TOOLS, "eslint/bin/eslint.js"), file],
        check,
        ...project,
      },
    ],
    11,
  );
  const work = `Lint ${original.split("\n").length} lines in ${name}`;
  return { work, ms: hook!, against: { name: "ESLint's CLI", ms: cli!, goal: 0.25 } };
}

function quietRows(project: BenchProject): Row[] {
  const calls = {
    "A batch with no edits: a Read": () => toolCall("Read", { file_path: "package.json" }),
    "A batch with no edits: a shell command": () => toolCall("Bash", { command: "npm test" }),
  };
  const hooks = Object.entries(calls).map(([name, makeCall]): Contender => ({
    name,
    argv: installed("PostToolBatch", CHECKS),
    prepare() {
      const call = makeCall();
      send(project, installed("PreToolUse", CHECKS), payload(project, "PreToolUse", call));
      return payload(project, "PostToolBatch", { tool_calls: [call] });
    },
    check({ status, stdout }) {
      if (status !== 0 || stdout) throw new Error(`${name} was not quiet: ${stdout}`);
    },
    ...project,
  }));
  const [empty, ...times] = race([emptyNode(project), ...hooks], 61);
  return hooks.map(({ name }, index) => ({
    work: name,
    ms: times[index]!,
    against: { name: "empty Node", ms: empty!, goal: 1.25 },
  }));
}

export default {
  title: "format and lint",
  method:
    "The whole hook process, with a warm worker, until the file is formatted or the new finding is told. The quiet batches run format, typecheck and lint together.",
  run: (scratch) =>
    LIBRARIES.flatMap((library, index) => {
      const project = setUp(scratch, library);
      const rows = [...formatRows(project, library), lintRow(project, library)];
      return index === LIBRARIES.length - 1 ? [...rows, ...quietRows(project)] : rows;
    }),
} satisfies Suite;
