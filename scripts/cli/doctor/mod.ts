/** Says of each install whether the mod answers its events or the settings entries do, and why. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { HOOK_BANS, MOD_SINCE } from "../../../hooks/lib/clients/mod/contract.ts";
import { takeEntries } from "../../../hooks/lib/clients/mod/entries.ts";
import { lockFile } from "../../../hooks/lib/project/own-sources.ts";
import { servedMark } from "../../../hooks/lib/runtime/served.ts";
import { readState } from "../../../hooks/lib/state/state.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import { ancestors, displayPath, homeFolder, realPath } from "../../../hooks/lib/system/paths.ts";
import {
  decidingSource,
  isLoaded,
  joinedSetting,
  type Source,
  validSettings,
  wiredIn,
} from "../client/sources.ts";
import { isOlder } from "../client/version.ts";
import { recordedFolder, runnerCall, startCommand } from "../installation/entry-command.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { MOD_FILES, modFolder, modName } from "../installation/mod-files.ts";
import { locateScripts, type Place, places } from "../installation/scopes.ts";

export interface Way {
  /** The file that holds the install's entries. */
  file: string;
  through: "mod" | "entries";
  why: string;
}

interface ClientConfig {
  projects?: Record<string, { hasTrustDialogAccepted?: boolean }>;
}

function isTrusted(project: string): boolean {
  const folder = process.env.CLAUDE_CONFIG_DIR || homeFolder();
  const config = folder ? readState<ClientConfig>(join(folder, ".claude.json")) : undefined;
  return ancestors(realPath(project)).some((each) => config?.projects?.[each]?.hasTrustDialogAccepted);
}

function clientObstacle(settings: Source[], version: string | undefined): string | undefined {
  if (process.platform === "win32") return "The mod needs /bin/sh, which Windows lacks.";
  if (version && isOlder(version, MOD_SINCE))
    return `The mod needs Claude Code ${MOD_SINCE}. Run: claude update`;
  if (settings.some(({ kind, document }) => kind === "managed" && document.text !== undefined))
    return "Under managed settings, Claude Code lets no mod of yours answer a hook's events.";
  const ban = HOOK_BANS.find((key) => decidingSource(settings, key)?.document.value[key]);
  return ban && `${ban} is set.`;
}

function installObstacle(place: Place, source: Source, settings: Source[]): string | undefined {
  const { scope, base, project, scripts } = place;
  if (readState<{ noMod?: boolean }>(lockFile(scripts))?.noMod)
    return `The mod was left out. To add it: hookpack update --scope ${scope} --mod`;
  const files = MOD_FILES.map((name) => join(base, modFolder(scope), name));
  const missing = files.find((file) => !existsSync(file));
  if (missing) return `${displayPath(project, missing)} is missing. Run: hookpack update`;
  const id = `${modName(scope)}@skills-dir`;
  if (joinedSetting(settings, "enabledPlugins")[id] === false) return `enabledPlugins switches ${id} off.`;
  // The mod was written with the entries, so after a move it still knows them.
  const recorded = wiredIn(source).map(({ entry }) => recordedFolder(entry));
  const locate = locateScripts({ ...place, scripts: recorded.find(Boolean) ?? scripts });
  const install = { start: startCommand(locate), hasBatches: true };
  if (takeEntries(source.document.value.hooks, install).taken.length === 0)
    return "None of these entries is one that the mod runs.";
  if (scope !== "user" && !isTrusted(project))
    return "Claude Code loads the mod once you have trusted this folder.";
  return undefined;
}

function evidence(project: string, bundle: string): string {
  const time = ignoringErrors(() => readState<string>(servedMark(project, bundle)));
  return time
    ? `A session here last used it on ${new Date(time).toLocaleString()}.`
    : "It is ready, but has answered no event here yet. Under a Team or Enterprise plan, the client may leave them to the entries.";
}

export function waysIn(sources: Source[], project: string, version: string | undefined): Way[] {
  const settings = validSettings(sources);
  return sources.flatMap((source): Way[] => {
    const place = places(project).find(({ settingsFile }) => settingsFile === source.document.file);
    const isOurs = isLoaded(source) && wiredIn(source).some(({ entry }) => runnerCall(entry));
    if (!isOurs || !(place || source.kind === "plugin")) return [];
    const noModule = source.document.value.modules ? undefined : "The plugin was made without the mod.";
    const obstacle =
      clientObstacle(settings, version) ?? (place ? installObstacle(place, source, settings) : noModule);
    const file = displayPath(project, source.document.file);
    if (obstacle) return [{ file, through: "entries", why: obstacle }];
    const scripts = place?.scripts ?? join(source.pluginRoot!, "hookpack");
    return [{ file, through: "mod", why: evidence(project, join(scripts, BUNDLE)) }];
  });
}
