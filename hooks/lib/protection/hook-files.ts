/** The files that decide which hooks run, and what hookpack keeps for the person. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ownSources } from "../project/own-sources.ts";
import { isInside, realPath, toPosix, userConfigFolder } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import { stateRoot } from "../state/state-root.ts";

// A manifest makes a mod of any folder among the Skills, and a mod can hide every entry from the client.
const CONFIG_ENTRY =
  /^(?:(?:settings|hookpack)(?:\.local)?\.json$|(?:hooks|hookpack(?:\.local)?|skills\/(?:[^/]+\/(?:hookpack|\.claude-plugin)|hookpack(?:-local|-user)?)|agents\/[^/]+\.hookpack)(?:\/|$))/;
const OTHER_HOOKS = /\/(?:\.git\/hooks(?:\/[\w-]+)?|\.github\/hooks\/[^/]+\.json|managed-settings\.json)$/;

const configFolders = (project: string): string[] =>
  [join(project, ".claude"), userConfigFolder() ?? []].flat();

/** The files that own hooks are built from, wherever they lie. The next `update` runs whatever they hold. */
function ownSourceFiles(project: string): string[] {
  return configFolders(project)
    .flatMap((folder) => ["hookpack", "hookpack.local"].flatMap((name) => ownSources(join(folder, name))))
    .flatMap(({ inputs }) => Object.keys(inputs));
}

export function hookFileRole(project: string, path: string): "setup" | "records" | undefined {
  const name = toPosix(path).toLowerCase();
  const userFolder = `${toPosix(userConfigFolder() ?? "/.claude").toLowerCase()}/`;
  const entry = name.startsWith(userFolder) ? name.slice(userFolder.length) : name.split("/.claude/").at(-1)!;
  if (CONFIG_ENTRY.test(entry) || OTHER_HOOKS.test(name)) return "setup";
  if (
    /\.([cm]?[jt]sx?|json)$/.test(name) &&
    ownSourceFiles(project).some((file) => isInside(file, realPath(path)))
  )
    return "setup";
  return isInside(stateRoot(), originalPath(path)) ? "records" : undefined;
}

/** A hook file that goes when this folder is removed or replaced. */
export function hookFileBelow(project: string, folder: string): string | undefined {
  return configFolders(project)
    .flatMap((place) =>
      ["settings.json", "settings.local.json", "hookpack", "hookpack.local"].map((name) => join(place, name)),
    )
    .concat(stateRoot())
    .find((path) => isInside(folder, path) && existsSync(path));
}
