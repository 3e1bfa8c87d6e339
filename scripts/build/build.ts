/**
 * dist/standalone/<hook>.cjs  one file that runs alone, for `copy` and `attach`
 * dist/pack/                  the same hooks sharing chunks, and the runner, for `install`
 * dist/hookpack.cjs           the CLI, which learns about the hooks from dist/catalog.json
 */
import { pathToFileURL } from "node:url";
import { fs } from "zx";
import { type AnyHook, stageIndex } from "../../hooks/lib/api/hook.ts";
import type { PackLayout } from "../../hooks/lib/runtime/runner.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";
import { LAUNCHER } from "../cli/installation/entry-command.ts";
import { hookEntry, MAIN } from "../hook-entry.ts";
import { type Built, bundle, bundleStarter, writeChunks } from "./bundle.ts";
import { hookChunks } from "./chunks.ts";
import { describeHook, optionsFileSchema } from "./describe.ts";
import { NODE_CHECK, OLD_NODE_EXIT } from "./old-node.ts";
import { presetFileSchema } from "./preset-schema.ts";
import { findHooks, importClosure } from "./sources.ts";
import { standaloneScript } from "./standalone.ts";

const manifest = fs.readJsonSync("package.json") as {
  version: string;
  devDependencies: Record<string, string>;
};

interface Declaration {
  hook: AnyHook;
  file: string;
  entry: string;
}

async function readDeclaration(name: string, file: string): Promise<Declaration> {
  const { default: hook } = (await import(pathToFileURL(file).href)) as { default: AnyHook };
  if (hook.name !== name)
    throw new Error(`${file} declares "${hook.name}", but its file name says "${name}"`);
  return { hook, file, entry: hookEntry(file) };
}

function reachableFiles(chunks: Built[], start: string): string[] {
  const files = new Set([start]);
  for (const file of files) {
    for (const next of chunks.find((chunk) => chunk.fileName === file)!.needs) files.add(next);
  }
  return [...files];
}

function bundlePack(declarations: Declaration[]): Promise<Built[]> {
  const entries = Object.fromEntries(declarations.map(({ hook, entry }) => [hook.name, entry]));
  const respond = `export { respond } from "./hooks/lib/runtime/respond.ts";`;
  // A chunk is named for its content, so an update can add the new ones before any script changes.
  const chunkFileNames = "lib/[name]-[hash].cjs";
  const entryFileNames = ({ name }: { name: string }): string =>
    name === "respond" ? chunkFileNames : "[name].cjs";
  return bundle({ ...entries, respond }, { codeSplitting: hookChunks, chunkFileNames, entryFileNames });
}

async function buildHook({ hook, file, entry }: Declaration, pack: Built[]): Promise<CatalogHook> {
  const standalone = await standaloneScript(hook.name, entry);
  fs.outputFileSync(`dist/standalone/${hook.name}.cjs`, standalone);
  const { files, packages } = importClosure([file, MAIN]);
  return {
    ...describeHook(hook),
    packFiles: reachableFiles(pack, `${hook.name}.cjs`),
    sources: files,
    dependencies: Object.fromEntries(packages.map((each) => [each, manifest.devDependencies[each] ?? "*"])),
    standaloneBytes: standalone.length,
  };
}

async function bundleRunner(layout: PackLayout): Promise<Built[]> {
  const run = `import { run } from "./hooks/lib/runtime/runner.ts";
run(__dirname, ${JSON.stringify(layout)}, require);`;
  // ESLint 10 uses the configuration nearest to a file, and so need not even parse the pack.
  const eslint = await bundle({ "eslint.config": `export default [{ ignores: ["**"] }];` });
  return [await bundleStarter("run", run), ...eslint];
}

function launcher(guards: string[]): string {
  return fs
    .readFileSync("hooks/lib/runtime/launch.sh", "utf8")
    .replaceAll("\r\n", "\n")
    .replace("{{guards}}", guards.join(" "))
    .replace("{{oldNode}}", String(OLD_NODE_EXIT));
}

async function buildCli(): Promise<void> {
  const hookpack = `void import("./scripts/cli/main.ts");`;
  const chunks = await bundle({ hookpack }, { chunkFileNames: "cli/[name]-[hash].cjs" });
  writeChunks(
    "dist",
    chunks.map((chunk) => (chunk.isEntry ? { ...chunk, code: NODE_CHECK + chunk.code } : chunk)),
  );
  const program = "dist/hookpack.cjs";
  fs.writeFileSync(program, `#!/usr/bin/env node\n${fs.readFileSync(program, "utf8")}`);
  fs.chmodSync(program, 0o755);
}

const declarations = await Promise.all([...findHooks()].map(([name, file]) => readDeclaration(name, file)));
declarations.sort((a, b) => stageIndex(a.hook) - stageIndex(b.hook));
fs.emptyDirSync("dist");
const pack = await bundlePack(declarations);
const hooks = await Promise.all(declarations.map((each) => buildHook(each, pack)));
const runtime = pack.find(({ isEntry, name }) => isEntry && name === "respond")!.fileName;
const guards = hooks.filter((hook) => hook.guard).map((hook) => hook.name);
writeChunks("dist/pack", [...pack, ...(await bundleRunner({ runtime, guards }))]);
fs.writeFileSync(`dist/pack/${LAUNCHER}`, launcher(guards));
await buildCli();

const catalog: Catalog = {
  version: manifest.version,
  runnerFiles: ["run.cjs", LAUNCHER, ...reachableFiles(pack, runtime)],
  hooks,
};
fs.writeJsonSync("dist/catalog.json", catalog);
fs.writeJsonSync("dist/options.schema.json", optionsFileSchema(hooks), { spaces: 2 });
fs.writeJsonSync("dist/preset.schema.json", presetFileSchema(optionsFileSchema(hooks)), { spaces: 2 });
