/** Every change that takes a scope from what it holds to the bundles that it should hold. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type { Agent } from "../../../hooks/lib/clients/homes.ts";
import { readBytes } from "../../../hooks/lib/system/files.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { type Change, changeBetween, changeTo } from "../changes/changes.ts";
import type { Wiring } from "../client/entries.ts";
import { findWirings, identityOf, rewire } from "../client/settings.ts";
import { readCatalog } from "../installed-package.ts";
import { type JsonDocument, readJson } from "../json/document.ts";
import { type Draft, draftOf } from "../json/splice.ts";
import { agentLauncher } from "./agent-entries.ts";
import { planAgents } from "./agents.ts";
import { contentsOf, hooksIn } from "./bundles.ts";
import { AGENT_LAUNCHER, BUNDLE, OPTIONS_SCHEMA } from "./file-names.ts";
import { type FilePlan, type Hashes, planFiles } from "./file-plan.ts";
import { isTracked, planExclusions } from "./git-exclude.ts";
import { ignoreOverride } from "./git-ignore.ts";
import { askHooks } from "./hook-setup.ts";
import { type Installed, wiredHooks } from "./installed.ts";
import { type Bundle, type Lock, LOCK_FORMAT, lockFile, renderLock } from "./lock.ts";
import { repointOldScripts } from "./old-scripts.ts";
import { modFiles, modFolder } from "./mod-files.ts";
import { planOptions } from "./options-file.ts";
import { registered, runnerWirings, withPowerShell } from "./runner-entries.ts";
import { isRunnerOf, layoutIn, locateScripts, type Place } from "./scopes.ts";
import { schemaFile, scriptFiles, shippedShell, skillFiles } from "./shipped-files.ts";

export interface Target {
  bundles: Bundle[];
  /** Where to read Skills from. The bundles' other Skills stay as they are. */
  skillFolders: Record<string, string>;
  agents: Agent[];
  compat: boolean;
  noMod: boolean | undefined;
  restore: boolean;
}

export interface Plan {
  changes: Change[];
  lock: Lock;
  settings: JsonDocument;
  options: JsonDocument;
  kept: FilePlan["kept"];
}

function planSettings(
  place: Place,
  { settings, lock }: Installed,
  target: Target,
): { draft: Draft; entries: Wiring[] } {
  const { entries: raw } = contentsOf(target.bundles);
  const owned = new Set(lock.added.entries.map(identityOf));
  const theirs = new Set(
    findWirings(settings.value)
      .map(identityOf)
      .filter((each) => !owned.has(each)),
  );
  const entries = raw.filter((each) => !theirs.has(identityOf(each)));
  const scripts = { locate: locateScripts(place), remedy: "Run: hookpack update" };
  const plain = runnerWirings(scripts, hooksIn(target.bundles), registered(target.compat));
  const runners = target.compat ? plain.map(withPowerShell) : plain;
  const isOurs = (wiring: Wiring): boolean => isRunnerOf(place, wiring) || owned.has(identityOf(wiring));
  return {
    draft: rewire(draftOf(settings, lock.blanks.settings, layoutIn(place)), [...runners, ...entries], isOurs),
    entries,
  };
}

/**
 * No entry may name a hook that the bundle lacks, even if the command is killed. So the hooks that leave
 * go from the settings before the bundle is replaced, and those that arrive enter them afterwards.
 */
function interimSettings(place: Place, installed: Installed, target: Target): string | undefined {
  const wired = wiredHooks(place, installed.settings.value);
  const wanted = contentsOf(target.bundles).hooks;
  if (wired.every((hook) => wanted.includes(hook)) || !existsSync(join(place.scripts, BUNDLE)))
    return installed.settings.text;
  const staying = target.bundles.map((bundle) => ({
    ...bundle,
    hooks: bundle.hooks.filter((hook) => wired.includes(hook)),
  }));
  return planSettings(place, installed, { ...target, bundles: staying }).draft.text;
}

async function planShipped(call: Call, place: Place, lock: Lock, target: Target): Promise<FilePlan> {
  const { hooks, skills } = contentsOf(target.bundles);
  const folder = basename(place.scripts);
  const staying = skills.filter((skill) => !(skill in target.skillFolders));
  const stays = ([name]: [string, string]): boolean =>
    staying.some((skill) => name.startsWith(`skills/${skill}/`));
  const recorded = Object.entries(lock.files);
  const plan = await planFiles(call, {
    base: place.base,
    wanted: [
      ...(await scriptFiles(folder, hooksIn(target.bundles))),
      ...(target.agents.length > 0
        ? [shippedShell(`${folder}/${AGENT_LAUNCHER}`, agentLauncher(place, hooksIn(target.bundles)))]
        : []),
      ...(hooks.length > 0 ? [schemaFile(folder, hooksIn(target.bundles))] : []),
      ...(hooks.length > 0 && place.scope === "project"
        ? ignoreOverride(place.project, place.scripts, lock.files)
        : []),
      ...(hooks.length > 0 && !target.noMod ? modFiles(place, hooksIn(target.bundles)) : []),
      ...skillFiles(folder, target.skillFolders, hooks),
    ],
    recorded: Object.fromEntries(recorded.filter((file) => !stays(file))),
    restore: target.restore,
  });
  return { ...plan, hashes: { ...plan.hashes, ...Object.fromEntries(recorded.filter(stays)) } };
}

async function planHookSetup(
  place: Place,
  before: Lock,
  after: Lock,
  options: JsonDocument[],
): Promise<Change[]> {
  const hooks = hooksIn(after.bundles);
  const leaving = hooksIn(before.bundles).filter((old) => !hooks.some(({ name }) => name === old.name));
  const wishes = [
    ...(await askHooks("uninstall", leaving, place, options[0]!.value)),
    ...(await askHooks("install", hooks, place, options[1]!.value)),
  ];
  const changes = wishes.flatMap(({ path, content }) => changeTo(path, content));
  return changes.filter(({ path }) => place.scope !== "local" || !isTracked(place.project, path));
}

function planPrivacy(place: Place, before: Lock, plan: Omit<Plan, "changes">, setup: Change[]): Change[] {
  if (place.scope !== "local") return [];
  const personal = ({ bundles }: Lock): string[] => [
    ...(bundles.length > 0
      ? [place.scripts, place.settingsFile, place.optionsFile, join(place.base, modFolder("local"))]
      : []),
    ...contentsOf(bundles).skills.map((skill) => join(place.base, "skills", skill)),
  ];
  const hide = [
    ...personal(plan.lock),
    // The client adds personal permissions to a file that hookpack made.
    ...(plan.settings.text !== undefined && before.blanks.settings[""] === null ? [place.settingsFile] : []),
    ...(plan.options.text === undefined ? [] : [place.optionsFile]),
    ...setup.filter((change) => !change.before).map(({ path }) => path),
  ];
  const show = [...personal(before), ...setup.filter((change) => !change.after).map(({ path }) => path)];
  return planExclusions(place.project, hide, show);
}

function bothHashes(before: Hashes = {}, after: Hashes = {}): Hashes {
  const files = Object.entries(after).map(([name, hash]): [string, string] => {
    const old = before[name] ?? hash;
    return [name, old.includes(hash) ? old : `${old} ${hash}`];
  });
  return { ...before, ...Object.fromEntries(files) };
}

/** Written first, this covers the old state and the new, so that a rerun can finish after a kill. */
function interimLock(before: Lock, after: Lock): Lock {
  const entries = [...before.added.entries, ...after.added.entries];
  return {
    ...after,
    bundles: after.bundles.length > 0 ? after.bundles : before.bundles,
    files: bothHashes(before.files, after.files),
    agents: [...new Set([before, after].flatMap(({ agents = [] }) => agents))],
    agentFiles: bothHashes(before.agentFiles, after.agentFiles),
    added: {
      entries,
      options: { ...after.added.options, ...before.added.options },
      schema: before.added.schema || after.added.schema,
    },
    blanks: {
      ...after.blanks,
      settings: { ...before.blanks.settings, ...after.blanks.settings },
      options: { ...before.blanks.options, ...after.blanks.options },
      agents: { ...before.blanks.agents, ...after.blanks.agents },
    },
  };
}

export async function planInstall(
  call: Call,
  place: Place,
  installed: Installed,
  target: Target,
): Promise<Plan> {
  const before = installed.lock;
  const contents = contentsOf(target.bundles);
  const settings = planSettings(place, installed, target);
  const optionsBefore = draftOf(readJson(place.optionsFile), before.blanks.options, layoutIn(place));
  const schema = contents.hooks.length > 0 ? `./${basename(place.scripts)}/${OPTIONS_SCHEMA}` : undefined;
  const options = planOptions(optionsBefore, before.added, contents.options, schema);
  const files = await planShipped(call, place, before, target);
  const agents = await planAgents(call, place, before, target, files);
  const served = target.agents.length > 0 ? agents : undefined;
  const lock: Lock = {
    format: LOCK_FORMAT,
    version: readCatalog().version,
    compat: target.compat || undefined,
    noMod: target.noMod,
    agents: served && target.agents,
    agentFiles: served?.skills.hashes,
    bundles: target.bundles,
    files: files.hashes,
    added: { entries: settings.entries, options: options.options, schema: options.schema },
    blanks: {
      settings: settings.draft.blanks,
      options: options.draft.blanks,
      agents: served?.blanks,
      folders: [...new Set([...before.blanks.folders, ...(agents?.emptyFolders ?? [])])],
    },
  };
  const kept = [...files.kept, ...(agents?.skills.kept ?? [])];
  const outcome = { lock, settings: settings.draft, options: options.draft, kept };
  const setup = await planHookSetup(place, before, lock, [optionsBefore, options.draft]);
  const settingsMeanwhile = interimSettings(place, installed, target);
  const changes = [
    ...planPrivacy(place, before, outcome, setup),
    ...changeBetween(place.settingsFile, installed.settings.text, settingsMeanwhile),
    ...files.writes,
    ...changeBetween(place.optionsFile, optionsBefore.text, options.draft.text),
    ...changeBetween(place.settingsFile, settingsMeanwhile, settings.draft.text),
    ...(agents?.changes ?? []),
    ...setup,
  ];
  changes.push(...repointOldScripts(place, before, contents.hooks, changes), ...files.removals);
  const path = lockFile(place.scripts);
  const present = readBytes(path);
  // A checkout may have changed the line ends.
  const render = (value: Lock): string =>
    renderLock(value, place.scripts).replaceAll("\n", present?.includes("\r\n") ? "\r\n" : "\n");
  const interim = changes.length > 0 ? render(interimLock(before, lock)) : present;
  const final = target.bundles.length > 0 ? render(lock) : undefined;
  return {
    ...outcome,
    changes: [...changeBetween(path, present, interim), ...changes, ...changeBetween(path, interim, final)],
  };
}
