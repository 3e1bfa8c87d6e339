import { statSync } from "node:fs";
import { styleText } from "node:util";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers, type Scope } from "../../hooks/lib/runtime/options.ts";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import { columns } from "../../hooks/lib/system/text.ts";
import { isOwn } from "../catalog.ts";
import { kilobytes } from "./changes.ts";
import { readyMadeFile } from "./installation/bundle-file.ts";
import { installedLock } from "./installation/installed.ts";
import { ownIn } from "./installation/lock.ts";
import { builtInNames, builtInPresets } from "./installation/presets.ts";
import { chosenScope, places, wiredHooks } from "./installation/scopes.ts";
import { switchedOffBy } from "./installation/switches.ts";
import { knownHooks, readCatalog } from "./installed-package.ts";
import { isSourceFile } from "./own/known-hooks.ts";

interface Listed {
  name: string;
  summary: string;
  installed: Scope[];
  enabled?: boolean;
}

function row({ name, summary, installed, enabled = true }: Listed, detail: string): [string, string] {
  const scopes = installed.join(", ");
  const state = [detail, scopes && `installed: ${scopes}`, !enabled && "switched off"].filter(Boolean);
  return [`${scopes && enabled ? "*" : " "} ${name}`, `${summary} (${state.join("; ")})`.trimStart()];
}

export async function list(call: Call): Promise<void> {
  const { project, print } = call;
  const { version } = readCatalog();
  const layers = readLayers(project);
  const found = places(project)
    .filter(({ scope }) => scope === (chosenScope(call) ?? scope))
    .map((place) => ({ scope: place.scope, wired: wiredHooks(place), ...installedLock(place) }))
    .filter(({ bundles }) => bundles.length > 0);
  const bundles = found.flatMap((each) => each.bundles);
  const fromFiles = bundles
    .filter(({ name }) => !builtInNames().includes(name) && !isSourceFile(name))
    .map((bundle) => ({ ...bundle, description: "A preset file." }));
  const presets = [...(await builtInPresets()), ...fromFiles].map(({ name, description = "", hooks }) => {
    const having = found.filter((install) => install.bundles.some((each) => each.name === name));
    return { name, summary: description, installed: having.map(({ scope }) => scope), hooks };
  });
  const hooks = knownHooks(ownIn(bundles)).map((hook) => {
    const { name, summary, events, file } = hook;
    const installed = found.filter(({ wired }) => wired.includes(name)).map(({ scope }) => scope);
    return {
      name,
      summary,
      installed,
      enabled: !switchedOffBy(name, layers, installed),
      events: [...new Set(events.map(({ event }) => event))],
      source: isOwn(hook) ? displayPath(project, file) : undefined,
      bytes: isOwn(hook) ? undefined : statSync(readyMadeFile([name], "copy")).size,
    };
  });
  const installs = found.map((each) => ({ scope: each.scope, version: each.version }));
  if (call.flags.json) return print(JSON.stringify({ version, presets, hooks, installs }, null, 2));

  const presetRows = presets.map((preset) => row(preset, preset.hooks.join(", ") || "raw entries"));
  const hookRows = hooks.map((hook) => row(hook, hook.source ?? kilobytes(hook.bytes!)));
  print(`${styleText("bold", "Presets")}\n${columns(presetRows)}\n`);
  print(`${styleText("bold", "Hooks")}\n${columns(hookRows)}\n`);
  print("* is active here. Sizes are of the single file that `hookpack copy` writes.");
  for (const { scope, version: made } of installs.filter((each) => each.version !== version))
    print(`The ${scope} install is from hookpack ${made}, and this is ${version}: see hookpack update.`);
}
