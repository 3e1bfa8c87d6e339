import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { displayPath, isInside } from "../../hooks/lib/system/paths.ts";
import type { CatalogHook } from "../catalog.ts";
import { applyOrPreview, kilobytes } from "./changes.ts";
import { asHooksKey } from "./client/entries.ts";
import { bundleOf } from "./installation/bundle-file.ts";
import { copyCommand, PROJECT_ROOT, quotedPath } from "./installation/entry-command.ts";
import { planFiles } from "./installation/file-plan.ts";
import { wiringsFor } from "./installation/runner-entries.ts";
import { hookNamed, packagePath } from "./installed-package.ts";
import { renderJson } from "./json/layout.ts";
import { hookToBuild } from "./own/known-hooks.ts";

function settingsFor({ project, flags }: Call, hook: CatalogHook, script: string): string {
  const path = quotedPath(displayPath(project, script), isInside(project, script) ? PROJECT_ROOT : undefined);
  const wirings = wiringsFor([hook], (task) => copyCommand(path, task), flags.compat === true);
  return renderJson({ hooks: asHooksKey(wirings) }).trimEnd();
}

export async function copy(call: Call): Promise<void> {
  const { args, flags, project, print } = call;
  const base = resolve(args[1]!);
  // Under --json, standard output is for a program. All else goes to standard error, even what a source prints.
  const write = process.stdout.write.bind(process.stdout);
  if (flags.json) process.stdout.write = process.stderr.write.bind(process.stderr);
  const hook = flags.source ? hookNamed(args[0]!) : await hookToBuild(args[0]!, call);
  const script = flags.source
    ? { name: `${hook.name}.ts`, content: readFileSync(packagePath(hook.file)) }
    : { name: `${hook.name}.cjs`, content: await bundleOf([hook], "copy") };
  const plan = await planFiles(call, { base, wanted: [script] });
  if (plan.kept.length > 0) throw new Error(plan.kept.join("\n"));
  const path = join(base, script.name);
  const isWritten = applyOrPreview(call, plan.writes);
  process.stdout.write = write;
  if (flags.json && !flags.source) return print(settingsFor(call, hook, path));
  if (!isWritten) return;
  if (flags.source) {
    print(`Wrote ${displayPath(project, path)}. Change it, then let it take the stock hook's place:`);
    return print(`  hookpack install ${shellQuote(displayPath(process.cwd(), path))}`);
  }
  print(`Wrote ${displayPath(project, path)} (${kilobytes(script.content.length)}). It needs only Node.`);
  print("Add this to .claude/settings.json:\n");
  print(settingsFor(call, hook, path));
}
