import { basename } from "node:path";
import { UsageError } from "../../hooks/lib/errors.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { suggestion } from "../../hooks/lib/text.ts";
import { fileBundleName, withoutHooks } from "./installation/bundles.ts";
import type { Bundle } from "./installation/lock.ts";
import { reconcile } from "./installation/reconcile.ts";
import { installedPlace, type Place } from "./installation/scopes.ts";

function answersTo({ name }: Bundle, typed: string, place: Place): boolean {
  return [typed, fileBundleName(typed, place)].includes(name) || basename(name) === typed;
}

function remainder(installed: Bundle[], names: string[], place: Place): Bundle[] {
  const hooks = installed.flatMap((bundle) => bundle.hooks);
  for (const name of names) {
    if (hooks.includes(name) || installed.some((bundle) => answersTo(bundle, name, place))) continue;
    const present = installed.map((bundle) => bundle.name);
    const hint =
      suggestion(name, [...present, ...hooks]) || ` Installed: ${present.join(", ") || "nothing"}.`;
    throw new UsageError(`"${name}" is not installed in ${place.scope} scope.${hint}`);
  }
  return installed
    .filter((bundle) => !names.some((name) => answersTo(bundle, name, place)))
    .map((bundle) => withoutHooks(bundle, names))
    .filter(({ hooks: left, entries }) => left.length + entries.length > 0);
}

export function uninstall(call: Call): Promise<number> {
  const place = installedPlace(call);
  return reconcile(call, place, (installed) => ({
    kept: call.args.length > 0 ? remainder(installed, call.args, place) : [],
  }));
}
