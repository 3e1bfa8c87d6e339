import { dirname } from "node:path";
import type { Context } from "../../api/hook.ts";
import { readPackageJson } from "../../project/package-manager.ts";
import { findPackage, requirePackage, toolsInUse } from "../tools/find.ts";
import { npmTool, scriptNames } from "../tools/known.ts";
import { serviceOf } from "../worker/client.ts";
import { type Formatter, LIMIT_MS } from "./formatter.ts";

type PrettierService = typeof import("./prettier-service.ts");

const tool = npmTool("Prettier", "prettier", [
  ...["", ".json", ".yaml", ".yml", ".json5", ".toml"].map((kind) => `.prettierrc${kind}`),
  ...scriptNames(".prettierrc"),
  ...scriptNames("prettier.config"),
]);

export const prettier: Formatter = {
  ...tool,
  isConfiguredIn: (folder) => tool.isConfiguredIn(folder) || readPackageJson(folder)?.prettier !== undefined,
  format(job) {
    const { path, text, isEarlier } = job;
    const home = requirePackage(tool, dirname(path));
    return serviceOf<PrettierService>(job, LIMIT_MS).call("format", { home, path, text, isEarlier });
  },
};

/** Sets a running worker going on a text that is likely to be asked for next. */
export async function startPrettier(
  context: Omit<Context<never>, "options">,
  path: string,
  text: string,
): Promise<void> {
  const home = findPackage("prettier", dirname(path));
  if (home)
    await serviceOf<PrettierService>(context, LIMIT_MS).hint("format", { home, path, text, isAhead: true });
}

/** Loads Prettier in the worker, if the project uses it. */
export async function warmPrettier(context: { project: string; script: string[] }): Promise<void> {
  const { project } = context;
  const home = toolsInUse([prettier], project, project).next().value && findPackage("prettier", project);
  if (home) await serviceOf<PrettierService>(context, LIMIT_MS).warm("warmUp", { home });
}
