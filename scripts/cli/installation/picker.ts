/** `hookpack install` without a name. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { canAsk } from "../changes/confirm.ts";
import { readCatalog } from "../installed-package.ts";
import { AGENTS } from "./agent-entries.ts";
import { AGENT_NAMES, agentFile } from "./agents.ts";
import { builtInPresets } from "./bundles.ts";
import type { Place } from "./scopes.ts";

const SIGNS = {
  "typescript-preset": ["tsconfig.json", "package.json"],
  "python-preset": ["pyproject.toml", "requirements.txt", "setup.py", "Pipfile"],
};

function fittingPresets(project: string): string[] {
  const fitting = Object.entries(SIGNS).filter(([, files]) =>
    files.some((file) => existsSync(join(project, file))),
  );
  return fitting.length > 0 ? fitting.map(([preset]) => preset) : ["safety-preset"];
}

export async function pick(
  { project, flags }: Call,
  place: Place,
): Promise<{ names: string[]; agents: Agent[] }> {
  const fitting = fittingPresets(project);
  if (flags.yes) return { names: fitting, agents: [] };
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
