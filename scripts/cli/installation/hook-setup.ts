/** The hooks' own part in an install. */
import { join } from "node:path";
import { commandLine } from "../../../hooks/lib/system/command-line.ts";
import type { Setup, SetupContext } from "../../../hooks/lib/api/setup.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { hooksNamed, loadHook } from "../installed-package.ts";
import { BUNDLE } from "./file-names.ts";
import type { Place } from "./scopes.ts";

type Answer<Step extends keyof Setup<never>> = Awaited<ReturnType<NonNullable<Setup<never>[Step]>>>[number];

/** `options` is what the scope's options file holds, or is about to. */
export async function askHooks<Step extends keyof Setup<never>>(
  step: Step,
  names: string[],
  { scope, project, scripts }: Place,
  options: Record<string, unknown>,
): Promise<(Answer<Step> & { hook: string })[]> {
  if (scope === "user") return [];
  const layers = readLayers(project).map((layer) =>
    layer.scope === scope ? { ...layer, sections: options } : layer,
  );
  const answers: (Answer<Step> & { hook: string })[] = [];
  for (const { name } of hooksNamed(names).filter(({ hasSetup }) => hasSetup)) {
    const { hook } = loadHook(name);
    const resolved = resolveOptions(hook, layers);
    if (step === "problems" && !resolved.enabled) continue;
    const command = commandLine([displayPath(project, join(scripts, BUNDLE)), name]);
    const context: SetupContext<never> = { options: resolved.options as never, project, scope, command };
    const own = ((await hook.setup?.[step]?.(context)) ?? []) as Answer<Step>[];
    answers.push(...own.map((answer) => ({ ...answer, hook: name })));
  }
  return answers;
}
