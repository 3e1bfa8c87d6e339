import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { builtInNames, bundleNamed, type FreshBundle, withoutHooks } from "./installation/bundles.ts";
import type { Bundle } from "./installation/lock.ts";
import { reconcile } from "./installation/reconcile.ts";
import { installedPlace, type Place } from "./installation/scopes.ts";

function refreshed({ name, source, without = [] }: Bundle, place: Place, { print }: Call): FreshBundle[] {
  const origin = source ? resolve(place.project, source) : name;
  if (source ? existsSync(origin) : builtInNames().includes(name)) {
    return [withoutHooks({ ...bundleNamed(origin, place), name }, without)];
  }
  print(`${name} is not to be found, so it keeps the hooks and entries that it had.`);
  return [];
}

export function update(call: Call): Promise<number> {
  const place = installedPlace(call);
  return reconcile(call, place, (installed) => {
    if (installed.length === 0) throw new Error(`Nothing is installed in ${place.scope} scope.`);
    return { fresh: installed.flatMap((bundle) => refreshed(bundle, place, call)), restore: true };
  });
}
