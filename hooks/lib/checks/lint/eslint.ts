import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { messageOf } from "../../system/errors.ts";
import { readPackageJson } from "../../project/package-manager.ts";
import { realPath } from "../../system/paths.ts";
import { findPackage, requirePackage } from "../tools/find.ts";
import { firstPresent, npmTool, scriptNames } from "../tools/known.ts";
import { installRecords, scriptAndImports } from "../tools/loaded-files.ts";
import { rehearse } from "../tools/rehearse.ts";
import { gist } from "../tools/run.ts";
import { namedConfig } from "../tools/script-calls.ts";
import type { Source } from "../tools/shadow.ts";
import type { ServiceContext } from "../worker/service.ts";
import { type Linter, type LinterMessage, SYNTAX, UNUSED_NAME } from "./linter.ts";
import { markOutdated, updatesBefore } from "./typed-rules.ts";

interface ESLintMessage extends Pick<LinterMessage, "endColumn" | "message"> {
  ruleId: string | null;
  fatal?: boolean;
  fix?: object;
  severity: number;
  line?: number;
  column?: number;
  endLine?: number;
}

interface Parsing {
  parser?: { parseForESLint?: (text: string, options: object) => unknown };
  parserOptions?: Record<string, unknown>;
}

interface Engine {
  lintText: (text: string, options: object) => Promise<{ messages: ESLintMessage[]; output?: string }[]>;
  calculateConfigForFile: (path: string) => Promise<(Parsing & { languageOptions?: Parsing }) | undefined>;
}

interface ESLintModule {
  ESLint?: new (options: object) => Engine;
  loadESLint?: (options: object) => Promise<new (options: object) => Engine>;
}

const FLAT = scriptNames("eslint.config");
const LEGACY = ["", ".js", ".cjs", ".json", ".yaml", ".yml"].map((kind) => `.eslintrc${kind}`);
const tool = npmTool("ESLint", "eslint", [...FLAT, ...LEGACY, ".eslintignore"]);
/** One engine both lints and fixes, since a second would load the config again. */
let isFixing = false;
const engines = new Map<string, Engine>();

/** From version 9, a named config is flat, unless the script opts out to keep its .eslintrc. */
function isFlat(folder: string): boolean {
  if (firstPresent(folder, FLAT)) return true;
  const home = namedConfig(tool, folder)?.includes("eslintrc") === false && findPackage("eslint", folder);
  return !!home && parseInt(String(readPackageJson(home)?.version)) >= 9;
}

/** An .eslintrc inside a package only adds to the package's own, so ESLint is not run from there. */
function isLegacy(folder: string): boolean {
  const manifest = readPackageJson(folder);
  return !!manifest && !!(manifest.eslintConfig || firstPresent(folder, LEGACY) || namedConfig(tool, folder));
}

async function engineIn(folder: string, { project, restartOnChange }: ServiceContext): Promise<Engine> {
  const overrideConfigFile = namedConfig(tool, folder);
  const key = `${folder} ${overrideConfigFile}`;
  const known = engines.get(key);
  if (known) return known;
  const home = requirePackage(tool, folder);
  restartOnChange(
    join(home, "package.json"),
    ...installRecords(project, folder),
    // Import resolvers read the path aliases only once.
    ...[...tool.configs, "tsconfig.json", "jsconfig.json"].map((name) => join(folder, name)),
    ...scriptAndImports(
      overrideConfigFile ?? firstPresent(folder, tool.configs) ?? join(folder, "package.json"),
    ),
  );
  // Under CI=true, typescript-eslint expects to see each file only once.
  process.env.TSESTREE_SINGLE_RUN = "false";
  const module = createRequire(join(folder, "package.json"))(realPath(home)) as ESLintModule;
  const useFlatConfig = isFlat(folder);
  const ESLint =
    (await module.loadESLint?.({ useFlatConfig })) ?? (useFlatConfig ? undefined : module.ESLint);
  if (!ESLint) throw new Error(`version ${useFlatConfig ? "8.57" : "7"} or later is needed`);
  const fix = ({ ruleId }: ESLintMessage): boolean => isFixing && !!ruleId && !UNUSED_NAME.test(ruleId);
  return engines.set(key, new ESLint({ cwd: folder, fix, overrideConfigFile })).get(key)!;
}

async function lintOne(engine: Engine, { path, text }: Source): Promise<LinterMessage[]> {
  const [result] = await engine.lintText(text, { filePath: path, warnIgnored: false });
  return (result?.messages ?? []).map(
    ({ ruleId, fatal, line = 1, column = 1, endLine, endColumn, message, severity, fix }) => ({
      path,
      hasNoFix: !fix,
      isWarning: severity === 1,
      line,
      column,
      endColumn: endLine === line ? endColumn : undefined,
      code: fatal ? SYNTAX : (ruleId ?? "directive"),
      message,
    }),
  );
}

/** ESLint skips another package's file, so that goes straight to the parser of a TypeScript file next to `beside`. */
async function update(engine: Engine, source: Source, beside: string): Promise<unknown> {
  if (await engine.calculateConfigForFile(source.path)) return lintOne(engine, source);
  const { parser, parserOptions } =
    (await engine.calculateConfigForFile(join(dirname(beside), "index.ts")))?.languageOptions ?? {};
  return parser?.parseForESLint?.(source.text, { ...parserOptions, filePath: source.path });
}

/** Brings the rules that use types up to date. Returns the sources that ESLint is to lint. */
async function prepare(engine: Engine, all: Source[], folder: string): Promise<Source[]> {
  const [sources, typed]: [Source[], Source[]] = [[], []];
  for (const source of all) {
    const config = await engine.calculateConfigForFile(source.path);
    const { parser, parserOptions } = config?.languageOptions ?? config ?? {};
    // An .eslintrc does not say which files it is for, and would parse any text as JavaScript.
    if (
      !isFlat(folder) &&
      !(parser ? /\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/ : /\.[cm]?jsx?$/).test(source.path)
    )
      continue;
    sources.push(source);
    if (parserOptions?.project || parserOptions?.projectService) typed.push(source);
  }
  for (const each of typed.length > 0 ? updatesBefore(typed, folder) : [])
    await update(engine, each, typed[0]!.path).catch(() => {});
  return sources;
}

export const eslint: Linter = {
  ...tool,
  isConfiguredIn: (folder) => isFlat(folder) || isLegacy(folder),
  // Without a config ESLint has no rules.
  isDeclaredIn: undefined,
  files: /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|css|graphql|gql|mdx?|ya?ml|toml)$/,
  // That loads the config and its parser and, for rules that use types, the whole program.
  warm: (folder, target, context) =>
    rehearse(target, context, async (path, text) => eslint.lint([{ path, text }], folder, context)),
  async lint(sources, folder, context) {
    requirePackage(tool, folder);
    // Configs and plugins look for a tsconfig or a Tailwind config where ESLint is run.
    process.chdir(folder);
    try {
      const engine = await engineIn(folder, context);
      const messages: LinterMessage[][] = [];
      for (const source of await prepare(engine, sources, folder))
        messages.push(await lintOne(engine, source));
      return messages.flat();
    } catch (error) {
      throw new Error(`ESLint failed: ${gist(messageOf(error))}`);
    }
  },
  async fix({ path, text }, folder, context) {
    process.chdir(folder);
    const engine = await engineIn(folder, context);
    await prepare(engine, [{ path, text }], folder);
    markOutdated(path);
    isFixing = true;
    const results = await engine
      .lintText(text, { filePath: path, warnIgnored: false })
      .finally(() => (isFixing = false));
    return results[0]?.output ?? text;
  },
};
