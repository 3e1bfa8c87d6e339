/** The own hooks that the CLI knows beside the catalog. Only a source that is about to be built is run. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AnyHook } from "../../../hooks/lib/api/hook.ts";
import { changedInputs } from "../../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { ignoringErrors, UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { type CatalogHook, isOwn, type OwnHook } from "../../catalog.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { bundlesAt, type Lock, ownIn } from "../installation/lock.ts";
import { places } from "../installation/scopes.ts";
import { hookNamed, hookNames, loadHook, readCatalog } from "../installed-package.ts";

/** The command that reads a source. It prints what the person should know of that. */
export type Caller = Pick<Call, "project" | "print">;

export const isSourceFile = (name: string): boolean => /\.[cm]?ts$/.test(name);

export async function describeSource(path: string, caller: Caller): Promise<OwnHook> {
  return (await import("./read-source.ts")).readOwnHook(resolve(path), caller);
}

/** Of every scope, the narrowest last, each with the bundle that holds it. */
export function installedOwnHooks(project: string): (OwnHook & { script: string })[] {
  const all = places(project).sort((a, b) => Number(b.scope === "user") - Number(a.scope === "user"));
  return all.flatMap(({ scripts }) =>
    ownIn(bundlesAt(scripts)).map((hook) => ({ ...hook, script: join(scripts, BUNDLE) })),
  );
}

/** For a name that is no hook's: throws if the person seems to mean a source of their own. */
export function refuseNearSource(typed: string, project: string): void {
  const meant = [`${typed}.ts`, join(project, ".claude/hooks", `${typed}.ts`)].find(existsSync);
  if (meant)
    throw new UsageError(
      `There is no hook "${typed}". Did you mean ${displayPath(process.cwd(), resolve(meant))}?`,
    );
  if (/\.[cm]?js$/.test(typed))
    throw new UsageError(`A hook's source has to end in .ts, though it may hold plain JavaScript: ${typed}`);
}

/** What a hook's name or a source's path stands for, ready to be built. */
export async function hookToBuild(typed: string, caller: Caller): Promise<CatalogHook> {
  if (isSourceFile(typed)) return describeSource(typed, caller);
  const own = installedOwnHooks(caller.project);
  if (!hookNames(own).includes(typed)) refuseNearSource(typed, caller.project);
  const hook = hookNamed(typed, own);
  return isOwn(hook) ? describeSource(hook.file, caller) : hook;
}

/**
 * Describes hooks from a lock again, where their source or hookpack has changed since. The entries derive from
 * the description and the bundle from the source, so the two have to agree.
 */
export function upToDate(hooks: OwnHook[], caller: Caller, lock?: Lock): Promise<OwnHook[]> {
  const describe = async (hook: OwnHook): Promise<OwnHook> => {
    const remove = `remove ${hook.name} with hookpack uninstall or detach`;
    const file = displayPath(caller.project, hook.file);
    if (!existsSync(hook.file))
      throw new Error(`${file} is gone. Install it from its new place, bring it back, or ${remove}.`);
    const isStale = lock?.version !== readCatalog().version || changedInputs(hook).length > 0;
    const fresh = isStale ? await describeSource(hook.file, caller) : hook;
    if (fresh.name === hook.name) return fresh;
    throw new Error(`${file} now declares ${fresh.name}. Run hookpack update, or ${remove}.`);
  };
  return Promise.all(hooks.map(describe));
}

/** Enough of a hook to check options against. An own hook's schemas are rebuilt from its description. */
export async function optionsOnly(hook: CatalogHook): Promise<AnyHook> {
  if (!isOwn(hook)) return loadHook(hook.name).hook;
  const { fromJSONSchema, any } = await import("zod");
  const { properties = {}, definitions } = hook.optionsSchema;
  const options = Object.entries(properties).map(([key, json]) => {
    // Zod cannot read all that it can write. The hook itself still checks the value.
    const schema = ignoringErrors(() => fromJSONSchema({ ...json, definitions } as never)) ?? any();
    return [key, schema.optional()];
  });
  return { name: hook.name, trust: hook.trust, options: Object.fromEntries(options) as never, on: {} };
}
