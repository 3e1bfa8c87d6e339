/** format, lint and typecheck, each alone, on the sources of real libraries. */
import { execFileSync, spawnSync } from "node:child_process";
import { fs } from "zx";
import { type Workspace, workspace } from "../../../hooks/lib/testing/workspace.ts";
import { byHand, hookpack } from "../contenders.ts";
import { own, tool } from "../day/project.ts";
import { rounds, scale } from "../flags.ts";
import { residentMod } from "../floors/mods.ts";
import { type Contender, race } from "../race.ts";
import { fileTools, type Job, oneTurn, type Step, type Turn } from "../steps.ts";
import type { Row } from "../table.ts";

/** Every answer is waited for. */
export const PATIENT = {
  ".claude/hookpack.json": { typecheck: { budgetMs: 120_000 }, lint: { budgetMs: 120_000 } },
};

/** How a line of a file reads after each round. No two rounds leave the same text, so each needs a check. */
export interface Series {
  label: string;
  text: (line: string, round: number) => string;
  /** Goes in before the line, and stays. */
  untidy?: (round: number) => string;
  proofs: (round: number, content: () => string) => Step["proofs"];
}

/** Even rounds bring the error, and odd ones mend it. */
export const errorProofs = (code: string, round: number): Step["proofs"] => ({
  [round % 2 ? "nothing" : "types"]: (saw: string) => saw.includes(code),
});

/** Each series ends by putting the line back. */
export function editSteps(
  space: Workspace,
  file: string,
  line: string,
  series: Series[],
  count: number,
): Step[] {
  const { read, edit } = fileTools(space.project);
  const stepsOf = ({ label, text, untidy, proofs }: Series, index: number): Step[] => {
    // Incremental tsc is warm only from its third run.
    const untimed = index === 0 ? [`first ${label}`, undefined] : [undefined];
    const labels = [
      ...untimed,
      ...rounds(count)
        .slice(1)
        .map(() => label),
    ];
    const steps = labels.map((name, round) => ({
      ...edit(file, round ? text(line, round - 1) : line, (untidy?.(round) ?? "") + text(line, round)),
      label: name,
      proofs: proofs(round, () => space.read(file)),
    }));
    return [...steps, edit(file, text(line, labels.length - 1), line)];
  };
  return [read(file), ...series.flatMap(stepsOf)];
}

function library(name: string, folder: string, typescript = tool("typescript5")): Workspace {
  const options = {
    strict: true,
    target: "es2022",
    module: "esnext",
    moduleResolution: "bundler",
    types: [],
    skipLibCheck: true,
  };
  const space = workspace({
    ...PATIENT,
    ".gitignore": "node_modules\n*.tsbuildinfo\n",
    ".prettierrc": {},
    "package.json": {},
    "tsconfig.json": { compilerOptions: options, include: ["src"] },
    "eslint.config.mjs": 'import js from "@eslint/js";\nexport default [js.configs.recommended];\n',
  });
  fs.copySync(tool(`${name}/${folder}`), space.path("src"), {
    filter: (path) => !/\.(?:json|map)$/.test(path),
  });
  const links = ["eslint", "@eslint/js", "fast-check", "@standard-schema"].map((each) => [each, tool(each)]);
  for (const [as, target] of [...links, ["prettier", own("prettier")], ["typescript", typescript]])
    fs.ensureSymlinkSync(target!, space.path(`node_modules/${as}`));
  return space;
}

interface Edits {
  hook: string;
  job: Job;
  project: () => Workspace;
  file: string;
  line: string;
  series: (Series & { goal: number })[];
  peer: Contender;
  floor?: Contender;
  count: number;
  isSlow?: boolean;
}

async function edits({ hook, job, project, file, line, series, peer, ...rest }: Edits): Promise<Row[]> {
  const { floor, count, isSlow } = rest;
  const ways = hookpack(hook, [job], { isSlow, floors: floor && [floor] });
  const script = (space: Workspace): Turn[] => oneTurn(editSteps(space, file, line, series, count));
  const rows = await race({ project, script, ways, peer, warmUpMs: 4000 });
  return series.flatMap(({ label, goal }) => rows(label, label, { goal, bare: "the bare call" }));
}

/** A package, its folder, a file there, and the start of a line in the file. */
type Source = [name: string, folder: string, file: string, line: string];

/** Of the tuned file, another of its size and one of ten times that, the one that `--scale` asks for. */
function chosen(
  tuned: Source,
  usual: Source,
  large: Source,
): Pick<Edits, "project" | "file" | "line"> & { lines: string } {
  const [name, folder, file, line] = !scale ? tuned : scale < 10 ? usual : large;
  const { length } = fs.readFileSync(tool(`${name}/${folder}/${file}`), "utf8").split("\n");
  const lines = (Math.round(length / 10) * 10).toLocaleString("en");
  return { project: () => library(name, folder), file: `src/${file}`, line, lines };
}

/** Each library has a style of its own, so under Prettier's defaults only the agent's lines may change. */
function format(isFormatted: boolean): Promise<Row[]> {
  const { lines, ...place } = chosen(
    ["rxjs", "src", "internal/Subscriber.ts", "export const EMPTY_OBSERVER"],
    ["ajv8", "lib", "compile/jtd/serialize.ts", "function serializeElements"],
    ["effect", "src", "internal/channel.ts", "export const mapOutEffectPar"],
  );
  const prettierd = tool(".bin/prettierd");
  const afterEdit = `text=$(node "${prettierd}" "$file" <"$file") && printf '%s\\n' "$text" >"$file"`;
  const series = {
    label: `Format an edit in ${lines} ${isFormatted ? "formatted" : "unformatted"} lines`,
    goal: 0.5,
    text: (line: string, round: number) => `${line}${round}`,
    untidy: (round: number) => `const  added${round}=1\n`,
    proofs: (round: number, content: () => string) => ({
      format: () => content().includes(`const added${round} = 1;`),
    }),
  };
  function project(): Workspace {
    const space = place.project();
    if (isFormatted) execFileSync(own(".bin/prettier"), ["--write", place.file], { cwd: space.project });
    return space;
  }
  return edits({
    hook: "format",
    job: "format",
    ...place,
    project,
    floor: residentMod("one warm Prettier call on the changed section", "format", "prettier"),
    series: [series],
    peer: {
      ...byHand("prettierd", ["format"], { afterEdit }),
      tearDown: ({ project, env }) => spawnSync(process.execPath, [prettierd, "stop"], { cwd: project, env }),
    },
    count: 21,
  });
}

// ESLint alone parses only JavaScript, so it gets rxjs as that is shipped compiled.
function lint(): Promise<Row[]> {
  const { lines, ...place } = chosen(
    ["rxjs", "dist/esm", "internal/Subscriber.js", "export const EMPTY_OBSERVER"],
    ["svelte", "src", "compiler/phases/3-transform/client/utils.js", "export function create_derived"],
    ["eslint", "lib", "linter/linter.js", "function ensureText"],
  );
  return edits({
    hook: "lint",
    job: "lint",
    ...place,
    series: [
      {
        label: `Lint an edit in ${lines} lines`,
        goal: 0.25,
        text: (line, round) => `missing${round}();\n${line}`,
        proofs: (round) => ({ lint: (saw) => saw.includes(`'missing${round}' is not defined`) }),
      },
    ],
    peer: byHand("ESLint", ["lint"], {
      afterEdit: 'node node_modules/eslint/bin/eslint.js "$file" >&2 || exit 2',
    }),
    count: 12,
  });
}

// Most of each library depends on the edited function.
const FUNCTIONS = {
  rxjs: {
    file: "src/internal/util/isFunction.ts",
    line: "function isFunction(value: any): value is (...args: any[]) => any {",
    count: 6,
  },
  effect: {
    file: "src/Duration.ts",
    line: "const decode = (input: DurationInput): Duration => {",
    count: 2,
    isSlow: true,
  },
};

function typecheck(version: 5 | 7, name: keyof typeof FUNCTIONS): Promise<Row[]> {
  const afterEdit = "node node_modules/typescript/bin/tsc --noEmit --incremental >&2 || exit 2";
  return edits({
    ...FUNCTIONS[name],
    hook: "typecheck",
    job: "types",
    project: () => library(name, "src", version === 5 ? tool("typescript5") : own("typescript")),
    peer: byHand("incremental tsc", ["types"], { afterEdit }),
    floor: residentMod("the warm compiler on the affected files", "types", "compiler"),
    series: [
      {
        label: `TypeScript ${version}, ${name}: an edit in a function`,
        goal: version === 5 ? 0.05 : 0.25,
        text: (line, round) => `${line} const added${round}: number = ${round % 2 ? "0" : '""'};`,
        proofs: (round) => errorProofs("TS2322", round),
      },
      {
        label: `TypeScript ${version}, ${name}: a signature`,
        goal: version === 5 ? 0.4 : 0.6,
        text: (line, round) => line.replace(")", `, added${round}${round % 2 ? "?" : ""}: number)`),
        proofs: (round) => errorProofs("TS2554", round),
      },
    ],
  });
}

export const editSuites = {
  "format-formatted": () => format(true),
  "format-unformatted": () => format(false),
  eslint: lint,
  "ts5-rxjs": () => typecheck(5, "rxjs"),
  "ts7-rxjs": () => typecheck(7, "rxjs"),
  "ts5-effect": () => typecheck(5, "effect"),
  "ts7-effect": () => typecheck(7, "effect"),
};
