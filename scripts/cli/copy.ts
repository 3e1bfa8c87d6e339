import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { displayPath, isInside } from "../../hooks/lib/system/paths.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import type { CatalogHook } from "../catalog.ts";
import { commit, kilobytes } from "./changes/commit.ts";
import { asHooksKey } from "./client/entries.ts";
import { keptNotes, planFiles } from "./installation/file-plan.ts";
import { copyCommand, PROJECT_ROOT, quotedPath } from "./installation/entry-command.ts";
import { registered, wiringsFor } from "./installation/runner-entries.ts";
import { bundleOf } from "./installation/bundle-file.ts";
import { hookNamed, packagePath } from "./installed-package.ts";
import { renderJson } from "./json/layout.ts";
import { hookToBuild } from "./own/known-hooks.ts";

function settingsFor(call: Call, hook: CatalogHook, script: string): object {
  const path = isInside(call.project, script)
    ? quotedPath(displayPath(call.project, script), PROJECT_ROOT)
    : quotedPath(script);
  return {
    hooks: asHooksKey(
      wiringsFor([hook], (duty) => copyCommand(path, duty), registered(call.flags.compat === true)),
    ),
  };
}

export async function copy(call: Call): Promise<number> {
  const { args, flags, project, print } = call;
  const base = resolve(args[1]!);
  const hook = flags.source ? hookNamed(args[0]!) : await hookToBuild(args[0]!, project);
  const script = flags.source
    ? { name: `${hook.name}.ts`, content: readFileSync(packagePath(hook.file)) }
    : { name: `${hook.name}.cjs`, content: await bundleOf([hook], "copy") };
  const plan = await planFiles(call, { base, wanted: [script], recorded: {} });
  if (plan.kept.length > 0) throw new Error(keptNotes(plan.kept, project).join("\n"));
  const path = join(base, script.name);
  const settings = renderJson(settingsFor(call, hook, path)).trimEnd();
  if (!commit(call, plan.writes)) return 0;
  if (flags.source) {
    print(`Wrote ${displayPath(project, path)}. Change it, then let it take the stock hook's place:`);
    print(`  hookpack install ${shellQuote(displayPath(process.cwd(), path))}`);
    return 0;
  }
  if (!flags.json) {
    print(`Wrote ${displayPath(project, path)} (${kilobytes(script.content.length)}). It needs only Node.`);
    print("Add this to .claude/settings.json:\n");
  }
  print(settings);
  return 0;
}
