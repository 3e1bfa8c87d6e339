import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { hostsWithHooks } from "./attachment/hosts.ts";
import { reattach } from "./attachment/reattach.ts";
import { namedAgents } from "./installation/agents.ts";
import { type FreshBundle, withoutHooks } from "./installation/bundles.ts";
import type { Bundle } from "./installation/lock.ts";
import { builtInNames, bundleNamed } from "./installation/presets.ts";
import { reconcile, type InstallRequest } from "./installation/reconcile.ts";
import { chosenScope, installedPlaces, type Place } from "./installation/scopes.ts";
import { isSourceFile } from "./own/known-hooks.ts";

/** Each bundle as its preset or source has it now. One that is not to be found is left out. */
async function readAgain(installed: Bundle[], place: Place, call: Call): Promise<InstallRequest> {
  const addedAgents = place.scope === "local" && !call.flags.scope ? [] : namedAgents(call, place);
  const fresh: FreshBundle[] = [];
  for (const { name, source, without = [] } of installed) {
    const origin = source ? resolve(place.project, source) : name;
    if (source ? existsSync(origin) : builtInNames().includes(name))
      fresh.push(withoutHooks(await bundleNamed(origin, { ...call, ...place }), without));
    else if (!isSourceFile(origin))
      call.print(`${name} is not to be found, so it keeps the hooks and entries that it had.`);
  }
  return { fresh, restore: true, addedAgents };
}

export async function update(call: Call): Promise<number> {
  const codes: number[] = [];
  for (const place of installedPlaces(call)) {
    if (codes.length > 0) call.print("");
    codes.push(await reconcile(call, place, (installed) => readAgain(installed, place, call)));
  }
  const hosts = hostsWithHooks(call.project, chosenScope(call));
  for (const host of hosts)
    if (await reattach(call, host, (present) => present))
      call.print(`The hooks attached to ${displayPath(call.project, host.file)} are up to date.`);
  if (codes.length + hosts.length === 0)
    throw new Error("Nothing is installed here. See: hookpack install --help");
  return Math.max(0, ...codes);
}
