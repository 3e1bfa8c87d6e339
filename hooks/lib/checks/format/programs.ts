/** The formatters that start quickly enough to be run for each file, as a filter from input to output. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { readText } from "../../system/files.ts";
import { biomeProgram, foldersUp, packageProgram, pythonProgram } from "../tools/find.ts";
import {
  BIOME,
  firstPresent,
  npmTool,
  type ProjectTool,
  pythonSetupMatches,
  RUFF,
  scriptNames,
} from "../tools/known.ts";
import { gist, runTool, toolFailure } from "../tools/run.ts";
import { inShadow } from "../tools/shadow.ts";
import { type Formatter, type Job, LIMIT_MS, type FormatResult } from "./formatter.ts";

interface Filter {
  files?: RegExp;
  command: (job: Job) => string[];
  cwd?: (job: Job) => string;
  /** How its standard error tells each case. */
  signs: { syntaxError: RegExp; ignored?: RegExp; unsupported?: RegExp };
}

function filter(tool: ProjectTool, { files, command, cwd, signs }: Filter): Formatter {
  function format(job: Job): FormatResult {
    const run = runTool(tool, command(job), {
      cwd: cwd?.(job) ?? job.folder,
      input: job.text,
      limitMs: LIMIT_MS,
    });
    if (signs.ignored?.test(run.stderr)) return "ignored";
    if (signs.unsupported?.test(run.stderr)) return "unsupported";
    if (run.status === 0) return { formatted: run.stdout };
    if (signs.syntaxError.test(run.stderr)) return { syntaxError: gist(run.stderr) };
    throw toolFailure(tool, run);
  }
  return { ...tool, files, format };
}

const biomeFilter = filter(BIOME, {
  // Biome matches some of its ignore patterns only against a relative path.
  command: ({ path, folder }) => [
    ...biomeProgram(BIOME, dirname(path)),
    "format",
    `--stdin-file-path=${relative(folder, path)}`,
  ],
  signs: {
    syntaxError: /aborted due to parsing errors/,
    ignored: /^The content was not formatted because the path/m,
    unsupported: /^The content was not formatted because the formatter/m,
  },
});

/** Biome's own kinds of file. If it skips one of these, that is meant. Any other may be the next formatter's. */
const BIOME_CORE = /\.(?:[cm]?[jt]sx?|jsonc?|css)$/;

/** As a filter Biome says best why it declines, but some releases print "√" for "✔". The text comes from a file. */
export const biome: Formatter = {
  ...biomeFilter,
  async format(job) {
    const result = await biomeFilter.format(job);
    const isCore = BIOME_CORE.test(job.path);
    if (typeof result === "string") return isCore ? result : "unsupported";
    // The filter also hands back, without a word, a file that `ignoreUnknown` skips.
    if (!("formatted" in result) || (isCore && result.formatted === job.text)) return result;
    const name = `./${relative(job.folder, job.path)}`;
    return inShadow(job.project, job.folder, [job], (cwd) => {
      const words = ["format", "--write", "--no-errors-on-unmatched", name];
      const command = [...biomeProgram(BIOME, dirname(job.path)), ...words];
      const run = runTool(BIOME, command, { cwd, limitMs: LIMIT_MS });
      if (run.status !== 0) throw toolFailure(BIOME, run);
      if (!isCore && /^Formatted 0 files/m.test(run.stdout)) return "unsupported";
      return { formatted: readFileSync(join(cwd, name), "utf8") };
    });
  },
};

const OXFMT = npmTool("oxfmt", "oxfmt", [".oxfmtrc.json", ".oxfmtrc.jsonc", ...scriptNames("oxfmt.config")]);

export const oxfmt = filter(OXFMT, {
  command: ({ path }) => [...packageProgram(OXFMT, dirname(path)), `--stdin-filepath=${path}`],
  signs: { syntaxError: /^\s*[x×] /m, unsupported: /^Unsupported file type/m },
});

/** isort's `profile = "black"` only names a style. */
const BLACK = /(?<!profile[\s=:"',-]*)(?<![\w-])black(?![\w]|-(?!pre-commit))/;

/** Many projects lint with Ruff and format with something else. */
function formatsWithRuff(folder: string): boolean {
  return (
    pythonSetupMatches(folder, /ruff[-. ]format|^\[format\]/m) ||
    (!pythonSetupMatches(folder, /\b(?:yapf|autopep8)\b/) && !pythonSetupMatches(folder, BLACK))
  );
}

export const ruff = filter(
  {
    ...RUFF,
    isConfiguredIn: (folder) => RUFF.isConfiguredIn(folder) && formatsWithRuff(folder),
    isDeclaredIn: (folder) => RUFF.isDeclaredIn!(folder) && formatsWithRuff(folder),
  },
  {
    files: /\.(?:pyi?|ipynb)$/,
    command: ({ project, path }) => [
      pythonProgram("ruff", project, dirname(path)),
      "format",
      "--no-cache",
      "--force-exclude",
      `--stdin-filename=${path}`,
    ],
    signs: { syntaxError: /^error: Failed to (?:parse|read)/m },
  },
);

export const black = filter(
  {
    name: "Black",
    configs: ["pyproject.toml"],
    isConfiguredIn: (folder) => pythonSetupMatches(folder, /^\s*\[tool\.black\]/m),
    isDeclaredIn: (folder) => pythonSetupMatches(folder, BLACK),
  },
  {
    files: /\.pyi?$/,
    command: ({ project, path }) => [
      pythonProgram("black", project, dirname(path)),
      "-q",
      `--stdin-filename=${path}`,
      "-",
    ],
    signs: { syntaxError: /cannot (?:parse|format)/i },
  },
);

const markedBy = (name: string, marker: string): ProjectTool => ({
  name,
  configs: [marker],
  isConfiguredIn: (folder) => firstPresent(folder, [marker]) !== undefined,
});

export const gofmt = filter(markedBy("gofmt", "go.mod"), {
  files: /\.go$/,
  command: () => ["gofmt"],
  signs: { syntaxError: /^<standard input>:\d/ },
});

/** As `cargo fmt` passes it: the crate's own, or the workspace's where the crate inherits it. */
function rustEdition({ project, folder }: Job): string {
  const [own = "", ...outer] = foldersUp(project, folder).map(
    (each) => readText(join(each, "Cargo.toml")) ?? "",
  );
  const manifests = /^\s*edition(?:\.workspace|\s*=\s*\{)/m.test(own) ? [own, ...outer] : [own];
  return /^\s*edition\s*=\s*["'](\d+)/m.exec(manifests.join("\n"))?.[1] ?? "2015";
}

export const rustfmt = filter(markedBy("rustfmt", "Cargo.toml"), {
  files: /\.rs$/,
  // Given a file, rustfmt would also rewrite every module that it declares.
  command: (job) => ["rustfmt", "--edition", rustEdition(job)],
  cwd: ({ project, path }) => foldersUp(project, dirname(path)).find((each) => existsSync(each))!,
  signs: { syntaxError: /--> <stdin>:\d/ },
});
