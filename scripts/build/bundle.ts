/** Makes one file of a list of hooks: for install, plugin, attach and copy alike, and for stock and own hooks. */
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { compileFunction } from "node:vm";
import type { RenderedChunk } from "rolldown";
import type { AnyHook } from "../../hooks/lib/api/hook.ts";
import { UNCACHED } from "../../hooks/lib/runtime/code-cache.ts";
import { packagePath } from "../cli/installed-package.ts";
import { licenceComment } from "./licences.ts";
import { NODE_CHECK, OLD_SYNTAX } from "./old-node.ts";
import { isStock, OUTPUT, prepare } from "./rolldown.ts";

export interface HookSource {
  name: string;
  /** The absolute path of the module whose default export is the hook. */
  file: string;
}

/** Node 14 reads it, and so gets as far as the check of its version. Older syntax would add 15 kB. */
const BUNDLE_SYNTAX = "es2020";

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

async function bundleScript(entry: string, target: string): Promise<string> {
  const build = await prepare(entry, { transform: { target }, preserveEntrySignatures: "allow-extension" });
  const options = { ...OUTPUT, strict: false, minify: true, postBanner: OPENING, postFooter: closing };
  try {
    // With one group for all modules, `const { a } = await import(...)` brings in only `a`. With code
    // splitting off it brings in the whole entry point, but only that is sure to give one file.
    const { output } = await build.generate({ ...options, codeSplitting: { groups: [{ name: "all" }] } });
    if (output.length === 1) return output[0].code;
    return (await build.generate({ ...options, codeSplitting: false })).output[0].code;
  } finally {
    await build.close();
  }
}

/**
 * The text of a script that runs by itself, as hooks/lib/runtime/start.ts describes. The same sources give
 * the same bytes on every machine. `guards` names the hooks that have to stop a call if they do not load.
 */
export function bundleHooks(hooks: HookSource[], guards: string[]): Promise<string> {
  const loaders = hooks.map(({ name, file }) => `${quoted(name)}: () => require(${quoted(file)}).default`);
  return bundleScript(
    `import { start } from ${runtimeFile("start.ts")};
export const hooks = { ${loaders.sort().join(", ")} };
export const guards = ${quoted(guards.toSorted())};
export const runtime = () => require(${runtimeFile("main.ts")});
if (require.main === module) start({ hooks, guards, runtime }, __filename, require);`,
    BUNDLE_SYNTAX,
  );
}

/** The text of the small script that answers events with the bundle of this name beside it. */
export function bundleLoader(bundleName: string): Promise<string> {
  return bundleScript(
    `import { sep } from "node:path";
import { answerEvent } from ${runtimeFile("start.ts")};
answerEvent(__dirname + sep + ${quoted(bundleName)}, require);`,
    OLD_SYNTAX,
  );
}

/** Runs these modules in this process, and gives their default exports. Node 20 cannot import TypeScript. */
export async function loadDeclarations(files: string[]): Promise<AnyHook[]> {
  const entry = `export const hooks = [${files.map((file) => `require(${quoted(file)}).default`).join()}];`;
  const build = await prepare(entry);
  const { output } = await build.generate({ ...OUTPUT, codeSplitting: false }).finally(() => build.close());
  const module = { exports: { hooks: [] } };
  const file = files[0] ?? packagePath("package.json");
  const scope = {
    module,
    exports: module.exports,
    require: createRequire(file),
    __filename: file,
    __dirname: dirname(file),
  };
  compileFunction(output[0].code, Object.keys(scope))(...Object.values(scope));
  return module.exports.hooks;
}
