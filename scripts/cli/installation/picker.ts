/** `hookpack install` without a name. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { canAsk } from "../changes/confirm.ts";
import { readCatalog } from "../installed-package.ts";
import { builtInPresets } from "./bundles.ts";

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

export async function pick({ project, flags }: Call): Promise<string[]> {
  const fitting = fittingPresets(project);
  if (flags.yes) return fitting;
  if (!canAsk())
    throw new UsageError(`Name what to install. This fits here: hookpack install ${fitting.join(" ")}`);
  const { groupMultiselect, isCancel } = await import("@clack/prompts");
  const presets = (await builtInPresets()).sort(
    (a, b) => Number(fitting.includes(b.name)) - Number(fitting.includes(a.name)),
  );
  const chosen = await groupMultiselect({
    message: "What should be installed? Space selects, Enter confirms.",
    options: {
      Presets: presets.map(({ name, description }) => ({ value: name, hint: description })),
      "Single hooks": readCatalog().hooks.map(({ name, summary }) => ({ value: name, hint: summary })),
    },
    initialValues: fitting,
    selectableGroups: false,
  });
  if (isCancel(chosen)) throw new Error("Cancelled. Nothing was written.");
  return chosen;
}
