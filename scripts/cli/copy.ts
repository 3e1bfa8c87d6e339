import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { displayPath, isInside } from "../../hooks/lib/system/paths.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import type { CatalogHook } from "../catalog.ts";
import { hookEntry } from "../hook-entry.ts";
import { commit, kilobytes } from "./changes/commit.ts";
import { asHooksKey } from "./client/entries.ts";
import { compatFor } from "./installation/compat.ts";
import { hookBundle } from "./installation/bundles.ts";
import { clientVersion } from "./client/version.ts";
import { keptNotes, planFiles } from "./installation/file-plan.ts";
import { copyCommand, PROJECT_ROOT, quotedPath } from "./installation/entry-command.ts";
import { wiringsFor } from "./installation/runner-entries.ts";
import { type ShippedFile, shippedText } from "./installation/shipped-files.ts";
import { hookNamed, packagePath } from "./installed-package.ts";
import { renderJson } from "./json/layout.ts";

function bundlerConfig(name: string): string {
  return `export default {
  input: "main.ts",
  platform: "node",
  resolve: { mainFields: ["module", "main"] },
  output: { file: "../${name}.cjs", format: "cjs", codeSplitting: false },
};
`;
}

/** A small package that builds the script again after a change. */
function sourceFiles({ name, sources, dependencies }: CatalogHook): ShippedFile[] {
  const own = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as {
    devDependencies: Record<string, string>;
  };
  const devDependencies = { ...dependencies, rolldown: own.devDependencies.rolldown };
  const manifest = {
    private: true,
    type: "module",
    scripts: { build: "rolldown --config" },
    devDependencies,
  };
  return [
    ...[...sources, "LICENSE"].map((file) => ({ name: file, content: readFileSync(packagePath(file)) })),
    shippedText("main.ts", hookEntry(sources[0]!)),
    shippedText("package.json", renderJson(manifest)),
    shippedText("rolldown.config.js", bundlerConfig(name)),
  ].map((file) => ({ ...file, name: `${name}-source/${file.name}` }));
}

function settingsFor(call: Call, hook: CatalogHook, script: string): object {
  const situation = { scope: "local" as const, bundles: [hookBundle(hook.name)], recorded: undefined };
  const compat = compatFor(call, { ...situation, client: clientVersion() });
  const path = isInside(call.project, script)
    ? quotedPath(displayPath(call.project, script), PROJECT_ROOT)
    : quotedPath(script);
  return {
    hooks: asHooksKey(wiringsFor([hook], (duty) => copyCommand(path, duty), { oldClient: compat })),
  };
}

export async function copy(call: Call): Promise<number> {
  const { args, flags, project, print } = call;
  const [hook, base] = [hookNamed(args[0]!), resolve(args[1]!)];
  const script = {
    name: `${hook.name}.cjs`,
    content: readFileSync(packagePath("dist/standalone", `${hook.name}.cjs`)),
  };
  const wanted = flags.source ? [script, ...sourceFiles(hook)] : [script];
  const plan = await planFiles(call, { base, wanted, recorded: {} });
  if (plan.kept.length > 0) throw new Error(keptNotes(plan.kept, project).join("\n"));
  const path = join(base, script.name);
  const settings = renderJson(settingsFor(call, hook, path)).trimEnd();
  if (!commit(call, plan.writes)) return 0;
  if (!flags.json) {
    print(`Wrote ${displayPath(project, path)} (${kilobytes(script.content.length)}). It needs only Node.`);
    if (flags.source)
      print(
        `To rebuild it, run in ${displayPath(project, join(base, `${hook.name}-source`))}: npm install && npm run build`,
      );
    print("Add this to .claude/settings.json:\n");
  }
  print(settings);
  return 0;
}
