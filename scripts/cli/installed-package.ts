import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { stageIndex } from "../../hooks/lib/api/hook.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import type { Bundle } from "../../hooks/lib/runtime/start.ts";
import type { LoadedHook } from "../../hooks/lib/runtime/prepare.ts";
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

export function presetNames(): string[] {
  const files = readdirSync(packagePath("presets")).filter((file) => file.endsWith("-preset.json"));
  return files.map((file) => basename(file, ".json"));
}

/** The stock hooks and these own ones, in running order. Of two with one name, the later takes the place. */
export function knownHooks(own: CatalogHook[] = []): CatalogHook[] {
  const byName = new Map([...readCatalog().hooks, ...own].map((hook) => [hook.name, hook]));
  return [...byName.values()].sort((a, b) => stageIndex(a) - stageIndex(b));
}

export function hookNames(own?: CatalogHook[]): string[] {
  return knownHooks(own).map(({ name }) => name);
}

export function hookNamed(name: string, own?: CatalogHook[]): CatalogHook {
  const hook = knownHooks(own).find((each) => each.name === name);
  if (hook) return hook;
  if (presetNames().includes(name))
    throw new UsageError(`${name} is a preset, and this command takes hooks. hookpack list shows its hooks.`);
  throw new UsageError(`There is no hook "${name}".${suggestion(name, hookNames(own))}`);
}

/** In running order, each once. */
export function hooksNamed(names: string[], own?: CatalogHook[]): CatalogHook[] {
  return knownHooks(own).filter(({ name }) => names.includes(name));
}

/** By default from the bundle that holds every stock hook. */
export function loadHook(name: string, file = packagePath("dist/pack", BUNDLE)): LoadedHook {
  return { script: [file, name], hook: (createRequire(file)(file) as Bundle).hooks[name]!() };
}
