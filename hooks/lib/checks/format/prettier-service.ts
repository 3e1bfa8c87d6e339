/** Runs in the worker, and does for one file what Prettier's command line does. */
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute, join } from "node:path";
import type * as Prettier from "prettier";
import { ancestors, realPath } from "../../system/paths.ts";
import { foldersUp } from "../tools/find.ts";
import { installRecords, scriptAndImports } from "../tools/loaded-files.ts";
import { rehearse } from "../tools/rehearse.ts";
import { gist } from "../tools/run.ts";
import { fileStamp } from "../../system/stamp.ts";
import type { ServiceContext } from "../worker/service.ts";
import type { FormatResult } from "./formatter.ts";
import { prettier as formatter } from "./prettier.ts";

interface Input {
  /** The folder of the project's copy of Prettier. */
  home: string;
  path: string;
  text: string;
  isEarlier?: boolean;
  /** The edit that will leave this text has not been made yet. */
  isAhead?: boolean;
}

// With this option, prettier-plugin-organize-imports keeps the import whose use is still to be written.
const KEEP_IMPORTS = { organizeImportsSkipDestructiveCodeActions: true };
const OPTION_FILES = [...formatter.configs, "package.json", "package.yaml", ".editorconfig"];

const MAX_KEPT = 20;

let cachedStamps = "";
/** What one edit leaves is the next one's earlier text, so that need not be formatted again. */
let latest: { path: string; key: string; text: string; formatted: string; isAhead?: boolean }[] = [];

async function isIgnored(prettier: typeof Prettier, path: string, folders: string[]): Promise<boolean> {
  const names = parseInt(prettier.version) < 3 ? [".prettierignore"] : [".gitignore", ".prettierignore"];
  const lists = folders.flatMap((folder) => names.map((name) => join(folder, name)));
  for (const ignorePath of lists.filter((list) => existsSync(list))) {
    if ((await prettier.getFileInfo(path, { ignorePath, resolveConfig: false })).ignored) return true;
  }
  return false;
}

/** Looking at every file that could hold options takes a fraction of the time that reading them again does. */
function configStamps(path: string): string {
  const files = ancestors(dirname(path)).flatMap((folder) => OPTION_FILES.map((name) => `${folder}/${name}`));
  return dirname(path) + files.map(fileStamp).join();
}

async function optionsFor(
  prettier: typeof Prettier,
  { home, path }: Input,
  { restartOnChange }: ServiceContext,
): Promise<Prettier.Options> {
  const stamps = home + configStamps(path);
  if (stamps !== cachedStamps) await prettier.clearConfigCache();
  cachedStamps = stamps;
  const config = await prettier.resolveConfigFile(path);
  // Prettier can read a config of any other kind afresh.
  if (config && /\.[cm]?[jt]s$/.test(config)) restartOnChange(...scriptAndImports(config));
  const options = await prettier.resolveConfig(path, { editorconfig: true });
  for (const plugin of options?.plugins ?? []) {
    if (typeof plugin === "string" && isAbsolute(plugin)) restartOnChange(...scriptAndImports(plugin));
  }
  return { ...options, ...KEEP_IMPORTS, filepath: path };
}

export async function format(input: Input, context: ServiceContext): Promise<FormatResult> {
  const { home, path, text, isAhead } = input;
  const { project, restartOnChange } = context;
  // This call comes right after the one for the edited text, whose options still hold.
  const [edit] = latest;
  const known =
    input.isEarlier &&
    edit?.path === path &&
    latest.find((each) => each.key === edit.key && [each.text, each.formatted].includes(text));
  if (known) return { formatted: known.formatted };
  // Prettier looks for plugins and ignore files where it is run: at the root, or in a package.
  const packages = foldersUp(project, dirname(path)).filter(
    (folder) => folder === project || existsSync(join(folder, "package.json")),
  );
  process.chdir(packages.find((folder) => existsSync(folder))!);
  restartOnChange(join(home, "package.json"), ...installRecords(project, process.cwd()));
  const prettier = createRequire(path)(realPath(home)) as typeof Prettier;
  try {
    if (await isIgnored(prettier, path, packages)) return "ignored";
    const options = await optionsFor(prettier, input, context);
    const key = home + JSON.stringify(options);
    const ahead = latest.find((each) => each.isAhead && each.key === key && each.text === text);
    const formatted = ahead?.formatted ?? (await prettier.format(text, options));
    if (!input.isEarlier)
      latest = [{ path, key, text, formatted, isAhead }, ...latest.filter((each) => each !== ahead)].slice(
        0,
        MAX_KEPT,
      );
    return { formatted };
  } catch (cause) {
    const { name, message, loc } = cause as Error & { loc?: unknown };
    if (name === "UndefinedParserError" || message?.startsWith("No parser could be")) return "unsupported";
    if (loc && name === "SyntaxError") return { syntaxError: gist(message) };
    throw new Error(`Prettier failed: ${gist(message ?? String(cause))}`);
  }
}

export function warmUp({ home }: Pick<Input, "home">, context: ServiceContext): Promise<void> {
  return rehearse(context.project, context, (path, text) => format({ home, path, text }, context));
}
