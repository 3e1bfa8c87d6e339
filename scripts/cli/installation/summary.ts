import { contentsOf } from "./bundles.ts";
import type { Lock } from "./lock.ts";
import type { Plan } from "./plan.ts";
import type { Place } from "./scopes.ts";

export async function summary(place: Place, _before: Lock, plan: Plan, _client?: string): Promise<string> {
  return `Active in ${place.scope} scope: ${contentsOf(plan.lock.bundles).hooks.join(", ") || "nothing"}`;
}
