import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Agent } from "../../hooks/lib/clients/homes.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { canAsk } from "./changes.ts";
import { AGENTS } from "./installation/agent-entries.ts";
import { AGENT_NAMES, agentFile, namedAgents } from "./installation/agents.ts";
import { builtInPresets, bundleNamed } from "./installation/presets.ts";
import { reconcile } from "./installation/reconcile.ts";
import { chosenScope, type Place, placeOf } from "./installation/scopes.ts";
import { readCatalog } from "./installed-package.ts";

const SIGNS = {
  "typescript-preset": ["tsconfig.json", "package.json"],
  "python-preset": ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"],
};

function fittingPresets(project: string): string[] {
  const has = (file: string): boolean => existsSync(join(project, file));
  const fitting = Object.entries(SIGNS).filter(([, files]) => files.some(has));
  return fitting.length > 0 ? fitting.map(([preset]) => preset) : ["safety-preset"];
}

/** `hookpack install` without a name. */
async function pick({ flags }: Call, place: Place): Promise<{ names: string[]; agents?: Agent[] }> {
  const fitting = fittingPresets(place.project);
  if (flags.yes) return { names: fitting };
  const inUse = AGENT_NAMES.filter(
    (agent) => place.scope !== "local" && existsSync(dirname(agentFile(agent, place))),
  );
  if (!canAsk()) {
    const words = [...fitting, ...(inUse.length > 0 ? ["--agents", inUse.join()] : [])];
    throw new UsageError(`Name what to install. This fits here: hookpack install ${words.join(" ")}`);
  }
  const { groupMultiselect, isCancel } = await import("@clack/prompts");
  const presets = (await builtInPresets()).sort(
    (a, b) => Number(fitting.includes(b.name)) - Number(fitting.includes(a.name)),
  );
  const chosen = await groupMultiselect({
    message: "What should be installed? Space selects, Enter confirms.",
    options: {
      Presets: presets.map(({ name, description }) => ({ value: name, hint: description })),
      ...(inUse.length > 0 && {
        "Also for": inUse.map((agent) => ({ value: agent as string, label: AGENTS[agent].title })),
      }),
      "Single hooks": readCatalog().hooks.map(({ name, summary }) => ({ value: name, hint: summary })),
    },
    initialValues: [...fitting, ...inUse],
    selectableGroups: false,
  });
  if (isCancel(chosen)) throw new Error("Cancelled. Nothing was written.");
  const agents = inUse.filter((agent) => chosen.includes(agent));
  return { names: chosen.filter((name) => !agents.includes(name as Agent)), agents };
}

export async function install(call: Call): Promise<number> {
  const place = placeOf(chosenScope(call) ?? "project", call.project);
  const { names, agents = [] } = call.args.length > 0 ? { names: call.args } : await pick(call, place);
  const fresh = await Promise.all(names.map((name) => bundleNamed(name, { ...place, print: call.print })));
  return reconcile(call, place, () => ({ fresh, addedAgents: [...agents, ...namedAgents(call, place)] }));
}
