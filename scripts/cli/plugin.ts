/** Writes a preset as a plugin, in a folder that is also a marketplace with that one plugin. */
import { basename, join, resolve } from "node:path";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { sha256 } from "../../hooks/lib/system/hash.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { changeTo } from "./changes/changes.ts";
import { commit } from "./changes/commit.ts";
import { asHooksKey } from "./client/entries.ts";
import { bundleNamed, type FreshBundle } from "./installation/bundles.ts";
import { keptNotes, planFiles } from "./installation/file-plan.ts";
import { lockFile, newLock, readLock } from "./installation/lock.ts";
import { folderAt, PLUGIN_ROOT } from "./installation/entry-command.ts";
import { registered, runnerWirings } from "./installation/runner-entries.ts";
import { scriptFiles, type ShippedFile, shippedText, skillFiles } from "./installation/shipped-files.ts";
import { hooksNamed, readCatalog } from "./installed-package.ts";
import { renderJson } from "./json/layout.ts";

const SCRIPTS = "hookpack";

function pluginName({ flags }: Call, { name }: FreshBundle): string {
  const stem = basename(name, ".json")
    .replace(/-preset$/, "")
    .toLowerCase();
  const chosen = String(flags.name ?? ["hookpack", ...(stem.match(/[a-z\d]+/g) ?? [])].join("-"));
  if (/^[a-z\d]+(-[a-z\d]+)*$/.test(chosen)) return chosen;
  throw new UsageError("--name takes lower-case letters and digits, with hyphens between them.");
}

async function workingFiles(bundle: FreshBundle, compat: boolean): Promise<ShippedFile[]> {
  const hooks = hooksNamed(bundle.hooks);
  const scripts = { locate: folderAt(SCRIPTS, PLUGIN_ROOT), remedy: "Install the plugin again." };
  const wirings = [...runnerWirings(scripts, hooks, registered(compat)), ...bundle.entries];
  return [
    ...(await scriptFiles(SCRIPTS, hooks)),
    ...skillFiles(SCRIPTS, bundle.skillFolders, bundle.hooks),
    shippedText("hookpack.json", renderJson(bundle.options)),
    shippedText("hooks/hooks.json", renderJson({ hooks: asHooksKey(wirings) })),
  ];
}

function manifests(name: string, owner: string, bundle: FreshBundle, files: ShippedFile[]): ShippedFile[] {
  const description = bundle.description ?? `hookpack's ${bundle.hooks.join(", ")}`;
  // Clients fetch a plugin again only when its version changes.
  const digest = sha256(Buffer.concat(files.map(({ content }) => content))).slice(0, 8);
  const manifest = {
    name,
    version: `${readCatalog().version}+${digest}`,
    description,
    author: { name: owner },
  };
  const marketplace = {
    name,
    owner: { name: owner },
    metadata: { description },
    plugins: [{ name, source: "./", description }],
  };
  return [
    shippedText(".claude-plugin/plugin.json", renderJson(manifest)),
    shippedText(".claude-plugin/marketplace.json", renderJson(marketplace)),
  ];
}

export async function plugin(call: Call): Promise<number> {
  const { args, flags, project, print } = call;
  const bundle = bundleNamed(args[0]!, { scope: "project", project });
  const [name, base] = [pluginName(call, bundle), resolve(args[1]!)];
  const files = await workingFiles(bundle, flags.compat === true);
  const wanted = [...files, ...manifests(name, String(flags.owner ?? "hookpack"), bundle, files)];
  const scripts = join(base, SCRIPTS);
  const plan = await planFiles(call, { base, wanted, recorded: readLock(scripts)?.files ?? {} });
  if (plan.kept.some(({ state }) => state === "outdated"))
    throw new Error(keptNotes(plan.kept, project).join("\n"));
  const lock = renderJson({ ...newLock(readCatalog().version), files: plan.hashes });
  if (!commit(call, [...plan.writes, ...plan.removals, ...changeTo(lockFile(scripts), lock)])) return 0;
  const folder = shellQuote(base);
  print(`Wrote the plugin ${name}.\n\nTry it:\n  claude --plugin-dir ${folder}`);
  print(
    `Roll it out, from this folder or from a repository that holds it:\n  claude plugin marketplace add ${folder}`,
  );
  print(`  claude plugin install ${name}@${name}`);
  return 0;
}
