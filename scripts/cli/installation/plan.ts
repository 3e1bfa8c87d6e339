/** Every change that takes a scope from what it holds to the bundles that it should hold. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { lockFile } from "../../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import type { CatalogHook } from "../../catalog.ts";
import { type Change, changeBetween, changeTo } from "../changes.ts";
import type { Wiring } from "../client/entries.ts";
import { findWirings, identityOf, rewire } from "../client/settings.ts";
import { readCatalog } from "../installed-package.ts";
import { changesOf, type Draft } from "../json/splice.ts";
import { forgottenHooks } from "../own/known-hooks.ts";
import { agentLauncher } from "./agent-entries.ts";
import { planAgents } from "./agents.ts";
import { contentsOf, type FreshBundle, hooksIn, skillFoldersOf } from "./bundles.ts";
import { runnerCommand } from "./entry-command.ts";
import { AGENT_LAUNCHER, BUNDLE, OPTIONS_SCHEMA } from "./file-names.ts";
import { type FilePlan, planFiles } from "./file-plan.ts";
import { ignoreOverride, isTracked, planExclusions } from "./git.ts";
import { askHooks } from "./hook-setup.ts";
import { bothLocks, type Bundle, type Lock, ownIn, renderLock } from "./lock.ts";
import { modFiles, modFolder } from "./mod-files.ts";
import { repointOldScripts } from "./old-scripts.ts";
import { planOptions } from "./options-file.ts";
import { wiringsFor, withPowerShell } from "./runner-entries.ts";
import { draftIn, isRunnerOf, locateScripts, type Place, wiredHooks } from "./scopes.ts";
import { schemaFile, scriptFiles, shippedShell, skillFiles } from "./shipped-files.ts";

export interface Target extends Pick<Lock, "compat" | "noMod"> {
  place: Place;
  before: Lock;
  /** Skills that have no folder to be read from stay as they are. */
  bundles: FreshBundle[];
  agents: Agent[];
  restore?: boolean;
}

export interface Plan extends Pick<FilePlan, "isOutdated"> {
  changes: Change[];
  /** What the person would not expect, a line each. */
  notes: string[];
  lock: Lock;
  settings: Draft;
  options: Draft;
}

/** The raw entries of the bundles, but for those that the user had already. */
function entriesToOwn({ before, bundles }: Target, settings: Draft): Wiring[] {
  const theirs = new Set(findWirings(settings.value).map(identityOf));
  for (const wiring of before.added.entries) theirs.delete(identityOf(wiring));
  return contentsOf(bundles).entries.filter((wiring) => !theirs.has(identityOf(wiring)));
}

function planSettings(target: Target, settings: Draft, hooks: CatalogHook[], entries: Wiring[]): Draft {
  const { place, before, compat } = target;
  const scripts = { locate: locateScripts(place), remedy: "Run: hookpack update" };
  const runners = wiringsFor(hooks, (task) => runnerCommand(scripts, task), compat);
  const owned = new Set(before.added.entries.map(identityOf));
  const isOurs = (wiring: Wiring): boolean => isRunnerOf(place, wiring) || owned.has(identityOf(wiring));
  return rewire(settings, [...(compat ? runners.map(withPowerShell) : runners), ...entries], isOurs);
}

async function planShipped(call: Call, target: Target): Promise<FilePlan> {
  const { place, before, bundles, agents, noMod, restore } = target;
  const { hooks: names, skills } = contentsOf(bundles);
  const [hooks, skillFolders, folder] = [hooksIn(bundles), skillFoldersOf(bundles), basename(place.scripts)];
  const wanted = await scriptFiles(folder, hooks, agents.length > 0 ? "agents" : "install");
  if (agents.length > 0)
    wanted.push(shippedShell(`${folder}/${AGENT_LAUNCHER}`, agentLauncher(place, hooks)));
  if (names.length > 0) {
    wanted.push(schemaFile(folder, hooks));
    if (place.scope === "project") wanted.push(...ignoreOverride(place.project, place.scripts, before.files));
    if (!noMod) wanted.push(...modFiles(place, hooks));
  }
  wanted.push(...skillFiles(folder, skillFolders, names));
  const stays = ([name]: [string, string]): boolean =>
    skills.some((skill) => !(skill in skillFolders) && name.startsWith(`skills/${skill}/`));
  const files = Object.entries(before.files);
  const recorded = Object.fromEntries(files.filter((file) => !stays(file)));
  const plan = await planFiles(call, { base: place.base, wanted, recorded, restore });
  return { ...plan, hashes: { ...plan.hashes, ...Object.fromEntries(files.filter(stays)) } };
}

async function planHookSetup({ place, before, bundles }: Target, options: Draft): Promise<Change[]> {
  const hooks = hooksIn(bundles);
  const leaving = hooksIn(before.bundles).filter((old) => !hooks.some(({ name }) => name === old.name));
  const wishes = [
    ...(await askHooks("uninstall", leaving, place)),
    ...(await askHooks("install", hooks, place, options.value)),
  ];
  const changes = wishes.flatMap(({ path, content }) => changeTo(path, content));
  return changes.filter(({ path }) => place.scope !== "local" || !isTracked(place.project, path));
}

/** Hides the files of local scope from git, and shows those that are no longer hookpack's. */
function planPersonalFiles(
  { place, before, bundles }: Target,
  settings: Draft,
  options: Draft,
  setup: Change[],
): Change[] {
  const { scope, project, base, scripts, settingsFile, optionsFile } = place;
  if (scope !== "local") return [];
  const personal = (installed: Bundle[]): string[] => [
    ...(installed.length > 0 ? [scripts, settingsFile, optionsFile, join(base, modFolder(scope))] : []),
    ...contentsOf(installed).skills.map((skill) => join(base, "skills", skill)),
  ];
  const hide = [
    ...personal(bundles),
    // The client adds personal permissions to a file that hookpack made.
    ...(settings.text !== undefined && before.blanks.settings[""] === null ? [settingsFile] : []),
    ...(options.text === undefined ? [] : [optionsFile]),
    ...setup.filter((change) => !change.before).map(({ path }) => path),
  ];
  const gone = setup.filter((change) => !change.after).map(({ path }) => path);
  return planExclusions(project, hide, [...personal(before.bundles), ...gone]);
}

/** A lock that covers the old state and the new is written first, so that a rerun can finish after a kill. */
function withLockChanges({ place, before }: Target, lock: Lock, changes: Change[]): Change[] {
  const path = lockFile(place.scripts);
  const present = readBytes(path);
  const render = (value: Lock): string => renderLock(value, place.scripts);
  const { bundles } = lock.bundles.length > 0 ? lock : before;
  const interim = changes.length > 0 ? render({ ...lock, ...bothLocks(before, lock), bundles }) : present;
  const final = lock.bundles.length > 0 ? render(lock) : undefined;
  return [...changeBetween(path, present, interim), ...changes, ...changeBetween(path, interim, final)];
}

export async function planInstall(call: Call, target: Target): Promise<Plan> {
  const { place, before, bundles, compat, noMod } = target;
  const [contents, hooks] = [contentsOf(bundles), hooksIn(bundles)];
  const present = draftIn(place, place.settingsFile, before.blanks.settings);
  const entries = entriesToOwn(target, present);
  const settings = planSettings(target, present, hooks, entries);
  // No entry may name a hook that the bundle lacks, even if the command is killed. So the hooks that leave
  // go from the settings before the bundle is replaced, and those that arrive enter them afterwards.
  const wired = wiredHooks(place, present);
  const staying = hooks.filter(({ name }) => wired.includes(name));
  let meanwhile = present;
  if (staying.length < wired.length && existsSync(join(place.scripts, BUNDLE)))
    meanwhile = staying.length < hooks.length ? planSettings(target, present, staying, entries) : settings;

  const schema = contents.hooks.length > 0 ? `./${basename(place.scripts)}/${OPTIONS_SCHEMA}` : undefined;
  const oldOptions = draftIn(place, place.optionsFile, before.blanks.options);
  const { draft: options, ...added } = planOptions(oldOptions, before.added, contents.options, schema);
  const files = await planShipped(call, target);
  const agents = await planAgents(call, target, files);
  const served = target.agents.length > 0 ? agents : undefined;
  const setup = await planHookSetup(target, options);
  const folders = [...new Set([...before.blanks.folders, ...(agents?.emptyFolders ?? [])])];
  const lock: Lock = {
    format: before.format,
    version: readCatalog().version,
    compat: compat || undefined,
    noMod: noMod || undefined,
    agents: served && target.agents,
    agentFiles: served?.skills.hashes,
    bundles,
    files: files.hashes,
    added: { entries, ...added },
    blanks: { settings: settings.blanks, options: options.blanks, agents: served?.blanks, folders },
  };
  const changes = [
    ...planPersonalFiles(target, settings, options, setup),
    ...changesOf(meanwhile),
    ...files.writes,
    ...changesOf(options),
    ...changeBetween(settings.file, meanwhile.text, settings.text),
    ...(agents?.changes ?? []),
    ...setup,
  ];
  changes.push(...repointOldScripts(place, before, contents.hooks, changes), ...files.removals);
  const forgotten = forgottenHooks(wired, ownIn([...before.bundles, ...bundles]), "install");
  const notes = [...files.kept, ...(agents?.skills.kept ?? []), ...forgotten];
  const isOutdated = files.isOutdated || Boolean(agents?.skills.isOutdated);
  return { changes: withLockChanges(target, lock, changes), lock, settings, options, notes, isOutdated };
}
