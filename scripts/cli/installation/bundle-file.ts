/** The script for a list of hooks. The package holds those of the presets and single hooks ready-made. */
import { isAbsolute, resolve } from "node:path";
import { messageOf } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { shortHash } from "../../../hooks/lib/system/hash.ts";
import type { CatalogHook } from "../../catalog.ts";
import { packagePath, readCatalog } from "../installed-package.ts";

/** With every stock guard, so that an entry that names one still stops calls if the bundle lacks it. */
export function guardNames(hooks: CatalogHook[]): string[] {
  const guards = [...readCatalog().hooks, ...hooks].filter(({ guard }) => guard);
  return [...new Set(guards.map(({ name }) => name))].sort();
}

export function readyMadeFile(names: string[]): string {
  return names.length === 1
    ? packagePath("dist/standalone", `${names[0]}.cjs`)
    : packagePath("dist/bundles", shortHash(names.toSorted().join(" ")));
}

async function build(hooks: CatalogHook[]): Promise<Buffer> {
  const { bundleHooks } = await import("../../build/bundle.ts").catch((error: unknown) => {
    const need = "These hooks have to be bundled, which needs Node 20.19 or later and the rolldown package";
    throw new Error(`${need}: ${messageOf(error)}`);
  });
  const sources = hooks.map(({ name, file }) => ({ name, file: resolve(packagePath(), file) }));
  return Buffer.from(await bundleHooks(sources, guardNames(hooks)));
}

export async function bundleOf(hooks: CatalogHook[]): Promise<Buffer> {
  const areStock = hooks.every(({ file }) => !isAbsolute(file));
  return (areStock && readBytes(readyMadeFile(hooks.map(({ name }) => name)))) || build(hooks);
}
