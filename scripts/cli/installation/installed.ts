/** What a scope holds now. */
import { basename, join } from "node:path";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { isEmptyFolder } from "../changes/changes.ts";
import { findWirings } from "../client/settings.ts";
import { hooksNamed, readCatalog } from "../installed-package.ts";
import { type JsonDocument, readJson } from "../json/document.ts";
import { hookBundle } from "./bundles.ts";
import { FILE_NAMES } from "./file-names.ts";
import { contentHash } from "./file-plan.ts";
import { type Lock, newLock, readLock } from "./lock.ts";
import { runnerCall } from "./entry-command.ts";
import { MOD_FILES, modFolder } from "./mod-files.ts";
import { isRunnerOf, type Place } from "./scopes.ts";

export interface Installed {
  settings: JsonDocument;
  lock: Lock;
}

export function wiredHooks(place: Pick<Place, "scripts">, settings: Record<string, unknown>): string[] {
  const ours = findWirings(settings).filter((wiring) => isRunnerOf(place, wiring));
  return [...new Set(ours.flatMap(({ entry }) => runnerCall(entry)!.hooks))];
}

/** Without a lock, the entries say what is installed, and the built files count as unedited. */
function assumedLock(place: Place, settings: JsonDocument): Lock {
  const hooks = hooksNamed(wiredHooks(place, settings.value));
  const built = [
    ...FILE_NAMES.map((name) => `${basename(place.scripts)}/${name}`),
    ...MOD_FILES.map((name) => `${modFolder(place.scope)}/${name}`),
  ];
  const files = (hooks.length > 0 ? built : []).flatMap((name): [string, string][] => {
    const content = readBytes(join(place.base, name));
    return content ? [[name, contentHash(content)]] : [];
  });
  const lock = newLock(
    readCatalog().version,
    hooks.map(({ name }) => hookBundle(name)),
  );
  lock.files = Object.fromEntries(files);
  lock.added.schema = hooks.length > 0;
  lock.blanks.options = hooks.length > 0 ? { "": null } : {};
  lock.blanks.folders = [".", "skills"].filter((name) => isEmptyFolder(join(place.base, name)));
  return lock;
}

export function readInstalled(place: Place): Installed {
  const settings = readJson(place.settingsFile);
  return { settings, lock: readLock(place.scripts) ?? assumedLock(place, settings) };
}
