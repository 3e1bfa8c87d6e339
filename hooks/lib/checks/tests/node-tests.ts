/** The command that tests a Node package once. Its own script is the start, for its flags and variables. */
import { existsSync } from "node:fs";
import { shellQuote } from "../../system/command-line.ts";
import { readPackageJson, runScriptCommand } from "../../project/package-manager.ts";
import { toPosix } from "../../system/paths.ts";
import { findPackage, packageProgram } from "../tools/find.ts";
import { npmTool, scriptNames } from "../tools/known.ts";

const RUNNERS = [
  {
    ...npmTool("Vitest", "vitest", scriptNames("vitest.config")),
    all: "run",
    related: "related --run --passWithNoTests --coverage.enabled=false",
  },
  {
    ...npmTool("Jest", "jest", [...scriptNames("jest.config"), "jest.config.json"]),
    all: "--ci",
    related: "--ci --passWithNoTests --coverage=false --findRelatedTests",
  },
];

const MAX_RELATED = 100;
const NPM_PLACEHOLDER = /no test specified/;
const ALIAS = /^(?:npm run|(?:pnpm|yarn|bun)(?: run)?) ([\w:.-]+)$/;
const WATCH_FLAG =
  / --(?:watch(?:All|-path|-files)?|ui)(?:=(?!false)\S+)?(?= (?!false\b)|$)|(?<=\b(?:vitest|mocha|ava)\b[^;&|]*) -w(?= |$)/g;
const WATCH_COMMAND = /\bvitest (?:watch|dev)\b/g;
const ONLY_A_RUNNER =
  /^((?:cross-env )?(?:\w+=(?:"[^"]*"|'[^']*'|\S*) )*)(vitest|jest)(?: run)?((?: [^;&|<>]*)?)$/;
const COVERAGE_FLAG = / --coverage(?:\.enabled)?(?:=\S+)?(?= |$)/g;
const REWRITES = / --(?:fix|write|apply)(?![\w-])|\bprettier\b[^;&|]* -w\b/;
// An import graph does not show who depends on a config, a fixture or a file that is gone.
export const isImported = (path: string): boolean =>
  /\.(?:[cm]?[jt]sx?|vue|svelte)$/.test(path) && !/(?:config|setup)[^\\/]*$/i.test(path) && existsSync(path);

function testScript(folder: string): { text: string; hasPreparation: boolean } | undefined {
  const scripts = (readPackageJson(folder)?.scripts ?? {}) as Record<string, unknown>;
  const own = scripts.test;
  if (typeof own !== "string" || !own.trim() || NPM_PLACEHOLDER.test(own)) return undefined;
  const aliased = scripts[ALIAS.exec(own)?.[1] ?? ""];
  return { text: (typeof aliased === "string" ? aliased : own).trim(), hasPreparation: "pretest" in scripts };
}

/** Whether the test script, or one that it names, has a formatter or a linter rewrite the sources. */
export function rewritesSources(folder: string): boolean {
  const scripts = Object.entries(readPackageJson(folder)?.scripts ?? {});
  const words = new Set(["test"]);
  for (const word of words) {
    // npm-run-all takes patterns such as `lint:*`.
    const isNamed = (name: string): boolean =>
      word.endsWith("*")
        ? name.startsWith(word.split("*")[0]!)
        : ["", "pre", "post"].some((each) => name === each + word);
    for (const [, text] of scripts.filter(([name]) => isNamed(name))) {
      if (REWRITES.test(String(text))) return true;
      for (const each of String(text).match(/(?<=[\s"'])(?:npm:)?\w[\w:.*-]*(?![^\s"';&|])/g) ?? [])
        words.add(each.replace(/^npm:/, ""));
    }
  }
  return false;
}

interface NodeTests {
  /** Whether the command can be limited to the tests that import some files. */
  canSelect: boolean;
  command: (changed: string[]) => string;
}

export function nodeTests(folder: string): NodeTests | undefined {
  const script = testScript(folder);
  const once =
    script?.text.replace(WATCH_FLAG, "").replace(WATCH_COMMAND, "vitest run") ??
    RUNNERS.find((each) => each.isConfiguredIn(folder) || each.isDeclaredIn(folder))?.npmPackage;
  if (!once) return undefined;

  const [, variables, name, flags = ""] = ONLY_A_RUNNER.exec(once) ?? [];
  const runner = RUNNERS.find(({ npmPackage }) => npmPackage === name && findPackage(name, folder));
  function command(changed: string[]): string {
    const preparation = script?.hasPreparation ? `${runScriptCommand(folder, "pretest")} && ` : "";
    if (!runner) return script?.text === once ? runScriptCommand(folder, "test") : preparation + once;

    const words = (list: string[]): string => list.map((word) => shellQuote(toPosix(word))).join(" ");
    const start = `${preparation}${variables}${words(packageProgram(runner, folder))}`;
    const isRelated = changed.length > 0 && changed.length <= MAX_RELATED && changed.every(isImported);
    const own = isRelated ? `${runner.related} ${words(changed)}` : runner.all;
    // Vitest refuses a flag that is given twice.
    const rest = flags
      .replace(COVERAGE_FLAG, "")
      .replace(/ --(?:run|ci|pass-?with-?no-?tests)(?:=\S+)?(?= |$)/gi, "");
    return `${start} ${own}${rest}`;
  }
  return { canSelect: !!runner, command };
}
