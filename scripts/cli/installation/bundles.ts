/** What a name on the command line stands for: a hook, a built-in preset or a team's file. */
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath, isInside, realPath } from "../../../hooks/lib/system/paths.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { identityOf } from "../client/settings.ts";
import { hookNames, packagePath } from "../installed-package.ts";
import { faultAt, readJson } from "../json/document.ts";
import type { Bundle, Sections } from "./lock.ts";
import { checkedPreset, presetWirings } from "./preset-check.ts";
import type { Place } from "./scopes.ts";

/** A bundle that has just been read, unlike one from the lock. */
export interface FreshBundle extends Bundle {
  description?: string;
  skillFolders: Record<string, string>;
}

type Destination = Pick<Place, "scope" | "project">;

export function presetNames(): string[] {
  const files = readdirSync(packagePath("presets")).filter((file) => file.endsWith("-preset.json"));
  return files.map((file) => basename(file, ".json"));
}

export function builtInNames(): string[] {
  return [...presetNames(), ...hookNames()];
}

export function hookBundle(name: string): FreshBundle {
  return { name, hooks: [name], options: {}, entries: [], skills: [], skillFolders: {} };
}

function mergeOptions(all: Sections[]): Sections {
  const merged: Sections = {};
  for (const [hook, options] of all.flatMap((each) => Object.entries(each))) {
    if (Object.keys(options).length > 0) merged[hook] = { ...merged[hook], ...options };
  }
  return merged;
}

/** All that these bundles hold. Where two set one option, the later wins. */
export function contentsOf(bundles: Bundle[]): Omit<Bundle, "name"> {
  const entries = bundles.flatMap((bundle) => bundle.entries);
  return {
    hooks: [...new Set(bundles.flatMap((bundle) => bundle.hooks))],
    options: mergeOptions(bundles.map((bundle) => bundle.options)),
    entries: [...new Map(entries.map((wiring) => [identityOf(wiring), wiring])).values()],
    skills: [...new Set(bundles.flatMap((bundle) => bundle.skills))],
  };
}

export function skillFoldersOf(bundles: FreshBundle[]): Record<string, string> {
  return Object.fromEntries(bundles.flatMap((bundle) => Object.entries(bundle.skillFolders)));
}

function presetFile(name: string, from: string): string | undefined {
  if (presetNames().includes(name)) return packagePath("presets", `${name}.json`);
  return name.endsWith(".json") && existsSync(resolve(from, name)) ? resolve(from, name) : undefined;
}

function readPreset(file: string, destination: Destination, within: string[] = []): FreshBundle {
  const document = readJson(file);
  const preset = checkedPreset(document, destination.scope);
  const chain = [...within, realPath(file)];
  const parents = preset.extends.map((name, index) => {
    const parent = presetFile(name, dirname(file));
    if (parent && !chain.includes(realPath(parent))) return readPreset(parent, destination, chain);
    const fault = parent
      ? "extends this file in turn."
      : `is no preset or file.${suggestion(name, presetNames())}`;
    throw faultAt(document, ["extends", index], `"${name}" ${fault}`);
  });
  const skillFolders = preset.skills.map((name, index): [string, string] => {
    const folders = [join(dirname(file), "skills", name), packagePath("presets/skills", name)];
    const folder = folders.find((each) => existsSync(join(each, "SKILL.md")));
    if (!folder) throw faultAt(document, ["skills", index], `needs ${join(folders[0]!, "SKILL.md")}.`);
    return [name, folder];
  });
  const own = {
    name: basename(file, ".json"),
    hooks: Object.keys(preset.hooks),
    options: preset.hooks,
    entries: presetWirings(preset),
    skills: preset.skills,
    skillFolders: Object.fromEntries(skillFolders),
  };
  const all = [...parents, own];
  return { ...own, ...contentsOf(all), skillFolders: skillFoldersOf(all), description: preset.description };
}

/** A committed lock holds no absolute path, so a file outside the project goes by its bare name there. */
export function fileBundleName(path: string, { scope, project }: Destination): string {
  const file = resolve(path);
  if (scope === "user") return file;
  return scope === "local" || isInside(project, file) ? displayPath(project, file) : basename(file);
}

export function bundleNamed(name: string, destination: Destination): FreshBundle {
  if (hookNames().includes(name)) return hookBundle(name);
  const file = presetFile(name, process.cwd());
  if (!file && name.endsWith(".json")) throw new UsageError(`There is no file ${resolve(name)}.`);
  if (!file) throw new UsageError(`There is no preset or hook "${name}".${suggestion(name, builtInNames())}`);
  const bundle = readPreset(file, destination);
  if (!name.endsWith(".json")) return bundle;
  if (bundle.hooks.length + bundle.entries.length + bundle.skills.length === 0) {
    throw new Error(`${file} names no preset, hook, entry or Skill.`);
  }
  const known = fileBundleName(file, destination);
  return { ...bundle, name: known, source: resolve(destination.project, known) === file ? known : undefined };
}

export function withoutHooks<Each extends Bundle>(bundle: Each, names: string[]): Each {
  const dropped = bundle.hooks.filter((hook) => names.includes(hook));
  if (dropped.length === 0) return bundle;
  return {
    ...bundle,
    hooks: bundle.hooks.filter((hook) => !dropped.includes(hook)),
    options: Object.fromEntries(Object.entries(bundle.options).filter(([hook]) => !dropped.includes(hook))),
    without: [...(bundle.without ?? []), ...dropped],
  };
}
