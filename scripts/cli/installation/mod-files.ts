/** The files of the mod, which answers events without starting a process. docs/how-it-works.md says more. */
import { readFileSync } from "node:fs";
import type { Install } from "../../../hooks/lib/clients/mod/contract.ts";
import type { Scope } from "../../../hooks/lib/runtime/options.ts";
import type { CatalogHook } from "../../catalog.ts";
import { packagePath } from "../installed-package.ts";
import { renderJson } from "../json/layout.ts";
import { startCommand } from "./entry-command.ts";
import { layoutIn, locateScripts, type Place } from "./scopes.ts";
import { type ShippedFile, shippedText } from "./shipped-files.ts";

/** The mod's code, where the package's build leaves it. */
export const BUILT_MOD = "dist/mod.mjs";
/** Beside the plugin's hooks.json. */
export const PLUGIN_MODULE = "mod.mjs";

/** The variable by which the mod tells the entries that it answers. Each plugin's copy of the mod gets its own. */
const STAND_DOWN = "HOOKPACK_MOD_SERVES";
// The client insists on a script's suffix. ESLint and Prettier pass over node_modules, and oxlint and Biome
// over a name that is only a suffix.
const MODULE = ".mjs";
const IGNORE = ".gitignore";
const CODE = `node_modules/${MODULE}`;
const LIST = "node_modules/hooks.json";
const MANIFEST = ".claude-plugin/plugin.json";
export const MOD_FILES = [IGNORE, CODE, LIST, MANIFEST];
const DESCRIPTION = "Runs hookpack's hooks in one resident process.";

/** Of two plugins with one name, the client loads only one. */
export function modName(scope: Scope): string {
  return scope === "project" ? "hookpack" : `hookpack-${scope}`;
}

/** From the client's folder. A plugin there loads by itself. */
export function modFolder(scope: Scope): string {
  return `skills/${modName(scope)}`;
}

/** A plugin has a `variable` of its own, in place of STAND_DOWN. */
function moduleText(locate: string, hooks: CatalogHook[], variable?: string): string {
  const hasBatches = hooks.some(({ events }) => events.some(({ event }) => event === "PostToolBatch"));
  const redirects = hooks.filter(({ stage }) => stage === "redirect").map(({ name }) => name);
  const isPlugin = variable !== undefined;
  const install: Install = { start: startCommand(locate), isPlugin, hasBatches, redirects };
  const code = readFileSync(packagePath(BUILT_MOD), "utf8").replaceAll(STAND_DOWN, variable ?? STAND_DOWN);
  return `const install = ${JSON.stringify(install)};\n${code}`;
}

/** The manifest comes last, since the client loads the mod as soon as it has one. */
export function modFiles(place: Place, hooks: CatalogHook[]): ShippedFile[] {
  const manifest = { name: modName(place.scope), description: DESCRIPTION, hooks: `./${LIST}` };
  return Object.entries({
    [IGNORE]: "!node_modules/\n!node_modules/*\n",
    [CODE]: moduleText(locateScripts(place), hooks),
    [LIST]: renderJson({ modules: [`./${MODULE}`] }),
    [MANIFEST]: renderJson(manifest, layoutIn(place)),
  }).map(([name, text]) => shippedText(`${modFolder(place.scope)}/${name}`, text));
}

/** A mod cannot hide its own plugin's entries from the client, so those that it serves test a variable first. */
export function pluginMod(
  name: string,
  folder: string,
  hooks: CatalogHook[],
): { file: ShippedFile; locate: string } {
  const variable = `HOOKPACK_MOD_${name.toUpperCase().replaceAll("-", "_")}`;
  const locate = `[ "\${${variable}:-0}" != "$CLAUDE_PID" ] || exit 0; ${folder}`;
  return { file: shippedText(`hooks/${PLUGIN_MODULE}`, moduleText(locate, hooks, variable)), locate };
}
