/** Makes one file of a list of hooks: for install, plugin, attach and copy alike, and for stock and own hooks. */
import { existsSync } from "node:fs";
import { createRequire, SourceMap, type SourceMapPayload } from "node:module";
import { dirname, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { compileFunction } from "node:vm";
import type {
  InputOptions,
  OutputChunk,
  OutputOptions,
  Plugin,
  RenderedChunk,
  RolldownError,
} from "rolldown";
import type { AnyHook } from "../../hooks/lib/api/hook.ts";
import { UNCACHED } from "../../hooks/lib/runtime/code-cache.ts";
import { messageOf } from "../../hooks/lib/system/errors.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";
import { licenceComment } from "./licences.ts";
import { NODE_CHECK, OLD_SYNTAX } from "./old-node.ts";
import { isStock, OUTPUT, prepare } from "./rolldown.ts";

export interface HookSource {
  name: string;
  /** The absolute path of the module whose default export is the hook. */
  file: string;
}

type Generated = Pick<OutputChunk, "code" | "map"> & { chunks: number; inputs: string[] };

const LOADED = "hookpack-declarations";

const isOwnFile = (file: string): boolean =>
  !isStock(file) && !file.includes("node_modules") && existsSync(file);

/** One hook may be copied. Node 14 reads this, and so gets as far as the check of its version. */
const COPY_SYNTAX = "es2020";
/** Several are always behind the loader, which does that check. */
const INSTALL_SYNTAX = "es2022";

const quoted = JSON.stringify;
const runtimeFile = (name: string): string => quoted(packagePath("hooks/lib/runtime", name));

// A copy is a .cjs file in someone's repository. As one statement, it is passed over by one comment a tool.
const OPENING = [
  "// Built from hookpack's TypeScript (MIT licence). `hookpack copy --source` gives a hook's source.",
  // ESLint warns of a disable comment that hides nothing, so one rule is made to object to the block below.
  "/* eslint-disable */ /* eslint no-lone-blocks: 1 */",
  "// @ts-nocheck",
  "// biome-ignore-all lint: generated",
  "// biome-ignore-all format: generated",
  "// prettier-ignore",
  `{(function () {\n"use strict";\n${NODE_CHECK}`,
].join("\n");

/** Stock code calls `import()` only in services, which Node starts without the code cache. */
function closing({ modules }: RenderedChunk): string {
  const used = Object.entries(modules).filter(([, module]) => module.renderedLength > 0);
  const imports = used.some(([id, module]) => !isStock(id) && /\bimport\(/.test(module.code ?? ""));
  return `${licenceComment(used.map(([id]) => id))}})();}\n${imports ? `${UNCACHED}\n` : ""}`;
}

const shown = (file: string): string => displayPath(process.cwd(), file);

function describeError({ id, loc, message }: RolldownError): string {
  // The rest of the message is a drawing of the lines around the fault.
  const [text] = stripVTControlCharacters(message)
    .replace(/^\[\w+\] (Error: )?/, "")
    .split("\n");
  return id && loc ? `${shown(id)}:${loc.line}:${loc.column + 1}: ${text}` : text!;
}

async function generate(entry: string, input: InputOptions, output: OutputOptions): Promise<Generated> {
  const build = await prepare(entry, input);
  try {
    const chunks = (await build.generate({ ...OUTPUT, codeSplitting: false, ...output })).output;
    const [{ code, map }] = chunks;
    // The chunk does not list a module whose constants were all inlined.
    return { code, map, chunks: chunks.length, inputs: (await build.watchFiles).filter(isOwnFile) };
  } catch (error) {
    const { errors } = error as { errors?: RolldownError[] };
    throw errors ? new Error(errors.map(describeError).join("\n")) : error;
  } finally {
    await build.close();
  }
}

/** The innermost line of an own hook's source in the error's stack. */
function thrownAt(error: unknown, map: Generated["map"]): string | undefined {
  const sources = new SourceMap(JSON.parse(String(map)) as SourceMapPayload);
  for (const [, line, column] of String((error as Error)?.stack).matchAll(
    new RegExp(`${LOADED}:(\\d+):(\\d+)`, "g"),
  )) {
    const found = sources.findEntry(Number(line) - 1, Number(column) - 1);
    if ("originalSource" in found && found.originalSource && isOwnFile(resolve(found.originalSource)))
      return `${shown(resolve(found.originalSource))}:${found.originalLine + 1}`;
  }
  return undefined;
}

/** An option's description is for the schema and the docs, which are made from the source. */
const withoutDescriptions: Plugin = {
  name: "without-descriptions",
  transform: {
    filter: { code: "z.describe(" },
    handler: (code, id) =>
      dirname(id) === packagePath("hooks")
        ? code.replace(/(?<=z\.describe\(\s*)"(?:[^"\\]|\\.)*"(?=,?\s*\))/g, '""')
        : undefined,
  },
};

async function bundleScript(entry: string, target: string, postFooter = closing): Promise<string> {
  const input: InputOptions = {
    transform: { target },
    preserveEntrySignatures: "allow-extension",
    plugins: [withoutDescriptions],
  };
  const options = { strict: false, minify: true, postBanner: OPENING, postFooter };
  // With one group for all modules, `const { a } = await import(...)` brings in only `a`. With code
  // splitting off it brings in the whole entry point, but only that is sure to give one file.
  const grouped = await generate(entry, input, { ...options, codeSplitting: { groups: [{ name: "all" }] } });
  return (grouped.chunks === 1 ? grouped : await generate(entry, input, options)).code;
}

/**
 * The text of a script that runs by itself, as hooks/lib/runtime/start.ts describes. The same sources give
 * the same bytes on every machine. `guards` names the hooks that have to stop a call if they do not load.
 */
export function bundleHooks(hooks: HookSource[], guards: string[]): Promise<string> {
  const loaders = hooks.map(({ name, file }) => {
    const hook = `require(${quoted(file)}).default`;
    return `${quoted(name)}: () => ${isStock(file) ? hook : `({ ...${hook}, isOwn: true })`}`;
  });
  return bundleScript(
    `import { start } from ${runtimeFile("start.ts")};
export const hooks = { ${loaders.sort().join(", ")} };
export const guards = ${quoted(guards.toSorted())};
export const runtime = () => require(${runtimeFile("main.ts")});
if (require.main === module) start({ hooks, guards, runtime }, __filename, require);`,
    hooks.length > 1 ? INSTALL_SYNTAX : COPY_SYNTAX,
  );
}

/** The text of the small script that answers events with the bundle of this name beside it. */
export function bundleLoader(bundleName: string): Promise<string> {
  return bundleScript(
    `import { sep } from "node:path";
import { answerEvent } from ${runtimeFile("start.ts")};
answerEvent(__dirname + sep + ${quoted(bundleName)}, require);`,
    OLD_SYNTAX,
    // It holds only hookpack's code, whose licence is in the bundle.
    () => "})();}\n",
  );
}

/**
 * Runs these modules in this process, since Node 20 cannot import TypeScript. Gives their default exports,
 * and the files behind them that are neither hookpack's nor a package's.
 */
export async function loadDeclarations(files: string[]): Promise<{ hooks: AnyHook[]; inputs: string[] }> {
  const entry = `export const hooks = [${files.map((file) => `require(${quoted(file)}).default`).join()}];`;
  const { code, map, inputs } = await generate(entry, {}, { sourcemap: "hidden", dir: process.cwd() });
  const module = { exports: { hooks: [] } };
  const file = files[0] ?? packagePath("package.json");
  const scope = {
    module,
    exports: module.exports,
    require: createRequire(file),
    __filename: file,
    __dirname: dirname(file),
  };
  try {
    compileFunction(code, Object.keys(scope), { filename: LOADED })(...Object.values(scope));
  } catch (error) {
    throw new Error(`${thrownAt(error, map) ?? shown(file)}: It throws as it loads: ${messageOf(error)}`);
  }
  return { hooks: module.exports.hooks, inputs };
}
