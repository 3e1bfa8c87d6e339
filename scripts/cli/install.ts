import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { namedAgents } from "./installation/agents.ts";
import { bundleNamed } from "./installation/bundles.ts";
import { reconcile } from "./installation/reconcile.ts";
import { chosenScope, placeOf } from "./installation/scopes.ts";

export async function install(call: Call): Promise<number> {
  const place = placeOf(chosenScope(call) ?? "project", call.project);
  const { names, agents } =
    call.args.length > 0
      ? { names: call.args, agents: [] }
      : await (await import("./installation/picker.ts")).pick(call, place);
  const fresh = await Promise.all(names.map((name) => bundleNamed(name, place)));
  return reconcile(call, place, () => ({ fresh, addedAgents: [...agents, ...namedAgents(call, place)] }));
}
