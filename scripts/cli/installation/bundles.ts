/** What a name on the command line stands for: a hook, a built-in preset or a team's file. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath, isInside, realPath } from "../../../hooks/lib/system/paths.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import type { CatalogHook, OwnHook } from "../../catalog.ts";
import { identityOf } from "../client/settings.ts";
import { hookNames, hooksNamed, packagePath, presetNames } from "../installed-package.ts";
import { faultAt, readJson } from "../json/document.ts";
import { isSourceFile, readSource } from "../own/known-hooks.ts";
import { type Bundle, ownBundle, ownIn, type Sections } from "./lock.ts";
import { checkedPreset, presetWirings } from "./preset-check.ts";
import type { Place } from "./scopes.ts";

/** A bundle that has just been read, unlike one from the lock. */
export interface FreshBundle extends Bundle {
  description?: string;
  skillFolders: Record<string, string>;
}

interface Destination extends Pick<Place, "scope" | "project"> {
  /** It is never rebuilt in place, so its sources may be anywhere. */
  travels?: boolean;
}

export function builtInNames(): string[] {
  return [...presetNames(), ...hookNames()];
}

export function hookBundle(name: string): FreshBundle {
  return { name, hooks: [name], options: {}, entries: [], skills: [], skillFolders: {} };
}

function mergeOptions(bundles: Bundle[]): Sections {
  const merged: Sections = {};
  for (const [hook, options] of bundles.flatMap((each) => Object.entries(each.options))) {
    for (const [key, value] of Object.entries(options)) {
      const earlier = merged[hook]?.[key];
      const trust = earlier && hooksNamed([hook], ownIn(bundles))[0]?.trust[key];
      const isJoined = Array.isArray(earlier) && (trust === "tightens" || trust === "joins");
      // Two presets may extend the same one.
      const isNew = (entry: unknown): boolean =>
        ![value].flat().some((each) => isDeepStrictEqual(each, entry));
      merged[hook] = { ...merged[hook], [key]: isJoined ? earlier.filter(isNew).concat(value) : value };
    }
  }
  return merged;
}

/** All that these bundles hold. Where two set one option, the later wins, but lists of rules and checks are joined. */
export function contentsOf(bundles: Bundle[]): Omit<Bundle, "name"> {
  const entries = bundles.flatMap((bundle) => bundle.entries);
  return {
    hooks: [...new Set(bundles.flatMap((bundle) => bundle.hooks))],
    own: ownIn(bundles).length > 0 ? ownIn(bundles) : undefined,
    options: mergeOptions(bundles),
    entries: [...new Map(entries.map((wiring) => [identityOf(wiring), wiring])).values()],
    skills: [...new Set(bundles.flatMap((bundle) => bundle.skills))],
  };
}

/** In running order. An own hook takes the place of a stock hook of its name. */
export function hooksIn(bundles: Bundle[]): CatalogHook[] {
  return hooksNamed(contentsOf(bundles).hooks, ownIn(bundles));
}

export function skillFoldersOf(bundles: FreshBundle[]): Record<string, string> {
  return Object.fromEntries(bundles.flatMap((bundle) => Object.entries(bundle.skillFolders)));
}

function presetFile(name: string, from: string): string | undefined {
  if (presetNames().includes(name)) return packagePath("presets", `${name}.json`);
  return name.endsWith(".json") && existsSync(resolve(from, name)) ? resolve(from, name) : undefined;
}

function readOwn(file: string, { scope, project, travels }: Destination): Promise<OwnHook> {
  if (scope === "project" && !travels && !isInside(realPath(project), realPath(file))) {
    throw new UsageError(
      `${file} is outside the project, so teammates could not rebuild it. Move it to .claude/hooks/, or pass --scope local.`,
    );
  }
  return readSource(file, project);
}

async function readPreset(
  file: string,
  destination: Destination,
  within: string[] = [],
): Promise<FreshBundle> {
  const document = readJson(file);
  const preset = await checkedPreset(document, destination.scope, (path) =>
    readOwn(resolve(dirname(file), path), destination),
  );
  const chain = [...within, realPath(file)];
  const parents = await Promise.all(
    preset.extends.map(async (name, index) => {
      const parent = presetFile(name, dirname(file));
      if (parent && !chain.includes(realPath(parent))) return readPreset(parent, destination, chain);
      const fault = parent
        ? "extends this file in turn."
        : `is no preset or file.${suggestion(name, presetNames())}`;
      throw faultAt(document, ["extends", index], `"${name}" ${fault}`);
    }),
  );
  const skillFolders = preset.skills.map((name, index): [string, string] => {
    const folders = [join(dirname(file), "skills", name), packagePath("presets/skills", name)];
    const folder = folders.find((each) => existsSync(join(each, "SKILL.md")));
    if (!folder) throw faultAt(document, ["skills", index], `needs ${join(folders[0]!, "SKILL.md")}.`);
    return [name, folder];
  });
  const own = {
    name: basename(file, ".json"),
    hooks: Object.keys(preset.hooks),
    own: preset.own,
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

export async function bundleNamed(name: string, destination: Destination): Promise<FreshBundle> {
  if (hookNames().includes(name)) return hookBundle(name);
  if (isSourceFile(name)) {
    const hook = await readOwn(resolve(name), destination);
    const source =
      destination.scope === "user" ? hook.file : displayPath(realPath(destination.project), hook.file);
    return { ...ownBundle(hook), source, description: hook.summary || undefined, skillFolders: {} };
  }
  const file = presetFile(name, process.cwd());
  if (!file && name.endsWith(".json")) throw new UsageError(`There is no file ${resolve(name)}.`);
  if (!file) {
    const own = join(destination.project, ".claude/hooks", `${name}.ts`);
    const hint = existsSync(own)
      ? ` Did you mean ${displayPath(process.cwd(), own)}?`
      : suggestion(name, builtInNames());
    throw new UsageError(`There is no preset or hook "${name}".${hint}`);
  }
  const bundle = await readPreset(file, destination);
  if (!name.endsWith(".json")) return bundle;
  if (bundle.hooks.length + bundle.entries.length + bundle.skills.length === 0) {
    throw new Error(`${file} names no preset, hook, entry or Skill.`);
  }
  const known = fileBundleName(file, destination);
  return { ...bundle, name: known, source: resolve(destination.project, known) === file ? known : undefined };
}

export function builtInPresets(): Promise<FreshBundle[]> {
  return Promise.all(presetNames().map((name) => bundleNamed(name, { scope: "project", project: "." })));
}

export function withoutHooks<Each extends Bundle>(bundle: Each, names: string[]): Each {
  const dropped = bundle.hooks.filter((hook) => names.includes(hook));
  if (dropped.length === 0) return bundle;
  return {
    ...bundle,
    hooks: bundle.hooks.filter((hook) => !dropped.includes(hook)),
    own: bundle.own?.filter(({ name }) => !dropped.includes(name)),
    options: Object.fromEntries(Object.entries(bundle.options).filter(([hook]) => !dropped.includes(hook))),
    without: [...(bundle.without ?? []), ...dropped],
  };
}
