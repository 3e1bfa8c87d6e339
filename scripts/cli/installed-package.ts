import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import type { AnyHook } from "../../hooks/lib/api/hook.ts";
import type { LoadedHook } from "../../hooks/lib/runtime/dispatch.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";

/** The built `dist` folder. The CLI's own chunks lie in it or in its `cli` folder. */
function distFolder(): string {
  return basename(__dirname) === "cli" ? dirname(__dirname) : __dirname;
}

export function packagePath(...parts: string[]): string {
  return join(dirname(distFolder()), ...parts);
}

let catalog: Catalog | undefined;

export function readCatalog(): Catalog {
  return (catalog ??= JSON.parse(readFileSync(join(distFolder(), "catalog.json"), "utf8")) as Catalog);
}

export function hookNames(): string[] {
  return readCatalog().hooks.map(({ name }) => name);
}

export function hookNamed(name: string): CatalogHook {
  const hook = readCatalog().hooks.find((each) => each.name === name);
  if (hook) return hook;
  throw new UsageError(`There is no hook "${name}".${suggestion(name, hookNames())}`);
}

/** In running order, each once. */
export function hooksNamed(names: string[]): CatalogHook[] {
  return readCatalog().hooks.filter(({ name }) => names.includes(name));
}

export function loadHook(name: string): LoadedHook {
  const script = join(distFolder(), "pack", `${name}.cjs`);
  return { script, hook: (createRequire(script)(script) as { hook: AnyHook }).hook };
}
