/** Runs the `setup` steps that a hook declares: the files that it wants written, and what it lacks. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Setup } from "../../../hooks/lib/api/hook.ts";
import { readLayers, resolveOptions } from "../../../hooks/lib/runtime/options.ts";
import { commandLine } from "../../../hooks/lib/system/command-line.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { type CatalogHook, isOwn } from "../../catalog.ts";
import { loadHook, packagePath } from "../installed-package.ts";
import { bundler } from "./bundle-file.ts";
import { BUNDLE } from "./file-names.ts";
import type { Place } from "./scopes.ts";

type Answer<Step extends keyof Setup<never>> = Awaited<ReturnType<NonNullable<Setup<never>[Step]>>>[number];

/** `options` is what the scope's options file is about to hold, if that differs from the disk. */
export async function askHooks<Step extends keyof Setup<never>>(
  step: Step,
  hooks: CatalogHook[],
  { scope, project, scripts }: Place,
  options?: Record<string, unknown>,
): Promise<(Answer<Step> & { hook: string })[]> {
  if (scope === "user") return [];
  const layers = readLayers(project).map((layer) =>
    options && layer.scope === scope ? { ...layer, sections: options } : layer,
  );
  const answers: (Answer<Step> & { hook: string })[] = [];
  for (const described of hooks) {
    const { name, file, hasSetup } = described;
    if (!hasSetup || !existsSync(resolve(packagePath(), file))) continue;
    const hook = isOwn(described)
      ? (await (await bundler()).loadDeclarations([file])).hooks[0]!
      : loadHook(name).hook;
    const resolved = resolveOptions(hook, layers);
    if (step === "problems" && !resolved.enabled) continue;
    const command = commandLine([displayPath(project, join(scripts, BUNDLE)), name]);
    const context = { options: resolved.options as never, project, scope, command };
    const own = ((await hook.setup?.[step]?.(context)) ?? []) as Answer<Step>[];
    answers.push(...own.map((answer) => ({ ...answer, hook: name })));
  }
  return answers;
}
