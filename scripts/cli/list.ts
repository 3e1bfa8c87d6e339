import { statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { styleText } from "node:util";
import { displayPath } from "../../hooks/lib/system/paths.ts";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers, type Scope } from "../../hooks/lib/runtime/options.ts";
import { columns } from "../../hooks/lib/system/terminal.ts";
import { kilobytes } from "./changes/commit.ts";
import { builtInNames, builtInPresets } from "./installation/bundles.ts";
import { readInstalled, wiredHooks } from "./installation/installed.ts";
import { chosenScope, places } from "./installation/scopes.ts";
import { allSwitchedOffBy } from "./installation/switches.ts";
import { knownHooks, readCatalog } from "./installed-package.ts";
import { readyMadeFile } from "./installation/bundle-file.ts";
import { ownIn } from "./installation/lock.ts";
import { isSourceFile } from "./own/known-hooks.ts";

interface Listed {
  name: string;
  summary: string;
  installed: Scope[];
}

interface Listing {
  version: string;
  presets: (Listed & { hooks: string[] })[];
  /** A stock hook has a size, and an own hook a source. */
  hooks: (Listed & { enabled: boolean; events: string[]; bytes?: number; source?: string })[];
  /** Each scope that has an install, with the version of hookpack that made it. */
  installs: { scope: Scope; version: string }[];
}

async function listing(call: Call): Promise<Listing> {
  const { project } = call;
  const { version } = readCatalog();
  const layers = readLayers(project);
  const installs = places(project)
    .filter(({ scope }) => scope === (chosenScope(call) ?? scope))
    .map((place) => ({ place, ...readInstalled(place) }))
    .map(({ place, settings, lock }) => ({
      scope: place.scope,
      wired: wiredHooks(place, settings.value),
      ...lock,
    }))
    .filter(({ bundles }) => bundles.length > 0);
  const scopesWith = (name: string): Scope[] =>
    installs.filter(({ bundles }) => bundles.some((each) => each.name === name)).map(({ scope }) => scope);
  const scopesOf = (hook: string): Scope[] =>
    installs.filter(({ wired }) => wired.includes(hook)).map(({ scope }) => scope);
  const builtIn = await builtInPresets();
  const hooks = knownHooks(installs.flatMap(({ bundles }) => ownIn(bundles)));
  const fromFiles = installs
    .flatMap(({ bundles }) => bundles)
    .filter(({ name }) => !builtInNames().includes(name) && !isSourceFile(name))
    .map((bundle) => ({ ...bundle, description: "A preset file." }));
  return {
    version,
    presets: [...builtIn, ...fromFiles].map(({ name, description = "", hooks: members }) => ({
      name,
      summary: description,
      installed: scopesWith(name),
      hooks: members,
    })),
    hooks: hooks.map(({ name, summary, events, file }) => ({
      name,
      summary,
      installed: scopesOf(name),
      enabled: !allSwitchedOffBy(name, layers, scopesOf(name)),
      events: [...new Set(events.map(({ event }) => event))],
      ...(isAbsolute(file)
        ? { source: displayPath(project, file) }
        : { bytes: statSync(readyMadeFile([name], "copy")).size }),
    })),
    installs: installs.map(({ scope, version: made }) => ({ scope, version: made })),
  };
}

function row({ name, summary, installed }: Listed, detail: string, enabled = true): [string, string] {
  const state = [
    ...(installed.length > 0 ? [`installed: ${installed.join(", ")}`] : []),
    ...(enabled ? [] : ["switched off"]),
  ];
  return [
    `${installed.length > 0 && enabled ? "*" : " "} ${name}`,
    `${summary} (${[detail, ...state].join("; ")})`.trimStart(),
  ];
}

export async function list(call: Call): Promise<void> {
  const found = await listing(call);
  if (call.flags.json) return call.print(JSON.stringify(found, null, 2));
  const presets = found.presets.map((preset) => row(preset, preset.hooks.join(", ") || "raw entries"));
  const hooks = found.hooks.map((hook) => row(hook, hook.source ?? kilobytes(hook.bytes!), hook.enabled));
  call.print(`${styleText("bold", "Presets")}\n${columns(presets)}\n`);
  call.print(`${styleText("bold", "Hooks")}\n${columns(hooks)}\n`);
  call.print("* is active here. Sizes are of the single file that `hookpack copy` writes.");
  for (const { scope, version } of found.installs.filter((each) => each.version !== found.version)) {
    call.print(
      `The ${scope} install is from hookpack ${version}, and this is ${found.version}: see hookpack update.`,
    );
  }
}
