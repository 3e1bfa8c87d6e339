/** The own hooks that the CLI knows beside the catalog. Only a source that is about to be built is run. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { AnyHook } from "../../../hooks/lib/api/hook.ts";
import { changedInputs } from "../../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { shellQuote } from "../../../hooks/lib/system/command-line.ts";
import { ignoringErrors, UsageError } from "../../../hooks/lib/system/errors.ts";
import { displayPath, realPath } from "../../../hooks/lib/system/paths.ts";
import { type CatalogHook, isOwn, type OwnHook } from "../../catalog.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { type Bundle, bundlesAt, distinctBundles, type Lock, ownIn } from "../installation/lock.ts";
import { places } from "../installation/scopes.ts";
import { hookNamed, hookNames, loadHook, readCatalog } from "../installed-package.ts";

/** The command that reads a source. It prints what the person should know of that. */
export type Caller = Pick<Call, "project" | "print">;

/** An install, or else a Skill or an agent. */
type Holder = { scope: string } | { file: string };
type Loss = { problem: string; fix: string };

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

/** Refuses two existing sources with one name, as after copying a file. A source that has only moved is accepted. */
export function refuseNamesakes(hooks: OwnHook[], project: string): void {
  for (const { name } of hooks) {
    const files = hooks.filter((each) => each.name === name && existsSync(each.file));
    const shown = [...new Set(files.map(({ file }) => displayPath(project, realPath(file))))];
    if (shown.length > 1)
      throw new Error(`${shown.join(" and ")} both declare ${name}. Rename or delete one.`);
  }
}

/** What a hook's name or a source's path stands for, ready to be built. */
export async function hookToBuild(typed: string, caller: Caller): Promise<CatalogHook> {
  if (isSourceFile(typed)) return describeSource(typed, caller);
  const own = installedOwnHooks(caller.project);
  if (!hookNames(own).includes(typed)) refuseNearSource(typed, caller.project);
  const hook = hookNamed(typed, own);
  return isOwn(hook) ? describeSource(hook.file, caller) : hook;
}

/** Says which sources have moved or been deleted, and what mends that. Nothing builds until all are found. */
export function lostSources(bundles: Bundle[], project: string, holder: Holder): Loss | undefined {
  // A plugin records no inputs, since it travels without its sources.
  const lost = ownIn(bundles).filter(({ file, inputs }) => file in inputs && !existsSync(file));
  if (lost.length === 0) return undefined;
  const files = lost.map(({ file }) => displayPath(project, file)).join(" and ");
  const names = lost.map(({ name }) => name).join(" ");
  const presets = bundles.filter(
    ({ own, source }) => source?.endsWith(".json") && own?.some((hook) => lost.includes(hook)),
  );
  const presetFiles = presets.map(({ source }) => shellQuote(source!));
  const newPaths = lost
    .filter((hook) => !ownIn(presets).includes(hook))
    .map(({ name }) => `<new path of ${name}>`);
  const [add, remove, target] =
    "file" in holder
      ? ["attach", "detach", shellQuote(displayPath(project, holder.file))]
      : ["install", "uninstall", `--scope ${holder.scope}`];
  const edit = presets.length > 0 ? `correct the path in ${presetFiles.join(" and ")}, and ` : "";
  return {
    problem: `${files} ${lost.length > 1 ? "are" : "is"} gone, so the hooks cannot be rebuilt.`,
    fix: `After a move, ${edit}run: hookpack ${add} ${target} ${[...presetFiles, ...newPaths].join(" ")}. Or restore what is gone, or run: hookpack ${remove} ${target} ${names}`,
  };
}

/**
 * Joins a lock's bundles with fresh ones. Its hooks are described again where their source or hookpack has changed,
 * since the entries derive from the description and the script from the source.
 */
export function upToDate(
  kept: Bundle[],
  fresh: Bundle[],
  holder: Holder,
  caller: Caller,
  lock?: Lock,
): Promise<Bundle[]> {
  // By source, since a hook that is renamed also renames its bundle.
  const newest = (old: Bundle): Bundle => fresh.find(({ source }) => source && source === old.source) ?? old;
  const all = [...kept.map(newest), ...fresh];
  refuseNamesakes(ownIn(all.filter(({ name }) => isSourceFile(name))), caller.project);
  const lost = lostSources(distinctBundles(all), caller.project, holder);
  if (lost) throw new Error(`${lost.problem} ${lost.fix}`);
  const describe = async (hook: OwnHook): Promise<OwnHook> => {
    const isStale = lock?.version !== readCatalog().version || changedInputs(hook).length > 0;
    const now = isStale ? await describeSource(hook.file, caller) : hook;
    if (now.name === hook.name) return now;
    const fix = `Run hookpack update, or remove ${hook.name} with hookpack uninstall or detach.`;
    throw new Error(`${displayPath(caller.project, hook.file)} now declares ${now.name}. ${fix}`);
  };
  const renew = async (each: Bundle): Promise<Bundle> =>
    each.own && !fresh.includes(each) ? { ...each, own: await Promise.all(each.own.map(describe)) } : each;
  return Promise.all(distinctBundles(all).map(renew));
}

/**
 * A line for each hook that entries name, but that is neither a stock hook nor among `own`, as after the loss of
 * a lock.
 */
export function forgottenHooks(names: string[], own: CatalogHook[], verb: string): string[] {
  return names
    .filter((name) => !hookNames(own).includes(name))
    .map(
      (name) => `Left out ${name}, whose source is not on record. To keep it, ${verb} it again by its path.`,
    );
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
