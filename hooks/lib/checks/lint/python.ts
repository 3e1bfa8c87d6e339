/** The Python linters that came before Ruff. Both read the text from their input. */
import { pythonProgram } from "../tools/find.ts";
import { type ProjectTool, pythonTool, RUFF } from "../tools/known.ts";
import { runTool, toolFailure } from "../tools/run.ts";
import type { Source } from "../tools/shadow.ts";
import { LIMIT_MS, type Linter, SYNTAX } from "./linter.ts";

/** A project that has moved to Ruff often keeps the old settings. */
function unlessReplaced(tool: ProjectTool): ProjectTool & Pick<Linter, "files"> {
  const isConfiguredIn = (folder: string): boolean =>
    tool.isConfiguredIn(folder) && !RUFF.isConfiguredIn(folder);
  return { ...tool, isConfiguredIn, files: /\.py$/ };
}

function outputOf(
  tool: ProjectTool,
  flags: string[],
  { path, text }: Source,
  cwd: string,
  project: string,
): string {
  const command = [pythonProgram(tool.name, project, cwd), ...flags, path, "-"];
  const run = runTool(tool, command, { cwd, input: text, limitMs: LIMIT_MS });
  if (run.status !== 0) throw toolFailure(tool, run);
  return run.stdout;
}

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
