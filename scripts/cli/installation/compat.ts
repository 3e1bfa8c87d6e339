/** Which old client, if any, a scope's entries are written for. */
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import type { Scope } from "../../../hooks/lib/runtime/options.ts";
import { OLDEST_CLIENT, understands } from "../client/events.ts";
import { isOlder } from "../client/version.ts";
import { hooksNamed } from "../installed-package.ts";
import { contentsOf } from "./bundles.ts";
import type { Bundle } from "./lock.ts";
import { wiringsFor } from "./runner-entries.ts";

interface Situation {
  scope: Scope;
  bundles: Bundle[];
  recorded: string | undefined;
  client: string | undefined;
}

function isTooOld(client: string, bundles: Bundle[]): boolean {
  const { hooks, entries } = contentsOf(bundles);
  return [...wiringsFor(hooksNamed(hooks), () => "", {}), ...entries].some(
    (wiring) => !understands(client, wiring),
  );
}

export function compatFor(
  { flags }: Call,
  { scope, bundles, recorded, client }: Situation,
): string | undefined {
  if (flags.compat && flags["no-compat"]) throw new UsageError("Pass --compat or --no-compat, not both.");
  if (flags["no-compat"]) return undefined;
  if (flags.compat || (client && isOlder(client, OLDEST_CLIENT))) return OLDEST_CLIENT;
  if (!client) return recorded;
  // One teammate's newer client must not undo what another's older one needs.
  const binding = scope === "project" || recorded === OLDEST_CLIENT ? recorded : undefined;
  if (binding && isOlder(binding, client)) return binding;
  return isTooOld(client, bundles) ? client : binding;
}
