/** The type checkers that are programs of their own: how a project shows that it uses one, and how it is run and read. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readText } from "../../system/files.ts";
import { entriesOf } from "../../system/walk.ts";
import { findPackage, foldersUp, packageProgram, pythonProgram, scriptsIn } from "../tools/find.ts";
import { firstPresent, npmTool, type ProjectTool, pythonTool } from "../tools/known.ts";
import { findTypeScript } from "./compiler.ts";

export interface Setting {
  project: string;
  /** The real folder that it checks. It may run in a copy. */
  folder: string;
  /** A private folder that outlasts the run. */
  cache: string;
}

export interface Checker extends ProjectTool {
  /** The files that TypeScript cannot check in its place. */
  reads: RegExp;
  /** It reads TypeScript too, and it runs in a copy because it generates files. */
  isFramework?: boolean;
  /** It runs beside each such config. These leave the tests out, so it only adds to what TypeScript finds. */
  partConfigs?: string[];
  /** To run in order. The last one reports. */
  commands: (setting: Setting) => string[][];
  /** One error, in the groups `path`, `line` and `message`, and perhaps `column` and `code`. */
  error: RegExp;
}

const PYTHON_FILE = /\.pyi?$/;
export const configIn = (folder: string): string | undefined =>
  firstPresent(folder, ["tsconfig.json", "jsconfig.json"]);
const configName = (folder: string): string => basename(configIn(folder)!);
const textOf = (...path: string[]): string => readText(join(...path)) ?? "";
const program = (name: string, folder: string): string[] => packageProgram(npmTool(name, name, []), folder);

const SWITCH = /^--(?:strict|(?:dis)?allow-|warn-|check-|ignore-missing|explicit-|no-(?:impl|strict|warn))/;

/** The paths and switches that the project's own scripts give a Python checker, if any runs it. */
function ownArguments(name: string, folder: string): string[] | undefined {
  const scripts = ["scripts", ".github/workflows"].flatMap((each) =>
    entriesOf(join(folder, each)).map((entry) => join(each, entry.name)),
  );
  const call = new RegExp(`^(?!.*(?:#|install |name:)).*(?<![\\w.-])${name}((?: +[\\w./=-]+)+)`, "gm");
  const isPath = (word: string): boolean => !/\.(?!py)\w+$/.test(word) && existsSync(join(folder, word));
  // nox gives each word in quotes.
  const nox = textOf(folder, "noxfile.py").replace(/(?:["'],|\()\s*["']/g, " ");
  const calls = ["Makefile", "justfile", "tox.ini", "pyproject.toml", ...scripts]
    .map((file) => textOf(folder, file))
    .concat(nox)
    .flatMap((text) => [...text.matchAll(call)])
    .map(([, words]) => words!.match(/\S+/g)!.filter((word) => SWITCH.test(word) || isPath(word)))
    .filter((words) => words.some(isPath));
  // The first call counts, unless a later one does all that and more.
  return calls.findLast((words) => calls[0]!.every((word) => words.includes(word)));
}

/** pre-commit hands mypy every file, unless a pattern at the top or in its own entry says otherwise. */
function preCommitArguments(folder: string): string[] | undefined {
  const hooks = textOf(folder, ".pre-commit-config.yaml").replace(/(?:^| )#.*|\r/gm, "");
  const [, isMirror, entry] =
    /(mirrors-mypy(?:(?!repo:)[^])*?)?(id: mypy\b(?:(?!- +(?:id|repo):)[^])*)/.exec(hooks) ?? [];
  if (!entry || entry.includes("filenames:")) return undefined;
  const patterns = [
    ...hooks.matchAll(/^()(files|exclude):(.*(?:\n+ +\S.*)*)/gm),
    ...entry.matchAll(/^( +)(files|exclude):(.*(?:\n+\1 +\S.*)*)/gm),
  ];
  const excludes = patterns.map(([, , key, value]) => {
    const pattern = value!.replace(/^\s*(?:[|>]-?\s+)?(["']?)([^]*?)\1\s*$/, "$2");
    // mypy has no option for the files to take. It tries a pattern on folders too, and flags have to lead.
    return `--exclude=${key === "files" ? pattern.replace(/^(\(\?\w+\))?([^]*)/, "$1^(?!.*(?:$2)).*\\.pyi?$") : pattern}`;
  });
  const given = /\bargs:/.test(entry) ? entry : isMirror && "--ignore-missing-imports";
  // setuptools leaves a second copy of each module in `build`.
  return [
    ...(given?.match(/--[\w-]+/g) ?? []).filter((word) => SWITCH.test(word)),
    ...excludes,
    "--exclude=^build/",
    ".",
  ];
}

function mypyTargets(folder: string): string[] {
  const settings = ["mypy.ini", ".mypy.ini", "pyproject.toml", "setup.cfg"].map((name) =>
    textOf(folder, name),
  );
  if (
    settings.some((text) => /^\[(?:tool\.)?mypy\](?:(?!^\[)[^])*^(?:files|packages|modules) *=/m.test(text))
  )
    return [];
  return preCommitArguments(folder) ?? [existsSync(join(folder, "src")) ? "src" : "."];
}

/** A checker from PATH has to be told where the project's packages are. */
function interpreter(flag: string, { project, folder }: Setting): string[] {
  const python = pythonProgram("python", project, folder);
  return dirname(python) === "." ? [] : [flag, python];
}

function likeTsc(name: string, npmPackage: string, reads: RegExp): Checker {
  return {
    ...npmTool(name, npmPackage, []),
    reads,
    isFramework: true,
    commands({ folder }) {
      const hasReferences = /"references"\s*:\s*\[\s*[{/]/.test(textOf(configIn(folder)!));
      const mode = hasReferences ? ["--build", "--force"] : ["--noEmit", "--project"];
      return [[...program(npmPackage, folder), ...mode, configName(folder), "--pretty", "false"]];
    },
    error: /^(?<path>\S.*?)\((?<line>\d+),(?<column>\d+)\): error (?<code>TS\d+): (?<message>.*(?:\n .*)*)/gm,
  };
}

/** Warnings count only where they fail the project's own script, and then with its exceptions. */
function svelteWarnings(project: string, folder: string): string[] {
  const script = /svelte-check .*--fail-on-warnings.*/.exec(scriptsIn(...foldersUp(project, folder)))?.[0];
  if (!script) return ["--threshold", "error"];
  return /(--compiler-warnings)[ =]["']?([\w:,-]+)/.exec(script)?.slice(1) ?? [];
}

const ANGULAR_CONFIGS = ["tsconfig.app.json", "tsconfig.lib.json"];
const TSGO = likeTsc("tsgo", "@typescript/native-preview", /\.[cm]?tsx?$/);

export const CHECKERS: Checker[] = [
  // The preview has no API, so it serves only where TypeScript itself is missing.
  { ...TSGO, isDeclaredIn: (folder) => TSGO.isDeclaredIn!(folder) && !findTypeScript(folder) },
  likeTsc("vue-tsc", "vue-tsc", /\.vue$/),
  {
    ...npmTool("svelte-check", "svelte-check", []),
    reads: /\.svelte$/,
    isFramework: true,
    commands: ({ project, folder }) => [
      ...(findPackage("@sveltejs/kit", folder) ? [[...program("@sveltejs/kit", folder), "sync"]] : []),
      [
        ...program("svelte-check", folder),
        "--output",
        "machine",
        "--tsconfig",
        `./${configName(folder)}`,
        ...svelteWarnings(project, folder),
      ],
    ],
    error: /^\d+ (?:ERROR|WARNING) "(?<path>.*?)" (?<line>\d+):(?<column>\d+) (?<message>".*")$/gm,
  },
  {
    ...npmTool("astro check", "@astrojs/check", []),
    reads: /\.astro$/,
    isFramework: true,
    commands: ({ folder }) => [[...program("astro", folder), "check", "--minimumSeverity", "error"]],
    error:
      /^(?<path>\S.*?):(?<line>\d+):(?<column>\d+) - error(?: ts\((?<code>\d+)\))?.*?: (?<message>.*(?:\n .*)*)/gm,
  },
  {
    ...npmTool("ngc", "@angular/compiler-cli", []),
    reads: /\.html$/,
    isFramework: true,
    partConfigs: ANGULAR_CONFIGS,
    commands({ folder }) {
      const config = basename(firstPresent(folder, ANGULAR_CONFIGS)!);
      return [[...program("@angular/compiler-cli", folder), "--noEmit", "--project", config]];
    },
    error: /^(?<path>\S.*?):(?<line>\d+):(?<column>\d+) - error (?<code>\w+): (?<message>.*(?:\n.+)*)/gm,
  },
  {
    ...pythonTool("mypy", ["mypy.ini", ".mypy.ini"]),
    reads: PYTHON_FILE,
    commands: (setting) => [
      [
        pythonProgram("mypy", setting.project, setting.folder),
        ..."--show-column-numbers --show-error-codes --no-pretty --cache-dir".split(" "),
        setting.cache,
        ...interpreter("--python-executable", setting),
        ...(ownArguments("mypy", setting.folder) ?? mypyTargets(setting.folder)),
      ],
    ],
    error:
      /^(?<path>.+?):(?<line>\d+):(?:(?<column>\d+):)?[\d:]* error: (?<message>.*?)(?: {2}\[(?<code>[\w-]+)\])?$/gm,
  },
  {
    ...pythonTool("pyright", ["pyrightconfig.json"]),
    reads: PYTHON_FILE,
    commands: ({ project, folder, cache }) => [
      [
        ...(findPackage("pyright", folder)
          ? program("pyright", folder)
          : [pythonProgram("pyright", project, folder)]),
        ...interpreter("--pythonpath", { project, folder, cache }),
        ...(ownArguments("pyright", folder) ?? []),
      ],
    ],
    error:
      /^ +(?<path>\S.*?):(?<line>\d+):(?<column>\d+) - error: (?<message>.*?(?:\n(?: {4}| *\u00a0).*?)*)(?: \((?<code>report\w+)\))?$/gm,
  },
];
