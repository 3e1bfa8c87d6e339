import { disabledByEnvironment, type Layer } from "../../../hooks/lib/runtime/options.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";

function switchIn({ sections }: Layer, hook: string): unknown {
  const section = sections[hook];
  return isRecord(section) ? section.enabled : undefined;
}

/** The options file in which a hook is switched off with no later one switching it on. */
export function switchedOffIn(hook: string, layers: Layer[]): string | undefined {
  const deciding = layers.findLast((layer) => typeof switchIn(layer, hook) === "boolean");
  return deciding && switchIn(deciding, hook) === false ? deciding.file : undefined;
}

/** The variable or the file that keeps a hook from running, if any. */
export function switchedOffBy(hook: string, layers: Layer[]): string | undefined {
  return disabledByEnvironment(hook) ? "HOOKPACK_DISABLE" : switchedOffIn(hook, layers);
}
