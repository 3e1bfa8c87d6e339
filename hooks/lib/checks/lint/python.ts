/** Python's linters, which read the text from their input. */
import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import { ignoringErrors } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { realPath } from "../../system/paths.ts";
import { pythonProgram } from "../tools/find.ts";
import { type ProjectTool, pythonTool, RUFF } from "../tools/known.ts";
import { parseJson, runTool, toolFailure, type ToolRun } from "../tools/run.ts";
import { inShadow, type Source } from "../tools/shadow.ts";
import { LIMIT_MS, type Linter, type LinterMessage, SYNTAX } from "./linter.ts";

interface RuffDiagnostic {
  filename: string;
  code: string | null;
  message: string;
  fix: object | null;
  location: { row: number; column: number };
  end_location: { row: number; column: number };
}

const RUFF_CHECK = "check --no-cache --force-exclude";
const RUFF_REPORT = "--no-fix --no-fix-only --output-format=json";
/** From here on, a mirror of the project costs less than a start of Ruff for each text. */
const MANY_SOURCES = 10;
/** For one command line, which has a limit. */
const MAX_FILES = 200;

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
  const words = `${RUFF_CHECK} ${flags}`.split(" ");
  return runOn(RUFF, [...words, `--stdin-filename=${path}`], text, cwd, project);
}

/** Older releases print nothing for a file that is excluded. */
function ruffMessages(run: ToolRun, pathOf: (filename: string) => string): LinterMessage[] {
  const found = run.status === 0 && !run.stdout ? [] : parseJson<RuffDiagnostic[]>(RUFF, run);
  return found.map(({ filename, code, message, fix, location: start, end_location: end }) => ({
    path: pathOf(filename),
    hasNoFix: !fix,
    line: start.row,
    column: start.column,
    endColumn: end.row === start.row ? end.column : undefined,
    code: !code || code === "invalid-syntax" ? SYNTAX : code,
    message,
  }));
}

function ruffInShadow(sources: Source[], cwd: string, project: string): LinterMessage[] {
  const command = [pythonProgram("ruff", project, cwd), ...`${RUFF_CHECK} ${RUFF_REPORT} --`.split(" ")];
  return inShadow(project, cwd, sources, (shadow) => {
    const top = realPath(shadow);
    const names = sources.map(({ path }) => relative(cwd, path));
    // Some rules ask whether a script is executable.
    for (const name of names) chmodSync(join(top, name), statOf(join(cwd, name))?.mode ?? 0o644);
    const found: LinterMessage[][] = [];
    while (names.length > 0) {
      const run = runTool(RUFF, [...command, ...names.splice(0, MAX_FILES)], { cwd: top, limitMs: LIMIT_MS });
      found.push(ruffMessages(run, (filename) => join(cwd, relative(top, filename))));
    }
    return found.flat();
  });
}

export const ruff: Linter = {
  ...RUFF,
  files: /\.pyi?$/,
  fix(source, cwd, { project }) {
    const run = runRuff(source, cwd, project, "--fix-only --no-unsafe-fixes --extend-unfixable=F401,F841");
    return run.status === 0 ? run.stdout : source.text;
  },
  // A config that extends one outside the repository fails in the mirror.
  lint: (sources, cwd, { project }) =>
    (sources.length >= MANY_SOURCES && ignoringErrors(() => ruffInShadow(sources, cwd, project))) ||
    sources.flatMap((source) => ruffMessages(runRuff(source, cwd, project, RUFF_REPORT), () => source.path)),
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
