/** What a scope holds now, also when its lock is lost. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import { textHash } from "../../../hooks/lib/system/hash.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { describeHook } from "../../build/describe.ts";
import { isEmptyFolder } from "../changes.ts";
import { findWirings } from "../client/settings.ts";
import { hookNames, hooksNamed } from "../installed-package.ts";
import { readJson } from "../json/document.ts";
import { isAgentEntry } from "./agent-entries.ts";
import { AGENT_NAMES, agentFile } from "./agents.ts";
import { AGENT_LAUNCHER, FILE_NAMES, LOADER } from "./file-names.ts";
import { type Bundle, hookBundle, type Lock, newLock, ownBundle, readLock } from "./lock.ts";
import { MOD_FILES, modFolder } from "./mod-files.ts";
import { type Place, wiredHooks } from "./scopes.ts";

/** An own hook in its usual place, described as stale so that the next build reads it again. */
function assumedOwn({ base, project }: Place, name: string): Bundle[] {
  const file = join(base, "hooks", `${name}.ts`);
  if (hookNames().includes(name) || !existsSync(file)) return [];
  const hook = { ...describeHook({ name, on: {} }), file, inputs: { [file]: "" } };
  return [{ ...ownBundle(hook), source: displayPath(project, file) }];
}

/** Without a lock, the entries say what is installed, and the built files count as unedited. */
function assumedLock(place: Place): Lock {
  const { scope, base, scripts } = place;
  const hooks = wiredHooks(place);
  const stock = hooksNamed(hooks).map(({ name }) => hookBundle(name));
  const lock = newLock([...stock, ...hooks.flatMap((name) => assumedOwn(place, name))]);
  const hasEntries = (agent: Agent): boolean =>
    findWirings(readJson(agentFile(agent, place)).value).some(isAgentEntry);
  lock.agents = AGENT_NAMES.filter((agent) => scope !== "local" && ignoringErrors(() => hasEntries(agent)));
  lock.blanks.folders = [".", "skills"].filter((name) => isEmptyFolder(join(base, name)));
  if (hooks.length === 0) return lock;

  const built = [...FILE_NAMES, AGENT_LAUNCHER].map((name) => `${basename(scripts)}/${name}`);
  for (const name of [...built, ...MOD_FILES.map((file) => `${modFolder(scope)}/${file}`)]) {
    const content = readBytes(join(base, name));
    if (content) lock.files[name] = textHash(content);
  }
  // 0.1.0 had neither a loader nor a mod. A loader without the mod means --no-mod.
  if (existsSync(join(scripts, LOADER)) && !existsSync(join(base, modFolder(scope)))) lock.noMod = true;
  lock.added.schema = true;
  lock.blanks.options = { "": null };
  return lock;
}

export function installedLock(place: Place): Lock {
  return readLock(place.scripts) ?? assumedLock(place);
}
