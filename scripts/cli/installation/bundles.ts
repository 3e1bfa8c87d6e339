/**
 * Joins the things that are installed in one scope. The lock calls each a bundle: a preset, a team's file or a
 * single hook. That is not the built script of the same name, for which see bundle-file.ts.
 */
import { isDeepStrictEqual } from "node:util";
import type { CatalogHook } from "../../catalog.ts";
import { identityOf } from "../client/settings.ts";
import { hooksNamed } from "../installed-package.ts";
import { type Bundle, ownIn, type Sections } from "./lock.ts";

/** A bundle that has just been read, unlike one from the lock. */
export interface FreshBundle extends Bundle {
  description?: string;
  /** Where to read each of its Skills from. */
  skillFolders?: Record<string, string>;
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
  return Object.fromEntries(bundles.flatMap((bundle) => Object.entries(bundle.skillFolders ?? {})));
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
