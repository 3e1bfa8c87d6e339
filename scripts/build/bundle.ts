/** Makes one file of a list of hooks: for install, plugin, attach and copy alike, and for stock and own hooks. */
import { createRequire, SourceMap, type SourceMapPayload } from "node:module";
import { dirname, resolve } from "node:path";
import { compileFunction } from "node:vm";
import type { InputOptions, OutputChunk } from "rolldown";
import type { AnyHook } from "../../hooks/lib/api/hook.ts";
import { UNCACHED } from "../../hooks/lib/runtime/code-cache.ts";
import { messageOf } from "../../hooks/lib/system/errors.ts";
import { packagePath } from "../cli/installed-package.ts";
import { BUILTIN } from "./builtins.ts";
import { fromText } from "./from-text.ts";
import { licenceComment } from "./licences.ts";
import { NODE_CHECK, OLD_SYNTAX } from "./old-node.ts";
import { generate, isOwnFile, isStock, OUTPUT, shown } from "./rolldown.ts";
import { type Needs, type Use, withoutUnusedParts } from "./unused-parts.ts";

export interface HookSource {
  name: string;
  /** The absolute path of the module whose default export is the hook. */
  file: string;
}

const LOADED = "hookpack-declarations";

/** Node 16 reads this, and so gets as far as the check of its version. Older syntax would slow the Bash parser. */
const SYNTAX = "es2022";

const quoted = JSON.stringify;
const runtimeFile = (name: string): string => packagePath("hooks/lib/runtime", name);

// A copy is a .cjs file in someone's repository. As one statement, it is passed over by one comment a tool.
const FOR_TOOLS = [
  // ESLint warns of a disable comment that hides nothing, so one rule is made to object to the block below.
  "/* eslint-disable */ /* eslint no-lone-blocks: 1 */",
  "// @ts-nocheck",
  "// biome-ignore-all lint: generated",
  "// biome-ignore-all format: generated",
  "// prettier-ignore",
];

/** An install's files have names that no tool collects. */
const opening = (use: Use): string =>
  [
    "// Built from hookpack (MIT licence). `hookpack copy --source` gives its source.",
    ...(use === "copy" ? FOR_TOOLS : []),
    `{(function () {\n"use strict";\n${NODE_CHECK}`,
  ].join("\n");

const CLOSING = "})();}\n";

/** Stock code calls `import()` only in services, which Node starts without the code cache. */
function closing(chunks: OutputChunk[]): string {
  const used = chunks.flatMap(({ modules }) => Object.entries(modules)).filter(([, module]) => module.code);
  const imports = used.some(
    ([id, module]) => !isStock(id) && /\bimport\((?!["`]\.\/chunk-)/.test(module.code!),
  );
  return licenceComment(used.map(([id]) => id)) + CLOSING + (imports ? `${UNCACHED}\n` : "");
}

/** The innermost line of an own hook's source in the error's stack. */
function thrownAt(error: unknown, map: OutputChunk["map"]): string | undefined {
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

async function script(input: InputOptions, target: string, use: Use, postFooter: string): Promise<string> {
  const output = { ...OUTPUT, strict: false, minify: true, postBanner: opening(use), postFooter };
  return (await generate({ ...input, transform: { target } }, output)).chunks[0]!.code;
}

/**
 * The text of a script that runs by itself, as hooks/lib/runtime/start.ts describes. The same sources give
 * the same bytes on every machine. `guards` names the hooks that have to stop a call if they do not load.
 *
 * In one file, each module that loads lazily gets a wrapper, and `const { a } = await import(...)` brings in
 * more than `a`. So the modules are first split into chunks that load together, and those are joined.
 */
export async function bundleHooks(
  hooks: HookSource[],
  guards: string[],
  needs: Needs = { use: "install", asks: true },
): Promise<string> {
  const sorted = hooks.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const hasOwn = hooks.some(({ file }) => !isStock(file));
  const input = {
    start: runtimeFile("start.ts"),
    main: runtimeFile("main.ts"),
    ...(hasOwn && { own: runtimeFile("own-hook.ts") }),
    ...Object.fromEntries(sorted.map(({ name, file }) => [`hook-${name}`, file])),
  };
  const { chunks } = await generate(
    {
      input,
      preserveEntrySignatures: "allow-extension",
      plugins: withoutUnusedParts(needs),
      // A chunk that also serves as another's entry would need two objects of exports once they are joined.
      experimental: { onDemandWrapping: true, chunkOptimization: { mergeCommonChunks: false } },
    },
    {
      // Every event needs all that main.ts imports. In a copy, start.ts would then run it twice.
      codeSplitting: needs.use === "copy" || {
        groups: [{ name: "runtime", test: (id) => id === input.main || id.startsWith(BUILTIN) }],
      },
      chunkFileNames: "chunk-[name].js",
      // Sharing a chunk can change the order in which modules run. Only an own hook's may depend on it.
      strictExecutionOrder: hasOwn,
      polyfillRequire: false,
      minify: true,
    },
  );
  const loaders = sorted.map(({ name, file }) => {
    const hook = `require("./hook-${name}.js").default`;
    const own = `require("./own.js").loadOwnHook(() => ${hook})`;
    return `${quoted(name)}: () => ${isStock(file) ? hook : own}`;
  });
  const entry = `import { start } from "./start.js";
export const hooks = { ${loaders.join(", ")} };
export const guards = ${quoted(guards.toSorted())};
export const runtime = () => require("./main.js");
if (require.main === module) start({ hooks, guards, runtime }, __filename, require);`;
  const parts = Object.fromEntries(chunks.map(({ fileName, code }) => [`./${fileName}`, code]));
  return script(fromText(entry, parts), SYNTAX, needs.use, closing(chunks));
}

/** The text of the small script that answers events with the bundle of this name beside it. */
export function bundleLoader(bundleName: string): Promise<string> {
  const entry = `import { sep } from "node:path";
import { answerEvent } from ${quoted(runtimeFile("start.ts"))};
answerEvent(__dirname + sep + ${quoted(bundleName)}, require);`;
  // It holds only hookpack's code, whose licence is in the bundle.
  return script(fromText(entry), OLD_SYNTAX, "install", CLOSING);
}

/**
 * Runs these modules in this process, since Node 20 cannot import TypeScript. Gives their default exports,
 * and the files behind them that are neither hookpack's nor a package's.
 */
export async function loadDeclarations(files: string[]): Promise<{ hooks: AnyHook[]; inputs: string[] }> {
  const entry = `export const hooks = [${files.map((file) => `require(${quoted(file)}).default`).join()}];`;
  const { chunks, sources } = await generate(fromText(entry), {
    ...OUTPUT,
    sourcemap: "hidden",
    dir: process.cwd(),
  });
  const { code, map } = chunks[0]!;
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
  return { hooks: module.exports.hooks, inputs: sources.filter(isOwnFile) };
}
