import { statSync } from "node:fs";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { readLayers, type Scope } from "../../hooks/lib/runtime/options.ts";
import { columns, paint } from "../../hooks/lib/system/terminal.ts";
import { kilobytes } from "./changes/commit.ts";
import { bundleNamed, presetNames } from "./installation/bundles.ts";
import { readInstalled, wiredHooks } from "./installation/installed.ts";
import { chosenScope, places } from "./installation/scopes.ts";
import { switchedOffBy } from "./installation/switches.ts";
import { hookNames, readCatalog } from "./installed-package.ts";
import { readyMadeFile } from "./installation/bundle-file.ts";

interface Listed {
  name: string;
  summary: string;
  installed: Scope[];
}

interface Listing {
  version: string;
  presets: (Listed & { hooks: string[] })[];
  hooks: (Listed & { enabled: boolean; events: string[]; bytes: number })[];
  /** Each scope that has an install, with the version of hookpack that made it. */
  installs: { scope: Scope; version: string }[];
}

function listing(call: Call): Listing {
  const { project } = call;
  const { version, hooks } = readCatalog();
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
  const builtIn = presetNames().map((name) => bundleNamed(name, { scope: "project", project }));
  const fromFiles = installs
    .flatMap(({ bundles }) => bundles)
    .filter(({ name }) => !presetNames().includes(name) && !hookNames().includes(name))
    .map((bundle) => ({ ...bundle, description: "A preset file." }));
  return {
    version,
    presets: [...builtIn, ...fromFiles].map(({ name, description = "", hooks: members }) => ({
      name,
      summary: description,
      installed: scopesWith(name),
      hooks: members,
    })),
    hooks: hooks.map(({ name, summary, events }) => ({
      name,
      summary,
      installed: installs.filter(({ wired }) => wired.includes(name)).map(({ scope }) => scope),
      enabled: !switchedOffBy(name, layers),
      events: events.map(({ event }) => event),
      bytes: statSync(readyMadeFile([name])).size,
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
    `${summary} (${[detail, ...state].join("; ")})`,
  ];
}

export function list(call: Call): void {
  const found = listing(call);
  if (call.flags.json) return call.print(JSON.stringify(found, null, 2));
  const presets = found.presets.map((preset) => row(preset, preset.hooks.join(", ") || "raw entries"));
  const hooks = found.hooks.map((hook) => row(hook, kilobytes(hook.bytes), hook.enabled));
  call.print(`${paint("bold", "Presets")}\n${columns(presets)}\n`);
  call.print(`${paint("bold", "Hooks")}\n${columns(hooks)}\n`);
  call.print("* is active here. Sizes are of the single file that `hookpack copy` writes.");
  for (const { scope, version } of found.installs.filter((each) => each.version !== found.version)) {
    call.print(
      `The ${scope} install is from hookpack ${version}, and this is ${found.version}: see hookpack update.`,
    );
  }
}
