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
import { fileStamp } from "../../system/files.ts";
import type { ServiceContext } from "../worker/service.ts";
import type { FormatResult } from "./formatter.ts";
import { type Flags, flagsFor } from "./prettier-flags.ts";
import { prettier as formatter } from "./prettier.ts";
import { formatInSections } from "./sections.ts";

interface Input {
  /** The folder of the project's copy of Prettier. */
  home: string;
  path: string;
  text: string;
  isEarlier?: boolean;
  /** The edit that will leave this text has not been made yet. */
  isAhead?: boolean;
  /** The run is there to make Prettier faster, so kept sections must not spare it. */
  isRehearsal?: boolean;
}

// With this option, prettier-plugin-organize-imports keeps the import whose use is still to be written.
const KEEP_IMPORTS = { organizeImportsSkipDestructiveCodeActions: true };
const OPTION_FILES = [...formatter.configs, "package.json", "package.yaml", ".editorconfig"];
const IGNORE_FILES = [".prettierignore", ".gitignore"];
const MAX_KEPT = 20;

interface Settings {
  path: string;
  /** Of every file that could hold them. Looking at those takes a fraction of the time that reading them does. */
  stamps: string;
  /** Absent for a file that is ignored. */
  options?: Prettier.Options;
}

let settings: Settings | undefined;
/** What one edit leaves is the next one's earlier text, so that need not be formatted again. */
let latest: { key: string; text: string; formatted: string; isAhead?: boolean }[] = [];

async function isIgnored(prettier: typeof Prettier, path: string, lists: string[]): Promise<boolean> {
  for (const ignorePath of lists.filter((list) => existsSync(list))) {
    if ((await prettier.getFileInfo(path, { ignorePath, resolveConfig: false })).ignored) return true;
  }
  return false;
}

async function readOptions(
  prettier: typeof Prettier,
  path: string,
  flags: Flags,
  { restartOnChange }: ServiceContext,
): Promise<Prettier.Options> {
  const config = flags.config ?? (await prettier.resolveConfigFile(path));
  // Any other config is among the stamped files, and Prettier can read it afresh.
  if (config && (flags.config || /\.[cm]?[jt]s$/.test(config))) restartOnChange(...scriptAndImports(config));
  const options = await prettier.resolveConfig(path, { config: flags.config, editorconfig: true });
  const plugins = [...new Set([...(options?.plugins ?? []), ...flags.plugins])];
  for (const plugin of plugins) {
    if (typeof plugin === "string" && isAbsolute(plugin)) restartOnChange(...scriptAndImports(plugin));
  }
  return { ...options, ...flags.style, ...KEEP_IMPORTS, plugins, filepath: path };
}

async function optionsFor(
  prettier: typeof Prettier,
  { home, path }: Input,
  packages: string[],
  context: ServiceContext,
): Promise<Prettier.Options | undefined> {
  const names = [...OPTION_FILES, ...IGNORE_FILES];
  const files = ancestors(dirname(path)).flatMap((folder) => names.map((name) => `${folder}/${name}`));
  const stamps = home + dirname(path) + files.map(fileStamp).join();
  if (settings?.stamps !== stamps) await prettier.clearConfigCache();
  else if (settings.path === path) return settings.options;
  const flags = await flagsFor(prettier, path, packages);
  context.restartOnChange(...flags.ignoreFiles);
  const usual = IGNORE_FILES.slice(0, parseInt(prettier.version) < 3 ? 1 : 2);
  const lists = packages.flatMap((folder) => usual.map((name) => join(folder, name)));
  const options = (await isIgnored(prettier, path, [...lists, ...flags.ignoreFiles]))
    ? undefined
    : await readOptions(prettier, path, flags, context);
  settings = { path, stamps, options };
  return options;
}

export async function format(input: Input, context: ServiceContext): Promise<FormatResult> {
  const { home, path, text, isEarlier, isAhead, isRehearsal } = input;
  const { project, restartOnChange } = context;
  // Prettier looks for plugins and ignore files where it is run: at the root, or in a package.
  const packages = foldersUp(project, dirname(path)).filter(
    (folder) => folder === project || existsSync(join(folder, "package.json")),
  );
  process.chdir(packages.find((folder) => existsSync(folder))!);
  restartOnChange(join(home, "package.json"), ...installRecords(project, process.cwd()));
  const prettier = createRequire(path)(realPath(home)) as typeof Prettier;
  try {
    // The call for the earlier text comes right after the one for the edited text, whose options still hold.
    const options =
      isEarlier && settings?.path === path
        ? settings.options
        : await optionsFor(prettier, input, packages, context);
    if (!options) return "ignored";
    if (isRehearsal) return { formatted: await prettier.format(text, options) };
    const key = home + JSON.stringify(options);
    const known = latest.find(
      (each) =>
        each.key === key &&
        (isEarlier ? [each.text, each.formatted].includes(text) : each.isAhead && each.text === text),
    );
    const formatted = known?.formatted ?? (await formatInSections(prettier.format, text, options, key));
    if (!isEarlier)
      latest = [{ key, text, formatted, isAhead }, ...latest.filter((each) => each !== known)].slice(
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
  return rehearse(context.project, context, (path, text) =>
    format({ home, path, text, isRehearsal: true }, context),
  );
}
