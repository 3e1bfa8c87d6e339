/** Python's linters, which read the text from their input. */
import { pythonProgram } from "../tools/find.ts";
import { type ProjectTool, pythonTool, RUFF } from "../tools/known.ts";
import { parseJson, runTool, toolFailure, type ToolRun } from "../tools/run.ts";
import type { Source } from "../tools/shadow.ts";
import { LIMIT_MS, type Linter, SYNTAX } from "./linter.ts";

interface RuffDiagnostic {
  code: string | null;
  message: string;
  fix: object | null;
  location: { row: number; column: number };
  end_location: { row: number; column: number };
}

/** A project that has moved to Ruff often keeps the old settings. */
function unlessReplaced(tool: ProjectTool): ProjectTool & Pick<Linter, "files"> {
  const isConfiguredIn = (folder: string): boolean =>
    tool.isConfiguredIn(folder) && !RUFF.isConfiguredIn(folder);
  return { ...tool, isConfiguredIn, files: /\.py$/ };
}

function runOn(tool: ProjectTool, words: string[], text: string, cwd: string, project: string): ToolRun {
  const program = pythonProgram(tool.name.toLowerCase(), project, cwd);
  return runTool(tool, [program, ...words], { cwd, input: text, limitMs: LIMIT_MS });
}

function outputOf(tool: ProjectTool, flags: string[], source: Source, cwd: string, project: string): string {
  const run = runOn(tool, [...flags, source.path, "-"], source.text, cwd, project);
  if (run.status !== 0) throw toolFailure(tool, run);
  return run.stdout;
}

function runRuff({ path, text }: Source, cwd: string, project: string, flags: string): ToolRun {
  const words = `check --no-cache --force-exclude ${flags}`.split(" ");
  return runOn(RUFF, [...words, `--stdin-filename=${path}`], text, cwd, project);
}

export const ruff: Linter = {
  ...RUFF,
  files: /\.pyi?$/,
  fix(source, cwd, { project }) {
    const run = runRuff(source, cwd, project, "--fix-only --no-unsafe-fixes --extend-unfixable=F401,F841");
    return run.status === 0 ? run.stdout : source.text;
  },
  lint: (sources, cwd, { project }) =>
    sources.flatMap(({ path, text }) => {
      const run = runRuff({ path, text }, cwd, project, "--no-fix --no-fix-only --output-format=json");
      // Older releases print nothing for a file that is excluded.
      const found = run.status === 0 && !run.stdout ? [] : parseJson<RuffDiagnostic[]>(RUFF, run);
      return found.map(({ code, message, fix, location: start, end_location: end }) => ({
        path,
        hasNoFix: !fix,
        line: start.row,
        column: start.column,
        endColumn: end.row === start.row ? end.column : undefined,
        code: !code || code === "invalid-syntax" ? SYNTAX : code,
        message,
      }));
    }),
};

export const flake8: Linter = {
  ...unlessReplaced(pythonTool("flake8", [".flake8"])),
  fix: ({ text }) => text,
  lint: (sources, cwd, { project }) =>
    sources.flatMap((source) => {
      const flags = ["--exit-zero", "--format=default", "--stdin-display-name"];
      const found = outputOf(flake8, flags, source, cwd, project).matchAll(/:(\d+):(\d+): (\w+) (.*)/g);
      return Array.from(found, ([, line, column, code, message]) => ({
        path: source.path,
        line: Number(line),
        column: Number(column),
        code: code === "E999" ? SYNTAX : code!,
        message: message!,
      }));
    }),
};

const sorted = (source: Source, cwd: string, project: string): string =>
  outputOf(isort, ["--filename"], source, cwd, project) || source.text;

export const isort: Linter = {
  ...unlessReplaced(pythonTool("isort", [".isort.cfg"])),
  fix: (source, cwd, { project }) => sorted(source, cwd, project),
  lint: (sources, cwd, { project }) =>
    sources
      .filter((source) => sorted(source, cwd, project) !== source.text)
      .map(({ path }) => ({
        path,
        line: 1,
        column: 1,
        code: "isort",
        message: "The imports are not sorted.",
      })),
};
