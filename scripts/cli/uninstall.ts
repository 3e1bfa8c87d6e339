import { basename } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import { namedAgents } from "./installation/agents.ts";
import { withoutHooks } from "./installation/bundles.ts";
import { type Bundle, ownIn, readLock } from "./installation/lock.ts";
import { fileBundleName } from "./installation/presets.ts";
import { reconcile } from "./installation/reconcile.ts";
import { chosenScope, installedPlaces, type Place, placeOf } from "./installation/scopes.ts";

/** Files in several folders may have one name, so a path has to fit as a whole. */
function answersTo({ name, source = name }: Bundle, typed: string, place: Place): boolean {
  const path = fileBundleName(typed, place);
  return [name, source].some((each) => each === path || [each, basename(each)].includes(typed));
}

function holds(bundles: Bundle[], name: string, place: Place): boolean {
  return bundles.some((bundle) => bundle.hooks.includes(name) || answersTo(bundle, name, place));
}

/** User scope reaches every project, so it has to be asked for. */
function meantPlace(call: Call): Place {
  const candidates = installedPlaces(call).filter(({ scope }) => scope !== "user" || chosenScope(call));
  const hasAll = (place: Place): boolean =>
    call.args.every((name) => holds(readLock(place.scripts)?.bundles ?? [], name, place));
  return candidates.find(hasAll) ?? candidates[0] ?? placeOf("project", call.project);
}

const hasOwn = (bundles: Bundle[], name: string): boolean =>
  ownIn(bundles).some((hook) => hook.name === name);

function remainder(installed: Bundle[], names: string[], place: Place): Bundle[] {
  const hooks = installed.flatMap((bundle) => bundle.hooks);
  for (const name of names) {
    if (holds(installed, name, place)) continue;
    const present = installed.map((bundle) => bundle.name);
    const hint =
      suggestion(name, [...present, ...hooks]) || ` Installed: ${present.join(", ") || "nothing"}.`;
    throw new UsageError(`"${name}" is not installed in ${place.scope} scope.${hint}`);
  }
  // Where an own hook has taken a stock hook's place, the name means the own one, and the other comes back.
  const meantIn = (bundle: Bundle): string[] =>
    names.filter((name) => hasOwn([bundle], name) || !hasOwn(installed, name));
  return installed
    .filter((bundle) => !meantIn(bundle).some((name) => answersTo(bundle, name, place)))
    .map((bundle) => withoutHooks(bundle, meantIn(bundle)))
    .filter(({ hooks: left, entries, without }) => !without || left.length + entries.length > 0);
}

export function uninstall(call: Call): Promise<number> {
  const place = meantPlace(call);
  const removedAgents = namedAgents(call, place);
  if (removedAgents.length > 0) {
    if (call.args.length > 0)
      throw new UsageError("All clients have the same hooks. Pass names or --agents, not both.");
    return reconcile(call, place, () => ({ removedAgents }));
  }
  return reconcile(call, place, (installed) => ({
    kept: call.args.length > 0 ? remainder(installed, call.args, place) : [],
  }));
}
