import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { bundleNamed } from "./installation/bundles.ts";
import { reconcile } from "./installation/reconcile.ts";
import { chosenScope, placeOf } from "./installation/scopes.ts";

export async function install(call: Call): Promise<number> {
  const place = placeOf(chosenScope(call) ?? "project", call.project);
  const names =
    call.args.length > 0 ? call.args : await (await import("./installation/picker.ts")).pick(call);
  const fresh = await Promise.all(names.map((name) => bundleNamed(name, place)));
  return reconcile(call, place, () => ({ fresh }));
}
