/** Compares installed scripts with what the package builds. They are minified, so nobody can review them by eye. */
import { basename, dirname, join, resolve } from "node:path";
import { changedInputs, ownSources } from "../../../hooks/lib/project/own-sources.ts";
import { isEventName } from "../../../hooks/lib/runtime/start.ts";
import { ignoringErrors, messageOf } from "../../../hooks/lib/system/errors.ts";
import { readBytes, readText, statOf } from "../../../hooks/lib/system/files.ts";
import { textHash } from "../../../hooks/lib/system/hash.ts";
import { displayPath } from "../../../hooks/lib/system/paths.ts";
import { oneLine } from "../../../hooks/lib/system/text.ts";
import { isSettings } from "../client/sources.ts";
import { bundleOf } from "../installation/bundle-file.ts";
import { runnerCall } from "../installation/entry-command.ts";
import { BUNDLE } from "../installation/file-names.ts";
import { newLock, ownIn, readLock } from "../installation/lock.ts";
import { scriptFiles, type ShippedFile } from "../installation/shipped-files.ts";
import { hookNames, hooksNamed, readCatalog } from "../installed-package.ts";
import { FileFault, orFault } from "../json/document.ts";
import { lostSources } from "../own/known-hooks.ts";
import type { Diagnosis } from "./finding.ts";
import type { InspectedEntry } from "./started.ts";

/** An entry that starts a script which hookpack built. */
export interface PackEntry extends InspectedEntry {
  script: string;
  hooks: string[];
  /** A team's own hooks are not fired: they may have come with a clone, and nobody knows what they do. */
  stock: string[];
}

export function asPackEntry(command: InspectedEntry): PackEntry | [] {
  const [only, ...others] = command.started;
  const [program, word, ...rest] = only?.words ?? [];
  if (!only || program !== "node" || !word || others.length > 0) return [];
  const script = resolve(only.cwd, word);
  if (!statOf(script)?.isFile()) return [];
  // Wired by hand, a bundle is given a hook's name, and a copy is named for its hook.
  const named = rest.slice(isEventName(rest[0]) ? 1 : 0);
  const byHand = basename(script) === BUNDLE ? named : [basename(word, ".cjs"), ...named];
  const isByHand = (): boolean =>
    byHand.length === 1 && readText(script)!.startsWith("// Built from hookpack");
  const hooks = runnerCall(command.entry)?.hooks ?? (isByHand() && byHand);
  if (!hooks) return [];
  const own = ownSources(dirname(script)).map(({ name }) => name);
  const stock = hooks.filter((name) => hookNames().includes(name) && !own.includes(name));
  return { ...command, script, hooks, stock };
}

/** Nothing when the files are the package's. `entries` all start the same script. */
export async function compareBuilt(entries: PackEntry[], project: string): Promise<Diagnosis | undefined> {
  const { script, source, entry } = entries[0]!;
  const [folder, name] = [dirname(script), basename(script)];
  const isCopy = name !== BUNDLE && !runnerCall(entry);
  const { version } = readCatalog();
  const consequence = "What it does cannot be told from the package's source.";
  const fix =
    source.kind === "plugin" ? "Make the plugin again with hookpack plugin." : "Run: hookpack update";
  // Undefined for a lock in a newer format, as a plugin's may be.
  const lock = ignoringErrors(() => orFault(() => (!isCopy && readLock(folder)) || newLock([])));
  if (lock instanceof FileFault) {
    const problem = `${displayPath(project, lock.file)} is damaged at line ${lock.line}: ${lock.fault}`;
    const consequence = "These hooks can be neither updated nor removed.";
    return { problem, consequence, fix: `Restore it, or else delete it. ${fix}` };
  }
  const bundles = lock?.bundles ?? [];
  const lost = lostSources(bundles, project, isSettings(source) ? { scope: source.kind } : source.document);
  if (lost) return { ...lost, consequence: "The old build runs." };
  if (!isCopy && (name !== BUNDLE || lock?.version !== version)) {
    const problem = `${displayPath(project, folder)} was built by another version of hookpack.`;
    return { problem, consequence, fix, severity: "note" };
  }
  const [stale] = ownIn(bundles).flatMap(changedInputs);
  if (stale) {
    const problem = `${displayPath(project, stale)} has changed since its hook was built.`;
    return { problem, consequence: "The old build runs.", fix };
  }
  const named = [...entries, ...bundles].flatMap((each) => each.hooks);
  const hooks = hooksNamed(named, ownIn(bundles));
  // A copy has no lock that could name the source of an own hook.
  if (isCopy && hooks.length === 0) return undefined;
  let expected: ShippedFile[];
  try {
    expected = isCopy
      ? [{ name, content: await bundleOf(hooks, "copy") }]
      : await scriptFiles(".", hooks, lock?.agents ? "agents" : "install");
  } catch (error) {
    // A teammate needs neither the packages that a hook imports nor the sources of a plugin.
    const problem = `${displayPath(project, script)} cannot be rebuilt here: ${oneLine(messageOf(error))}`;
    const fix = "Install the project's packages, to have it compared.";
    return { problem, consequence, fix, severity: "note" };
  }
  const changed = expected.find(
    ({ name, content }) => textHash(readBytes(join(folder, name)) ?? content) !== textHash(content),
  );
  if (!changed) return undefined;
  const problem = `${displayPath(project, join(folder, changed.name))} is not what hookpack ${version} builds.`;
  // A copy has no lock to say which version made it.
  return { problem, consequence, ...(isCopy ? { fix: "Repeat hookpack copy.", severity: "note" } : { fix }) };
}
