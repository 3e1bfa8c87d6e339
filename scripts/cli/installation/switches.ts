/** Whether a hook is switched off, as the runtime would find. */
import { failsClosed } from "../../../hooks/lib/api/hook.ts";
import { disabledByEnvironment, type Layer } from "../../../hooks/lib/runtime/options.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { knownHooks } from "../installed-package.ts";
import { installedOwnHooks } from "../own/known-hooks.ts";

function switchIn({ sections }: Layer, hook: string): unknown {
  const section = sections[hook];
  return isRecord(section) ? section.enabled : undefined;
}

/** The options file in which a hook is switched off with no later one switching it on. */
export function switchedOffIn(hook: string, layers: Layer[]): string | undefined {
  const deciding = layers.findLast((layer) => typeof switchIn(layer, hook) === "boolean");
  return deciding && switchIn(deciding, hook) === false ? deciding.file : undefined;
}

/** The layers that count for a user-scope install. A committed file can only switch a guard on there. */
function heededByPerson(hook: string, layers: Layer[]): Layer[] {
  const isGuard = (project: string): boolean =>
    knownHooks(installedOwnHooks(project)).some((each) => each.name === hook && failsClosed(each));
  return layers.filter(
    (layer) => !layer.committedIn || (switchIn(layer, hook) === true && isGuard(layer.committedIn)),
  );
}

/** The variable or the file that keeps a hook from running, if it holds for the copy in each of these scopes. */
export function switchedOffBy(hook: string, layers: Layer[], scopes: string[]): string | undefined {
  if (disabledByEnvironment(hook)) return "HOOKPACK_DISABLE";
  const causes = (scopes.length > 0 ? scopes : ["project"]).map((scope) =>
    switchedOffIn(hook, scope === "user" ? heededByPerson(hook, layers) : layers),
  );
  return causes.every(Boolean) ? causes[0] : undefined;
}
