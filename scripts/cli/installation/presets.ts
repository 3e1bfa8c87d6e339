/** What a name on the command line stands for: a hook, a built-in preset or a team's file. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { repeatedKeys } from "../../../hooks/lib/runtime/layer-problems.ts";
import { resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath, isInside, realPath } from "../../../hooks/lib/system/paths.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import { type CatalogHook, isOwn, type OwnHook } from "../../catalog.ts";
import { fieldPath, flawsOf } from "../client/dead-entries.ts";
import { strictGroup, type Wiring } from "../client/entries.ts";
import { EVENTS } from "../client/names.ts";
import { findWirings } from "../client/settings.ts";
import { hookNamed, hookNames, packagePath, presetNames } from "../installed-package.ts";
import {
  checkedValue,
  faultAt,
  FileFault,
  type JsonDocument,
  lineOf,
  readJson,
  valueAt,
} from "../json/document.ts";
import {
  type Caller,
  describeSource,
  isSourceFile,
  optionsOnly,
  refuseNamesakes,
  refuseNearSource,
} from "../own/known-hooks.ts";
import { contentsOf, type FreshBundle, skillFoldersOf } from "./bundles.ts";
import { hookBundle, ownBundle, type Sections } from "./lock.ts";
import type { Place } from "./scopes.ts";

const about = z.describe;

export const presetSchema = z.strictObject({
  $schema: z.optional(z.string()),
  description: z.optional(z.string()).check(about("What the preset is for, in one line.")),
  extends: z
    ._default(z.array(z.string()), [])
    .check(about("Built-in presets, or paths of other preset files from this one.")),
  hooks: z
    ._default(z.record(z.string(), z.record(z.string(), z.unknown())), {})
    .check(about("Stock hooks by name, and your own by their path from this file, each with its options.")),
  entries: z
    ._default(z.record(z.string(), z.array(strictGroup)), {})
    .check(about('Raw entries for the client, in the shape of the "hooks" key of settings.json.')),
  skills: z
    ._default(z.array(z.string().check(z.regex(/^[\w-]+$/, "must be a folder's name"))), [])
    .check(about("Skills to install, from skills/<name>/ beside this file.")),
});

interface Destination extends Caller {
  scope: Place["scope"];
  /** It is never rebuilt in place, so its sources may be anywhere. */
  travels?: boolean;
}

function presetFile(name: string, from: string): string | undefined {
  if (presetNames().includes(name)) return packagePath("presets", `${name}.json`);
  return name.endsWith(".json") && existsSync(resolve(from, name)) ? resolve(from, name) : undefined;
}

function readOwn(file: string, { scope, project, travels, print }: Destination): Promise<OwnHook> {
  if (scope === "project" && !travels && !isInside(realPath(project), realPath(file))) {
    throw new UsageError(
      `${file} is outside the project, so teammates could not rebuild it. Move it to .claude/hooks/, or pass --scope local.`,
    );
  }
  return describeSource(file, { project, print });
}

function checkEntries(document: JsonDocument, entries: object): Wiring[] {
  const unknown = Object.keys(entries).find((event) => !EVENTS.includes(event));
  if (unknown !== undefined)
    throw faultAt(document, ["entries", unknown], `is not an event.${suggestion(unknown, EVENTS)}`);
  return findWirings({ hooks: entries }).map(({ path: [, ...path], ...wiring }) => {
    const [flaw] = flawsOf(wiring);
    if (flaw) throw faultAt(document, fieldPath(["entries", ...path], flaw.field), flaw.fault);
    return wiring;
  });
}

/** The hook that a key of `hooks` stands for, once its options have been checked. */
async function checkHook(
  document: JsonDocument,
  key: string,
  destination: Destination,
): Promise<CatalogHook> {
  if (!isSourceFile(key) && !hookNames().includes(key))
    throw faultAt(document, ["hooks", key], `is not a hook.${suggestion(key, hookNames())}`);
  const source = isSourceFile(key) && resolve(dirname(document.file), key);
  if (source && !existsSync(source))
    throw faultAt(document, ["hooks", key], "is no file. Correct or remove it.");
  const hook = source ? await readOwn(source, destination) : hookNamed(key);
  for (const [option, value] of Object.entries<unknown>(valueAt(document, ["hooks", key]) as Sections)) {
    const file = `${document.file}:${lineOf(document, ["hooks", key, option])}`;
    const layer = { scope: destination.scope, file, sections: { [hook.name]: { [option]: value } } };
    const [problem] = resolveOptions(await optionsOnly(hook), [layer]).problems;
    if (problem) throw new Error(problem.replace(/ It is ignored\.$/, ""));
  }
  return hook;
}

/** A preset is checked whole before anything is written: one bad entry can void a settings file. */
async function readPreset(
  file: string,
  destination: Destination,
  within: string[] = [],
): Promise<FreshBundle> {
  const document = readJson(file);
  const [repeat] = repeatedKeys(document.text ?? "");
  if (repeat) throw new FileFault(file, repeat.line, `"${repeat.key}" is written twice. Join the two.`);
  const event = Object.keys(document.value.hooks ?? {}).find((name) => EVENTS.includes(name));
  if (event) throw faultAt(document, ["hooks", event], 'is an event. Raw entries go under "entries".');
  const { description, skills, ...preset } = checkedValue(document, presetSchema);
  const own: OwnHook[] = [];
  const options: Sections = {};
  for (const [key, section] of Object.entries(preset.hooks)) {
    const hook = await checkHook(document, key, destination);
    options[hook.name] = section;
    if (isOwn(hook)) own.push(hook);
  }
  refuseNamesakes(own, destination.project);
  const entries = checkEntries(document, preset.entries);
  const chain = [...within, realPath(file)];
  const parents: FreshBundle[] = [];
  for (const [index, name] of preset.extends.entries()) {
    const parent = presetFile(name, dirname(file));
    const refuse = (fault: string): Error => faultAt(document, ["extends", index], `"${name}" ${fault}`);
    if (!parent) throw refuse(`is no preset or file.${suggestion(name, presetNames())}`);
    if (chain.includes(realPath(parent))) throw refuse("extends this file in turn.");
    parents.push(await readPreset(parent, destination, chain));
  }
  const skillFolders = skillFoldersOf(parents);
  for (const [index, name] of skills.entries()) {
    const folders = [join(dirname(file), "skills", name), packagePath("presets/skills", name)];
    const folder = folders.find((each) => existsSync(join(each, "SKILL.md")));
    if (!folder) throw faultAt(document, ["skills", index], `needs ${join(folders[0]!, "SKILL.md")}.`);
    skillFolders[name] = folder;
  }
  const name = basename(file, ".json");
  const itself = { name, hooks: Object.keys(options), own, options, entries, skills };
  return { name, description, ...contentsOf([...parents, itself]), skillFolders };
}

export function builtInNames(): string[] {
  return [...presetNames(), ...hookNames()];
}

/** A committed lock holds no absolute path, so a file outside the project goes by its bare name there. */
export function fileBundleName(path: string, { scope, project }: Pick<Place, "scope" | "project">): string {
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
    return { ...ownBundle(hook), source, description: hook.summary || undefined };
  }
  const file = presetFile(name, process.cwd());
  if (!file && name.endsWith(".json")) throw new UsageError(`There is no file ${resolve(name)}.`);
  if (!file) {
    refuseNearSource(name, destination.project);
    throw new UsageError(`There is no preset or hook "${name}".${suggestion(name, builtInNames())}`);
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
  const anywhere: Destination = { scope: "project", project: ".", print: () => {} };
  return Promise.all(presetNames().map((name) => bundleNamed(name, anywhere)));
}
