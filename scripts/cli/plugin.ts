/** Writes a preset as a plugin, in a folder that is also a marketplace with that one plugin. */
import { basename, join, resolve } from "node:path";
import { SERVED_EVENTS } from "../../hooks/lib/clients/mod/contract.ts";
import { lockFile } from "../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { shellQuote } from "../../hooks/lib/system/command-line.ts";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { sha256 } from "../../hooks/lib/system/hash.ts";
import { changeTo, applyOrPreview } from "./changes.ts";
import { asHooksKey } from "./client/entries.ts";
import { type FreshBundle, hooksIn, skillFoldersOf } from "./installation/bundles.ts";
import { type EntryTask, folderAt, PLUGIN_ROOT, runnerCommand } from "./installation/entry-command.ts";
import { planFiles } from "./installation/file-plan.ts";
import { ownBundle, ownIn, readLock, renderLock } from "./installation/lock.ts";
import { PLUGIN_MODULE, pluginMod } from "./installation/mod-files.ts";
import { bundleNamed } from "./installation/presets.ts";
import { wiringsFor } from "./installation/runner-entries.ts";
import { scriptFiles, type ShippedFile, shippedText, skillFiles } from "./installation/shipped-files.ts";
import { readCatalog } from "./installed-package.ts";
import { renderJson } from "./json/layout.ts";
import { installedOwnHooks } from "./own/known-hooks.ts";

const SCRIPTS = "hookpack";

const jsonFile = (name: string, value: object): ShippedFile => shippedText(name, renderJson(value));

function pluginName({ flags }: Call, { name }: FreshBundle): string {
  const stem = basename(name)
    .replace(/(-preset)?(\.json|\.ts)?$/, "")
    .toLowerCase();
  const chosen = String(flags.name ?? ["hookpack", ...(stem.match(/[a-z\d]+/g) ?? [])].join("-"));
  if (/^[a-z\d]+(-[a-z\d]+)*$/.test(chosen)) return chosen;
  throw new UsageError("--name takes lower-case letters and digits, with hyphens between them.");
}

async function workingFiles({ flags }: Call, name: string, bundle: FreshBundle): Promise<ShippedFile[]> {
  const hooks = hooksIn([bundle]);
  const folder = folderAt(SCRIPTS, PLUGIN_ROOT);
  const mod = flags["no-mod"] || hooks.length === 0 ? undefined : pluginMod(name, folder, hooks);
  const command = (task: EntryTask): string => {
    const locate = mod && SERVED_EVENTS.includes(task.event) ? mod.locate : folder;
    return runnerCommand({ locate, remedy: "Install the plugin again." }, task);
  };
  const wirings = [...wiringsFor(hooks, command, flags.compat === true), ...bundle.entries];
  return [
    ...(await scriptFiles(SCRIPTS, hooks)),
    ...skillFiles(SCRIPTS, skillFoldersOf([bundle]), bundle.hooks),
    jsonFile("hookpack.json", bundle.options),
    ...(mod ? [mod.file] : []),
    jsonFile("hooks/hooks.json", { hooks: asHooksKey(wirings), modules: mod && [`./${PLUGIN_MODULE}`] }),
  ];
}

function manifests(name: string, owner: string, bundle: FreshBundle, files: ShippedFile[]): ShippedFile[] {
  const description = bundle.description ?? `hookpack's ${bundle.hooks.join(", ")}`;
  // Clients fetch a plugin again only when its version changes.
  const digest = sha256(Buffer.concat(files.map(({ content }) => content))).slice(0, 8);
  const version = `${readCatalog().version}+${digest}`;
  const [author, plugins] = [{ name: owner }, [{ name, source: "./", description }]];
  return [
    jsonFile(".claude-plugin/plugin.json", { name, version, description, author }),
    jsonFile(".claude-plugin/marketplace.json", { name, owner: author, metadata: { description }, plugins }),
  ];
}

export async function plugin(call: Call): Promise<void> {
  const { args, flags, project, print } = call;
  const installed = installedOwnHooks(project).findLast((hook) => hook.name === args[0]);
  const bundle = await bundleNamed(installed?.file ?? args[0]!, { ...call, scope: "project", travels: true });
  const [name, base] = [pluginName(call, bundle), resolve(args[1]!)];
  const files = await workingFiles(call, name, bundle);
  const wanted = [...files, ...manifests(name, String(flags.owner ?? "hookpack"), bundle, files)];
  const scripts = join(base, SCRIPTS);
  const plan = await planFiles(call, { base, wanted, recorded: readLock(scripts)?.files });
  if (plan.isOutdated) throw new Error(plan.kept.join("\n"));
  // A plugin travels without the sources, so there is nothing to compare them with.
  const bundles = ownIn([bundle]).map((hook) => ownBundle({ ...hook, inputs: {} }));
  const lock = changeTo(lockFile(scripts), renderLock({ bundles, files: plan.hashes }, scripts));
  for (const note of plan.kept) print(note);
  if (!applyOrPreview(call, [...plan.writes, ...plan.removals, ...lock])) return;
  print(`Wrote the plugin ${name}.

Try it:
  claude --plugin-dir ${shellQuote(base)}
Roll it out, from this folder or from a repository that holds it:
  claude plugin marketplace add ${shellQuote(base)}
  claude plugin install ${name}@${name}`);
}
