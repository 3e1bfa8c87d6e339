import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import type { Bundle } from "../../hooks/lib/runtime/start.ts";
import type { LoadedHook } from "../../hooks/lib/runtime/dispatch.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import type { Catalog, CatalogHook } from "../catalog.ts";
import { BUNDLE } from "./installation/file-names.ts";

/** This module runs from `scripts/cli` in the build, and from `dist/cli` in the CLI. */
export function packagePath(...parts: string[]): string {
  return join(import.meta.dirname, "../..", ...parts);
}

let catalog: Catalog | undefined;

export function readCatalog(): Catalog {
  return (catalog ??= JSON.parse(readFileSync(packagePath("dist/catalog.json"), "utf8")) as Catalog);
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

/** From the bundle that holds every stock hook. */
export function loadHook(name: string): LoadedHook {
  const file = packagePath("dist/pack", BUNDLE);
  return { script: [file, name], hook: (createRequire(file)(file) as Bundle).hooks[name]!() };
}
