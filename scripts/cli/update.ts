import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { refreshAttachments } from "./attachment/refresh.ts";
import { namedAgents } from "./installation/agents.ts";
import { builtInNames, bundleNamed, type FreshBundle, withoutHooks } from "./installation/bundles.ts";
import type { Bundle } from "./installation/lock.ts";
import { reconcile } from "./installation/reconcile.ts";
import { installedPlaces, type Place } from "./installation/scopes.ts";
import { isSourceFile } from "./own/known-hooks.ts";

async function refreshed(
  { name, source, without = [] }: Bundle,
  place: Place,
  { print }: Call,
): Promise<FreshBundle[]> {
  const origin = source ? resolve(place.project, source) : name;
  if (source ? existsSync(origin) : builtInNames().includes(name)) {
    return [withoutHooks({ ...(await bundleNamed(origin, place)), name }, without)];
  }
  if (!isSourceFile(origin))
    print(`${name} is not to be found, so it keeps the hooks and entries that it had.`);
  return [];
}

export async function update(call: Call): Promise<number> {
  const codes: number[] = [];
  for (const place of installedPlaces(call)) {
    if (codes.length > 0) call.print("");
    const fresh = async (installed: Bundle[]): Promise<FreshBundle[]> =>
      (await Promise.all(installed.map((each) => refreshed(each, place, call)))).flat();
    const addedAgents = place.scope === "local" && !call.flags.scope ? [] : namedAgents(call, place);
    codes.push(
      await reconcile(call, place, async (installed) => ({
        fresh: await fresh(installed),
        restore: true,
        addedAgents,
      })),
    );
  }
  const attachments = await refreshAttachments(call);
  if (codes.length + attachments === 0)
    throw new Error("Nothing is installed here. See: hookpack install --help");
  return Math.max(0, ...codes);
}
