/**
 * dist/standalone/<hook>.cjs  the bundle of one hook, which `copy` writes
 * dist/bundles/               the bundle of each preset and hook, so that the usual install only copies
 * dist/pack/                  an install of every hook, from which the CLI runs their commands
 * dist/mod.mjs                the mod, which an install completes with the way to start its hooks
 * dist/lib/                   what `import "hookpack"` gives to tests and editors
 * dist/hookpack.cjs           the CLI, which learns about the hooks from dist/catalog.json
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import type { InputOptions, OutputOptions } from "rolldown";
import { fs } from "zx";
import { stageIndex } from "../../hooks/lib/api/hook.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";
import { bundleOf, readyMadeFile } from "../cli/installation/bundle-file.ts";
import { builtInPresets } from "../cli/installation/presets.ts";
import { BUNDLE, LOADER } from "../cli/installation/file-names.ts";
import { BUILT_MOD } from "../cli/installation/mod-files.ts";
import { scriptFiles } from "../cli/installation/shipped-files.ts";
import { hooksNamed, packagePath } from "../cli/installed-package.ts";
import { bundleLoader, loadDeclarations } from "./bundle.ts";
import { describeHook, optionsFileSchema } from "./describe.ts";
import { fromText } from "./from-text.ts";
import { licenceComment } from "./licences.ts";
import { NODE_CHECK } from "./old-node.ts";
import { presetFileSchema } from "./preset-schema.ts";
import { generate, OUTPUT } from "./rolldown.ts";
import type { Use } from "./unused-parts.ts";

/** In running order. */
async function describeStockHooks(): Promise<CatalogHook[]> {
  const files = fs
    .readdirSync("hooks")
    .sort()
    .flatMap((name) => (name.endsWith(".ts") ? `hooks/${name}` : []));
  const { hooks: declarations } = await loadDeclarations(files.map((file) => packagePath(file)));
  const hooks = declarations.map((hook, index): CatalogHook => {
    const file = files[index]!;
    if (hook.name === basename(file, ".ts")) return { ...describeHook(hook), file };
    throw new Error(`${file} declares "${hook.name}", which is not its file's name`);
  });
  return hooks.sort((a, b) => stageIndex(a) - stageIndex(b));
}

async function buildReadyMade(names: string[], use: Use): Promise<void> {
  fs.outputFileSync(readyMadeFile(names, use), await bundleOf(hooksNamed(names), use));
}

async function buildPack(hooks: CatalogHook[]): Promise<void> {
  fs.outputFileSync(`dist/pack/${LOADER}`, await bundleLoader(BUNDLE));
  for (const { name, content } of await scriptFiles("dist/pack", hooks, "pack"))
    fs.outputFileSync(name, content);
}

async function write(input: InputOptions, output: OutputOptions): Promise<void> {
  for (const { fileName, code } of (await generate(input, output)).chunks) fs.outputFileSync(fileName, code);
}

async function buildCli(): Promise<void> {
  // The entry holds only the check of Node's version, since an old Node fails on the syntax of the rest.
  const entry = `${NODE_CHECK}void import(${JSON.stringify(packagePath("scripts/cli/main.ts"))});`;
  const output: OutputOptions = {
    ...OUTPUT,
    codeSplitting: true,
    entryFileNames: "dist/hookpack.cjs",
    chunkFileNames: "dist/cli/[name]-[hash].cjs",
    hashCharacters: "hex",
    postBanner: ({ isEntry }) => (isEntry ? "#!/usr/bin/env node" : ""),
    postFooter: ({ moduleIds }) => licenceComment(moduleIds),
  };
  await write({ ...fromText(entry), external: /^rolldown/ }, output);
  fs.chmodSync("dist/hookpack.cjs", 0o755);
}

/** Not through zx, which needs a Bash on PATH, and Windows has none there. */
async function buildLibrary(): Promise<void> {
  const args = ["node_modules/typescript/bin/tsc", "--project", "tsconfig.build.json"];
  const [code] = (await once(spawn(process.execPath, args, { stdio: "inherit" }), "exit")) as unknown[];
  if (code !== 0) throw new Error("tsc did not build dist/lib");
}

async function buildHooks(): Promise<void> {
  const hooks = await describeStockHooks();
  const { version } = fs.readJsonSync("package.json") as { version: string };
  fs.writeJsonSync("dist/catalog.json", { version, hooks } satisfies Catalog);
  fs.writeJsonSync("dist/options.schema.json", optionsFileSchema(hooks), { spaces: 2 });
  fs.writeJsonSync("dist/preset.schema.json", presetFileSchema(optionsFileSchema(hooks)), { spaces: 2 });

  const singles = hooks.flatMap(({ name }) => [
    buildReadyMade([name], "copy"),
    buildReadyMade([name], "install"),
  ]);
  await Promise.all([buildPack(hooks), ...singles]);
  // Reading a preset checks its options against the pack.
  await Promise.all((await builtInPresets()).map((preset) => buildReadyMade(preset.hooks, "install")));
}

fs.emptyDirSync("dist");
await Promise.all([
  buildLibrary(),
  buildCli(),
  // The client follows `$` by its name and by those of the functions that it is handed to, which have to stay unique.
  write(
    { input: "hooks/lib/clients/mod/register.ts" },
    {
      entryFileNames: BUILT_MOD,
      comments: false,
      minify: { compress: false, mangle: { keepNames: true, reserved: ["$", "_", "on", "next"] } },
    },
  ),
  // Jest loads only CommonJS.
  write({ input: "hooks/lib/testing/index.ts" }, { ...OUTPUT, entryFileNames: "dist/lib/testing/index.cjs" }),
  buildHooks(),
]);
