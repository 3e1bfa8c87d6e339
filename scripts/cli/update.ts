import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { refreshAttachments } from "./attach.ts";
import { namedAgents } from "./installation/agents.ts";
import { type FreshBundle, withoutHooks } from "./installation/bundles.ts";
import type { Bundle } from "./installation/lock.ts";
import { builtInNames, bundleNamed } from "./installation/presets.ts";
import { reconcile } from "./installation/reconcile.ts";
import { installedPlaces, type Place } from "./installation/scopes.ts";
import { isSourceFile } from "./own/known-hooks.ts";

/** Each bundle as its preset or source has it now. One that is not to be found is left out. */
async function readAgain(installed: Bundle[], place: Place, { print }: Call): Promise<FreshBundle[]> {
  const fresh: FreshBundle[] = [];
  for (const { name, source, without = [] } of installed) {
    const origin = source ? resolve(place.project, source) : name;
    if (source ? existsSync(origin) : builtInNames().includes(name))
      fresh.push(withoutHooks({ ...(await bundleNamed(origin, { ...place, print })), name }, without));
    else if (!isSourceFile(origin))
      print(`${name} is not to be found, so it keeps the hooks and entries that it had.`);
  }
  return fresh;
}

export async function update(call: Call): Promise<number> {
  const codes: number[] = [];
  for (const place of installedPlaces(call)) {
    if (codes.length > 0) call.print("");
    const addedAgents = place.scope === "local" && !call.flags.scope ? [] : namedAgents(call, place);
    const code = await reconcile(call, place, async (installed) => {
      return { fresh: await readAgain(installed, place, call), restore: true, addedAgents };
    });
    codes.push(code);
  }
  const attachments = await refreshAttachments(call);
  if (codes.length + attachments === 0)
    throw new Error("Nothing is installed here. See: hookpack install --help");
  return Math.max(0, ...codes);
}
