/** oxlint and Biome, which read files. */
import { dirname, join, relative, resolve } from "node:path";
import { readText } from "../../system/files.ts";
import { inBaseline } from "../tests/baseline.ts";
import {
  biomeProgram,
  foldersUp,
  packageProgram,
  requirePackage,
  scriptsIn,
  withLinkedPackages,
} from "../tools/find.ts";
import { BIOME, npmTool, scriptNames } from "../tools/known.ts";
import { parseJson, runTool, toolFailure, type ToolRun } from "../tools/run.ts";
import { namedConfig } from "../tools/script-calls.ts";
import { inShadow, type Source } from "../tools/shadow.ts";
import { pointBuildsAtSources, usesStaleBuild } from "../types/built.ts";
import type { ServiceContext } from "../worker/service.ts";
import { LIMIT_MS, type Linter, type LinterMessage, SYNTAX } from "./linter.ts";
import { warmOutput, warmOxlint } from "./warm-oxlint.ts";

interface OxlintDiagnostic {
  filename: string;
  code?: string;
  severity: string;
  message: string;
  labels: { span: { line: number; column: number; length: number } }[];
}

/** Runs the linter with these last words. `folder` is where the project configures it, and `cwd` may be a mirror of that. */
type Runner = (
  words: string[],
  where: { cwd: string; folder: string; project: string },
) => ToolRun | Promise<ToolRun>;

// Windows limits the length of a command line.
const FILES_A_RUN = 100;
const OXLINT = npmTool("oxlint", "oxlint", [
  ".oxlintrc.json",
  ".oxlintrc.jsonc",
  ...scriptNames("oxlint.config"),
]);
// Biome calls its JSON output experimental, and has changed it. This form is GitHub's, and stays.
const ANNOTATION =
  /^::(error|warning) title=(.*?),file=(.*),line=(\d+),endLine=(\d+),col=(\d+),endColumn=(\d+)::(.*)$/gm;

const unescape = (text: string): string => text.replace(/%(?:25|2C|3A|0A|0D)/g, decodeURIComponent);

/** For a linter that reads the files itself. The paths in its messages may be relative. */
function readingFiles(run: Runner, flags: string[], read: (run: ToolRun) => LinterMessage[]): Linter["lint"] {
  return (sources, folder, { project }) => {
    const names = sources.map(({ path }) => `./${relative(folder, path)}`);
    async function lintIn(cwd: string): Promise<LinterMessage[]> {
      const messages: LinterMessage[] = [];
      for (let start = 0; start < names.length; start += FILES_A_RUN) {
        const words = [...flags, ...names.slice(start, start + FILES_A_RUN)];
        messages.push(...read(await run(words, { cwd, folder, project })));
      }
      return messages.map((each) => ({
        ...each,
        path: join(folder, relative(cwd, resolve(cwd, each.path))),
      }));
    }
    const areOnDisk = sources.every(({ path, text }) => readText(path) === text);
    return areOnDisk ? lintIn(folder) : inShadow(project, folder, sources, lintIn);
  };
}

/** For a linter that fixes only files. It gets a copy. */
function fixingFiles(run: Runner, flags: string[]): Linter["fix"] {
  return (source, folder, { project }) =>
    inShadow(project, folder, [source], async (cwd) => {
      const name = `./${relative(folder, source.path)}`;
      await run([...flags, name], { cwd, folder, project });
      return readText(join(cwd, name)) ?? source.text;
    });
}

const runOxlint: Runner = async (words, { cwd, folder, project }) => {
  // Rules that use types, and some plugins, are often switched on only in the project's script.
  const switches = scriptsIn(...foldersUp(project, folder)).match(
    /(?<=\b(?:oxlint|ultracite) [^&|;\n]*)--(?:type-aware|[\w-]+-plugin)\b/g,
  );
  const config = namedConfig(OXLINT, folder);
  const args = [...new Set(switches), "--format=json", ...words];
  if (config) args.unshift("--config", relative(folder, config));
  const stdout = await warmOutput(requirePackage(OXLINT, folder), args, cwd);
  // The real command words a failure.
  if (stdout && /^(?:\{|No files found)/.test(stdout)) return { status: 0, stdout, stderr: "" };
  return runTool(OXLINT, [...packageProgram(OXLINT, folder), ...args], { cwd, limitMs: LIMIT_MS });
};

const runBiome: Runner = (words, { cwd, folder }) =>
  runTool(BIOME, [...biomeProgram(BIOME, folder), ...words], { cwd, limitMs: LIMIT_MS });

const CHECK = ["check", "--formatter-enabled=false"];

/** Unlike `biome lint`, the commands `check` and `ci` also fail on imports that are out of order. */
const judgeWithBiome: Runner = (words, where) => {
  const checks = /\bbiome (?:check|ci)\b/.test(scriptsIn(...foldersUp(where.project, where.folder)));
  return runBiome([...(checks ? CHECK : ["lint"]), ...words], where);
};

/** Rules that use types read a workspace package's build, which may be stale. In a copy, it can stand for the sources. */
async function onSources<Value>(
  sources: Source[],
  folder: string,
  context: ServiceContext,
  work: (sources: Source[], folder: string, context: ServiceContext) => Value | Promise<Value>,
): Promise<Value> {
  const { project } = context;
  const folders = foldersUp(project, folder);
  const settings = [scriptsIn(...folders), ...OXLINT.configs.map((name) => readText(join(folder, name)))];
  const inPlace = (): Value | Promise<Value> => work(sources, folder, context);
  if (!/--type-aware|typeAware/.test(settings.join())) return inPlace();
  const importers = [...new Set(sources.flatMap(({ path }) => foldersUp(project, dirname(path))))].filter(
    (each) => withLinkedPackages(each).length > 1,
  );
  if (!importers.some(usesStaleBuild)) return inPlace();
  const root = folders.at(-1)!;
  const texts = sources.map(({ path, text }) => ({ path, before: (): string => text }));
  const only = [...sources.map(({ path }) => path), ...importers.flatMap(withLinkedPackages)];
  async function workIn(copy: string): Promise<Value> {
    const move = (path: string): string => copy + path.slice(root.length);
    for (const each of importers) pointBuildsAtSources(move(each), copy);
    const moved = sources.map(({ path, text }) => ({ path: move(path), text }));
    return work(moved, move(folder), { ...context, project: copy });
  }
  return (await inBaseline(root, texts, workIn, { only })) ?? inPlace();
}

const lintWithOxlint = readingFiles(runOxlint, [], (run) => {
  if (run.stdout.startsWith("No files found")) return [];
  const { diagnostics } = parseJson<{ diagnostics: OxlintDiagnostic[] }>(OXLINT, run);
  return diagnostics.map(({ filename, code = SYNTAX, message, labels, severity }) => {
    const { line = 1, column = 1, length = 0 } = labels[0]?.span ?? {};
    return {
      path: filename,
      line,
      column,
      endColumn: column + length,
      code,
      message,
      isWarning: severity === "warning",
    };
  });
});

export const oxlint: Linter = {
  ...OXLINT,
  warm: (folder) => warmOxlint(requirePackage(OXLINT, folder)),
  fix: (source, folder, context) =>
    onSources([source], folder, context, ([moved], ...rest) =>
      fixingFiles(runOxlint, ["--fix"])(moved!, ...rest),
    ),
  files: /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  lint: (sources, folder, context) =>
    onSources(sources, folder, context, async (moved, cwd, inCopy) =>
      (await lintWithOxlint(moved, cwd, inCopy)).map((each) => ({
        ...each,
        path: join(folder, relative(cwd, each.path)),
      })),
    ),
};

export const biome: Linter = {
  ...BIOME,
  fix: fixingFiles(runBiome, [...CHECK, "--write"]),
  fixesMore: true,
  files: /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|css|graphql|gql)$/,
  lint: readingFiles(
    judgeWithBiome,
    // Biome 1.8 knows no `none`.
    ["--reporter=github", "--max-diagnostics=65535", "--no-errors-on-unmatched"],
    (run) => {
      const messages = Array.from(run.stdout.matchAll(ANNOTATION), (match): LinterMessage => {
        const [, severity, code = "", path = "", line, endLine, column, endColumn, message = ""] = match;
        return {
          path: unescape(path),
          isWarning: severity === "warning",
          line: Number(line),
          column: Number(column),
          // The order is blamed on whichever import is first, so that text must not tell new from old.
          endColumn: code.endsWith("organizeImports") ? 1 : endLine === line ? Number(endColumn) : undefined,
          code: code === "parse" ? SYNTAX : code,
          message: unescape(message),
        };
      });
      if (run.status !== 0 && messages.length === 0) throw toolFailure(BIOME, run);
      return messages;
    },
  ),
};
