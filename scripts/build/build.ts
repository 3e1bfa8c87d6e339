/**
 * dist/standalone/<hook>.cjs  one file that runs alone, for `copy` and `attach`
 * dist/pack/                  the same hooks sharing chunks, and the runner, for `install`
 * dist/hookpack.cjs           the CLI, which learns about the hooks from dist/catalog.json
 */
import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { OutputChunk } from "rolldown";
import { fs } from "zx";
import type { AnyHook } from "../../hooks/lib/hook.ts";
import type { PackLayout } from "../../hooks/lib/runtime/runner.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";
import { hookEntry, MAIN } from "../hook-entry.ts";
import { bundle } from "./bundle.ts";
import { describeHook, optionsFileSchema } from "./describe.ts";
import { presetFileSchema } from "./preset-schema.ts";
import { findHooks, importClosure } from "./sources.ts";

const manifest = fs.readJsonSync("package.json") as {
  version: string;
  devDependencies: Record<string, string>;
};

function reachableFiles(chunks: OutputChunk[], start: string): string[] {
  const files = new Set([start]);
  for (const file of files) {
    const { imports, dynamicImports } = chunks.find((chunk) => chunk.fileName === file)!;
    for (const next of [...imports, ...dynamicImports]) if (next.endsWith(".cjs")) files.add(next);
  }
  return [...files];
}

function buildPack(hooks: Map<string, string>): Promise<OutputChunk[]> {
  const entries = Object.fromEntries([...hooks].map(([name, file]) => [name, hookEntry(file)]));
  const runtime = `export { respond } from "./hooks/lib/runtime/respond.ts";`;
  // A chunk is named for its content, so an update can add the new ones before any script changes.
  const chunkFileNames = "lib/[name]-[hash].cjs";
  return bundle(
    { ...entries, runtime },
    {
      dir: "dist/pack",
      chunkFileNames,
      hashCharacters: "hex",
      entryFileNames: ({ name }) => (name === "runtime" ? chunkFileNames : "[name].cjs"),
    },
  );
}

async function buildHook(name: string, file: string, pack: OutputChunk[]): Promise<CatalogHook> {
  const [standalone] = await bundle(
    { [name]: hookEntry(file) },
    { dir: "dist/standalone", codeSplitting: false },
  );
  const { hook } = createRequire(import.meta.url)(resolve(`dist/pack/${name}.cjs`)) as { hook: AnyHook };
  if (hook.name !== name)
    throw new Error(`${file} declares "${hook.name}", but its file name says "${name}"`);
  const { files, packages } = importClosure([file, MAIN]);
  return {
    ...describeHook(hook),
    packFiles: reachableFiles(pack, `${name}.cjs`),
    sources: files,
    dependencies: Object.fromEntries(packages.map((each) => [each, manifest.devDependencies[each] ?? "*"])),
    standaloneBytes: Buffer.byteLength(standalone!.code),
  };
}

async function buildRunner(layout: PackLayout): Promise<void> {
  const run = `import { run } from "./hooks/lib/runtime/runner.ts";
run(__dirname, ${JSON.stringify(layout)}, require);`;
  await bundle({ run }, { dir: "dist/pack", codeSplitting: false });
  // ESLint 10 uses the configuration nearest to a file, and so need not even parse the pack.
  await bundle({ "eslint.config": `export default [{ ignores: ["**"] }];` }, { dir: "dist/pack" });
}

async function buildCli(): Promise<void> {
  const hookpack = `import "./scripts/cli/main.ts";`;
  await bundle({ hookpack }, { dir: "dist", chunkFileNames: "cli/[name]-[hash].cjs", shebang: true });
  fs.chmodSync("dist/hookpack.cjs", 0o755);
}

fs.emptyDirSync("dist");
const found = findHooks();
const pack = await buildPack(found);
const hooks = await Promise.all([...found].map(([name, file]) => buildHook(name, file, pack)));
hooks.sort((a, b) => a.order - b.order);
const runtime = pack.find((chunk) => chunk.isEntry && chunk.name === "runtime")!.fileName;
await buildRunner({ runtime, guards: hooks.filter((hook) => hook.guard).map((hook) => hook.name) });
await buildCli();

const catalog: Catalog = {
  version: manifest.version,
  runnerFiles: ["run.cjs", ...reachableFiles(pack, runtime)],
  hooks,
};
fs.writeJsonSync("dist/catalog.json", catalog);
fs.writeJsonSync("dist/options.schema.json", optionsFileSchema(hooks), { spaces: 2 });
fs.writeJsonSync("dist/preset.schema.json", presetFileSchema(optionsFileSchema(hooks)), { spaces: 2 });
