/** What a scope holds now. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { describeHook } from "../../build/describe.ts";
import { isEmptyFolder } from "../changes/changes.ts";
import { findWirings } from "../client/settings.ts";
import { hookNames, hooksNamed, readCatalog } from "../installed-package.ts";
import { type JsonDocument, readJson } from "../json/document.ts";
import { isAgentEntry } from "./agent-entries.ts";
import { AGENT_NAMES, agentFile } from "./agents.ts";
import { hookBundle } from "./bundles.ts";
import { AGENT_LAUNCHER, FILE_NAMES, LOADER } from "./file-names.ts";
import { contentHash } from "./file-plan.ts";
import { type Bundle, type Lock, newLock, ownBundle, readLock } from "./lock.ts";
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

/** An own hook in its usual place, described as stale so that the next build reads it again. */
function assumedOwn({ base, project }: Place, name: string): Bundle[] {
  const file = join(base, "hooks", `${name}.ts`);
  if (hookNames().includes(name) || !existsSync(file)) return [];
  const hook = { ...describeHook({ name, on: {} }), file, inputs: { [file]: "" } };
  return [{ ...ownBundle(hook), source: displayPath(project, file) }];
}

/** Without a lock, the entries say what is installed, and the built files count as unedited. */
function assumedLock(place: Place, settings: JsonDocument): Lock {
  const hooks = wiredHooks(place, settings.value);
  const built = [
    ...[...FILE_NAMES, AGENT_LAUNCHER].map((name) => `${basename(place.scripts)}/${name}`),
    ...MOD_FILES.map((name) => `${modFolder(place.scope)}/${name}`),
  ];
  const files = (hooks.length > 0 ? built : []).flatMap((name): [string, string][] => {
    const content = readBytes(join(place.base, name));
    return content ? [[name, contentHash(content)]] : [];
  });
  const lock = newLock(readCatalog().version, [
    ...hooksNamed(hooks).map(({ name }) => hookBundle(name)),
    ...hooks.flatMap((name) => assumedOwn(place, name)),
  ]);
  lock.files = Object.fromEntries(files);
  // 0.1.0 had no loader, so beside one the mod was left out on purpose.
  const hasMod = existsSync(join(place.base, modFolder(place.scope)));
  if (hooks.length > 0 && !hasMod && existsSync(join(place.scripts, LOADER))) lock.noMod = true;
  lock.agents = AGENT_NAMES.filter(
    (agent) =>
      place.scope !== "local" &&
      ignoringErrors(() => findWirings(readJson(agentFile(agent, place)).value).some(isAgentEntry)),
  );
  lock.added.schema = hooks.length > 0;
  lock.blanks.options = hooks.length > 0 ? { "": null } : {};
  lock.blanks.folders = [".", "skills"].filter((name) => isEmptyFolder(join(place.base, name)));
  return lock;
}

export function readInstalled(place: Place): Installed {
  const settings = readJson(place.settingsFile);
  return { settings, lock: readLock(place.scripts) ?? assumedLock(place, settings) };
}
