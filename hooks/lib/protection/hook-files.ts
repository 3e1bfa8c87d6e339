/** The files that decide which hooks run, and what hookpack keeps for the person. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { agentHome } from "../clients/homes.ts";
import { ownSources } from "../project/own-sources.ts";
import { isInside, realPath, toPosix, userConfigFolder } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import { stateRoot } from "../state/state.ts";

// A manifest makes a mod of any folder among the Skills, and a mod can hide every entry from the client.
const CONFIG_ENTRY =
  /^(?:(?:settings|hookpack)(?:\.local)?\.json$|(?:hooks|hookpack(?:\.local)?|skills\/(?:[^/]+\/(?:hookpack|\.claude-plugin)|hookpack(?:-local|-user)?)|(?:agents|commands)\/.+\.hookpack)(?:\/|$))/;
const OTHER_HOOKS =
  /\/(?:\.(?:git\/?hooks|husky)(?:\/[\w-]+)?|\.github\/hooks\/[^/]+\.json|managed-settings\.json|\.cursor\/hooks\.json)$/;
// Codex's config.toml records which entries it trusts, and Gemini runs none in a folder that it does not trust.
const AGENT_FILES = {
  codex: ["hooks.json", "config.toml"],
  gemini: ["settings.json", "trustedFolders.json"],
};
const MODS = ["skills/hookpack", "skills/hookpack-local", "skills/hookpack-user"];

function agentFiles(project: string): string[] {
  return (["codex", "gemini"] as const).flatMap((agent) =>
    [join(project, `.${agent}`), agentHome(agent) ?? []]
      .flat()
      .flatMap((folder) => AGENT_FILES[agent].map((name) => join(folder, name))),
  );
}

const configFolders = (project: string): string[] =>
  [join(project, ".claude"), userConfigFolder() ?? []].flat();

/** The files that own hooks are built from, wherever they lie. The next `update` runs whatever they hold. */
function ownSourceFiles(project: string): string[] {
  return configFolders(project)
    .flatMap((folder) => ["hookpack", "hookpack.local"].flatMap((name) => ownSources(join(folder, name))))
    .flatMap(({ inputs }) => Object.keys(inputs));
}

/** Tells what a path is to the hooks. The locks are read once, since a command may change thousands of files. */
export function hookFileRoles(project: string): (path: string) => "setup" | "records" | undefined {
  const nameOf = (path: string): string => toPosix(path).toLowerCase();
  const userFolder = `${nameOf(userConfigFolder() ?? "/.claude")}/`;
  const ofAgents = agentFiles(project).map(nameOf);
  let sources: string[] | undefined;
  return (path) => {
    const name = nameOf(path);
    const entry = name.startsWith(userFolder)
      ? name.slice(userFolder.length)
      : name.split("/.claude/").at(-1)!;
    if (CONFIG_ENTRY.test(entry) || OTHER_HOOKS.test(name) || ofAgents.includes(name)) return "setup";
    if (
      /\.([cm]?[jt]sx?|json)$/.test(name) &&
      (sources ??= ownSourceFiles(project)).some((file) => isInside(file, realPath(path)))
    )
      return "setup";
    return isInside(stateRoot(), originalPath(path)) ? "records" : undefined;
  };
}

/** A hook file that goes when this folder is removed or replaced. */
export function hookFileBelow(project: string, folder: string): string | undefined {
  return configFolders(project)
    .flatMap((place) =>
      ["settings.json", "settings.local.json", "hookpack", "hookpack.local", ...MODS].map((name) =>
        join(place, name),
      ),
    )
    .concat(agentFiles(project), stateRoot())
    .find((path) => isInside(folder, path) && existsSync(path));
}
