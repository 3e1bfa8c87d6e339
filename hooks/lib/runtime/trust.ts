/**
 * What is the person's and what is the project's. The client runs a project's own hooks only once the
 * person trusts the project, but a hook that the person installed runs in any clone.
 */
import { dirname, join } from "node:path";
import { readSmallText, statOf } from "../system/files.ts";
import { gitFolder } from "../project/repository.ts";
import { git } from "../system/git.ts";
import { homeFolder, isInside, realPath, userConfigFolder } from "../system/paths.ts";
import { mainCheckout } from "../project/project.ts";
import { settingsFiles } from "../project/settings-files.ts";
import { projectState, readState, stateRoot, writeState } from "../state/state.ts";

function readJson<Value>(file: string): Value | undefined {
  return readSmallText(file) ? readState<Value>(file) : undefined;
}

/** Whether this project's settings enable the plugin, and the person's general settings do not. */
function isProjectPlugin(plugin: string, project: string): boolean {
  const name = readJson<{ name?: string }>(join(plugin, ".claude-plugin/plugin.json"))?.name;
  const enabling = settingsFiles(project).filter(({ file }) =>
    Object.entries(readJson<{ enabledPlugins?: object }>(file)?.enabledPlugins ?? {}).some(
      ([id, isOn]) => isOn === true && id.split("@")[0] === name,
    ),
  );
  return enabling.length > 0 && enabling.every(({ scope }) => scope === "project" || scope === "local");
}

/**
 * Whether the script is the person's for all projects, and not an install in this one. A script outside
 * the project, the home folder and any plugin is the person's when a client started it.
 */
export function isInstalledByPerson(
  [script = ""]: string[],
  project: string,
  startedByClient = false,
): boolean {
  // Node gives a script's path with its links resolved.
  const holdsScript = (folder?: string): boolean =>
    !!folder && (isInside(folder, script) || isInside(realPath(folder), script));
  const checkout = mainCheckout(project);
  const user = userConfigFolder();
  // A session can start in the home folder, and a project can lie in the client's folder.
  if (holdsScript(checkout) || holdsScript(project))
    return !!user && isInside(checkout, user) && holdsScript(user);
  const plugin = process.env.CLAUDE_PLUGIN_ROOT;
  if (plugin && holdsScript(plugin)) return !isProjectPlugin(plugin, project);
  return startedByClient || holdsScript(user) || holdsScript(homeFolder());
}

/** Whether git tracks the local options file, or cannot tell. Outside a repository it is the person's. */
export function isCommitted(localFile: string, project: string): boolean {
  const repository = gitFolder(project);
  if (!repository) return false;
  // Starting git on every event would show, so its answer is kept while the file and the index stay the same.
  const stamp = [localFile, join(repository, "index")].map((file) => statOf(file)?.ctimeMs).join();
  const record = (): string => join(projectState(project), "personal-options.json");
  const listed = (): string | undefined =>
    git(dirname(localFile), ["ls-files", "--", ":(icase)hookpack.local.json"]);
  try {
    // Until a session has made the state folder, this is the installer, which leaves nothing there.
    if (!statOf(stateRoot())) return listed() !== "";
    if (readState(record()) === stamp) return false;
    if (listed() !== "") return true;
    writeState(record(), stamp);
    return false;
  } catch {
    // The state folder may be read-only.
    return listed() !== "";
  }
}
