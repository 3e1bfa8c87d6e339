import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf } from "../../system/errors.ts";
import { realPath } from "../../system/paths.ts";
import { requirePackage } from "../tools/find.ts";
import { firstPresent, npmTool, scriptNames } from "../tools/known.ts";
import { installRecords, scriptAndImports } from "../tools/loaded-files.ts";
import { gist } from "../tools/run.ts";
import type { Source } from "../tools/shadow.ts";
import type { ServiceContext } from "../worker/service.ts";
import { type Linter, type LinterMessage, SYNTAX } from "./linter.ts";
import { updatesBefore } from "./typed-rules.ts";

interface ESLintMessage extends Pick<LinterMessage, "endColumn" | "message"> {
  ruleId: string | null;
  fatal?: boolean;
  line?: number;
  column?: number;
  endLine?: number;
}

interface Engine {
  lintText: (text: string, options: object) => Promise<{ messages: ESLintMessage[] }[]>;
  calculateConfigForFile: (
    path: string,
  ) => Promise<{ languageOptions?: { parserOptions?: Record<string, unknown> } } | undefined>;
}

interface ESLintModule {
  loadESLint?: (options: object) => Promise<new (options: object) => Engine>;
}

const tool = npmTool("ESLint", "eslint", scriptNames("eslint.config"));
const engines = new Map<string, Engine>();

async function engineIn(folder: string, { project, restartOnChange }: ServiceContext): Promise<Engine> {
  const known = engines.get(folder);
  if (known) return known;
  const home = requirePackage(tool, folder);
  restartOnChange(
    join(home, "package.json"),
    ...installRecords(project, folder),
    ...tool.configs.map((name) => join(folder, name)),
    ...scriptAndImports(firstPresent(folder, tool.configs)!),
  );
  // Under CI=true, typescript-eslint expects to see each file only once.
  process.env.TSESTREE_SINGLE_RUN = "false";
  const { loadESLint } = createRequire(join(folder, "package.json"))(realPath(home)) as ESLintModule;
  if (!loadESLint) throw new Error("version 8.57 or later is needed");
  const ESLint = await loadESLint({ useFlatConfig: true });
  return engines.set(folder, new ESLint({ cwd: folder })).get(folder)!;
}

async function lintOne(engine: Engine, { path, text }: Source): Promise<LinterMessage[]> {
  const [result] = await engine.lintText(text, { filePath: path, warnIgnored: false });
  return (result?.messages ?? []).map(
    ({ ruleId, fatal, line = 1, column = 1, endLine, endColumn, message }) => ({
      path,
      line,
      column,
      endColumn: endLine === line ? endColumn : undefined,
      code: fatal ? SYNTAX : (ruleId ?? "directive"),
      message,
    }),
  );
}

async function usesTypes(engine: Engine, { path }: Source): Promise<boolean> {
  const options = (await engine.calculateConfigForFile(path))?.languageOptions?.parserOptions;
  return Boolean(options?.project || options?.projectService);
}

async function lintTogether(engine: Engine, sources: Source[], folder: string): Promise<LinterMessage[]> {
  const typed: Source[] = [];
  for (const source of sources) if (await usesTypes(engine, source)) typed.push(source);
  for (const update of typed.length > 0 ? updatesBefore(typed, folder) : []) await lintOne(engine, update);
  const messages: LinterMessage[][] = [];
  for (const source of sources) messages.push(await lintOne(engine, source));
  return messages.flat();
}

export const eslint: Linter = {
  ...tool,
  // Without a flat config ESLint has no rules.
  isDeclaredIn: undefined,
  files: /\.(?:[cm]?[jt]sx?|jsonc?|vue|svelte|astro|css|graphql|gql)$/,
  async lint(sources, folder, context) {
    requirePackage(tool, folder);
    // Configs and plugins look for a tsconfig or a Tailwind config where ESLint is run.
    process.chdir(folder);
    try {
      return await lintTogether(await engineIn(folder, context), sources, folder);
    } catch (error) {
      throw new Error(`ESLint failed: ${gist(messageOf(error))}`);
    }
  },
};
