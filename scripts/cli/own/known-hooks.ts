/** The own hooks that the CLI knows beside the catalog. Only a source that is about to be built is run. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import type { AnyHook } from "../../../hooks/lib/api/hook.ts";
import { changedInputs } from "../../../hooks/lib/project/own-sources.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { type CatalogHook, isOwn, type OwnHook } from "../../catalog.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { type Bundle, ownIn, readLock } from "../installation/lock.ts";
import { places } from "../installation/scopes.ts";
import { hookNamed, loadHook, readCatalog } from "../installed-package.ts";
import { FileFault } from "../json/document.ts";

export const isSourceFile = (name: string): boolean => /\.[cm]?ts$/.test(name);

export async function readSource(path: string, project: string): Promise<OwnHook> {
  return (await import("./read-source.ts")).readOwnHook(resolve(path), project);
}

/** Those in a folder of scripts. A damaged lock is left to the commands that need all of it. */
export function ownHooksAt(scripts: string): OwnHook[] {
  try {
    return ownIn(readLock(scripts)?.bundles ?? []);
  } catch (error) {
    if (error instanceof FileFault) return [];
    throw error;
  }
}

/** Of every scope, the narrowest last, each with the bundle that holds it. */
export function installedOwnHooks(project: string): (OwnHook & { script: string })[] {
  const all = places(project);
  return [...all.slice(-1), ...all.slice(0, -1)].flatMap(({ scripts }) =>
    ownHooksAt(scripts).map((hook) => ({ ...hook, script: join(scripts, BUNDLE) })),
  );
}

/** What a hook's name or a source's path stands for, ready to be built. */
export async function hookToBuild(typed: string, project: string): Promise<CatalogHook> {
  if (isSourceFile(typed)) return readSource(typed, project);
  const hook = hookNamed(typed, installedOwnHooks(project));
  return isOwn(hook) ? readSource(hook.file, project) : hook;
}

/**
 * The entries derive from a description and the bundle from the source, so the two have to agree.
 * `describedBy` is the version of hookpack that made the description.
 */
export async function upToDate(hook: OwnHook, project: string, describedBy: string): Promise<OwnHook> {
  const remove = `remove ${hook.name} with hookpack uninstall or detach`;
  const file = displayPath(project, hook.file);
  if (!existsSync(hook.file)) throw new Error(`${file} is gone. Bring it back, or ${remove}.`);
  const isStale = describedBy !== readCatalog().version || changedInputs(hook).length > 0;
  const fresh = isStale ? await readSource(hook.file, project) : hook;
  if (fresh.name === hook.name) return fresh;
  throw new Error(`${file} now declares ${fresh.name}. Run hookpack update, or ${remove}.`);
}

export async function withOwnUpToDate(bundle: Bundle, project: string, describedBy: string): Promise<Bundle> {
  const own =
    bundle.own && (await Promise.all(bundle.own.map((hook) => upToDate(hook, project, describedBy))));
  return { ...bundle, own };
}

/** Enough of a hook to check options against. An own hook's schemas are rebuilt from its description. */
export async function optionsOnly(hook: CatalogHook): Promise<AnyHook> {
  if (!isOwn(hook)) return loadHook(hook.name).hook;
  const { fromJSONSchema, any } = await import("zod");
  const schemaOf = (json: Record<string, unknown>): ReturnType<typeof fromJSONSchema> => {
    // Zod cannot read all that it can write. The hook itself still checks the value.
    return ignoringErrors(() => fromJSONSchema(json)) ?? any();
  };
  const { properties = {}, definitions } = hook.optionsSchema;
  const options = Object.entries(properties).map(([key, json]) => [
    key,
    schemaOf({ ...json, definitions }).optional(),
  ]);
  return { name: hook.name, trust: hook.trust, options: Object.fromEntries(options) as never, on: {} };
}
