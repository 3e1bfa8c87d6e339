/** Every file from which the client would load hooks in a project, and the entries that it keeps from each. */
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { isNode } from "yaml";
import * as z from "zod/mini";
import { type SettingsFile, settingsFiles } from "../../../hooks/lib/project/settings-files.ts";
import { redact } from "../../../hooks/lib/secrets/redact.ts";
import { readState } from "../../../hooks/lib/state/state.ts";
import { isFolder, readSmallText } from "../../../hooks/lib/system/files.ts";
import { displayPath, isInside, realPath, userConfigFolder } from "../../../hooks/lib/system/paths.ts";
import { isRecord } from "../../../hooks/lib/system/records.ts";
import { oneLine } from "../../../hooks/lib/system/text.ts";
import { entriesOf } from "../../../hooks/lib/system/walk.ts";
import { plainCommand, runnerCall } from "../installation/entry-command.ts";
import {
  FileFault,
  type JsonDocument,
  type JsonPath,
  lineAt,
  lineOf,
  orFault,
  parseJson,
  withFileFaults,
  readJson,
  valueAt,
} from "../json/document.ts";
import { type Entry, lenientEntry } from "./entries.ts";
import { blockOf, findFrontmatter, frontmatterValue, parseBlock } from "./frontmatter.ts";
import { findWirings, type FoundWiring, voidingFaults } from "./settings.ts";

export interface Source {
  kind: SettingsFile["scope"] | "plugin" | "Skill" | "agent";
  document: JsonDocument;
  lineOf: (path: JsonPath) => number;
  /** Why the client ignores the whole file. */
  voidedBy: FileFault[];
  /** What `CLAUDE_PLUGIN_ROOT` holds for its hooks. */
  pluginRoot?: string;
  /** What switches its hooks off. Without `by`, it is a variable of this process. */
  switchedOff?: { by?: Source; key: string; path: JsonPath };
}

/** The client heeds these in its environment and in user and managed settings, but not in a project's. */
const BARE_MODES = ["CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE"];

const pluginInstall = z.object({ installPath: z.string(), projectPath: z.optional(z.string()) });

export function isSettings({ kind }: Pick<Source, "kind">): boolean {
  return ["user", "project", "local", "managed"].includes(kind);
}

/** Hooks in frontmatter wait for their Skill or agent. */
export function isAlwaysOn(source: Source): boolean {
  return isSettings(source) || source.kind === "plugin";
}

export function isLoaded({ voidedBy, switchedOff }: Source): boolean {
  return voidedBy.length === 0 && !switchedOff;
}

/** The settings files that the client accepts, even if their hooks are switched off. */
export function validSettings(sources: Source[]): Source[] {
  return sources.filter((source) => isSettings(source) && source.voidedBy.length === 0);
}

/** A setting such as `env`, which the client joins from all of those. */
export function joinedSetting(sources: Source[], key: string): Record<string, unknown> {
  const values = validSettings(sources).map(({ document }) => document.value[key]);
  return Object.assign({}, ...values) as Record<string, unknown>;
}

/** Of settings in rising order of strength, the one whose value for `path` counts. */
export function decidingSource(settings: Source[], ...path: string[]): Source | undefined {
  return settings.findLast(({ document }) => valueAt(document, path) !== undefined);
}

export function jsonSource(kind: Source["kind"], document: JsonDocument): Source {
  const voidedBy = isSettings({ kind }) ? voidingFaults(document) : [];
  return { kind, document, voidedBy, lineOf: (path) => lineOf(document, path) };
}

function frontmatterSource(kind: Source["kind"], file: string): Source | undefined {
  const text = readSmallText(file) ?? "";
  const frontmatter = /^["']?hooks\b/m.test(text) ? findFrontmatter(file, text) : undefined;
  const block = frontmatter && blockOf(frontmatter, "hooks");
  if (!frontmatter || !block?.text) return undefined;
  const yaml = parseBlock(frontmatter, block);
  const value = { ...(yaml.toJS() as object), context: frontmatterValue(frontmatter, "context") };
  const lineOfPath = (path: JsonPath): number => {
    const node: unknown = yaml.getIn(path, true);
    return isNode(node) ? lineAt(text, block.start + node.range![0]) : lineOfPath(path.slice(0, -1));
  };
  return { kind, document: { file, text, root: undefined, value }, voidedBy: [], lineOf: lineOfPath };
}

function readSource(kind: Source["kind"], file: string, pluginRoot?: string): Source[] {
  const read = (): Source | undefined =>
    file.endsWith(".md") ? frontmatterSource(kind, file) : jsonSource(kind, readJson(file));
  const source = orFault(() => withFileFaults(file, read));
  if (!(source instanceof FileFault)) return source ? [{ ...source, pluginRoot }] : [];
  return [{ kind, document: parseJson(file, undefined), voidedBy: [source], lineOf: () => source.line }];
}

/** A folder that cannot be read counts as empty, since the client cannot read it either. */
function pathsIn(folder: string): string[] {
  return entriesOf(folder)
    .map(({ name }) => join(folder, name))
    .sort();
}

/** Links are followed, but each folder is entered only once. */
export function pagesBelow(folder: string, entered = new Set<string>()): string[] {
  if (!isFolder(folder) || entered.has(realPath(folder))) return [];
  entered.add(realPath(folder));
  return pathsIn(folder).flatMap((path) => (path.endsWith(".md") ? path : pagesBelow(path, entered)));
}

export function skillsAndAgents(base: string, pluginRoot?: string): Source[] {
  const skills = pathsIn(join(base, "skills"));
  return [
    ...skills.flatMap((folder) => readSource("Skill", join(folder, "SKILL.md"), pluginRoot ?? folder)),
    ...pagesBelow(join(base, "commands")).flatMap((file) => readSource("Skill", file, pluginRoot)),
    ...pagesBelow(join(base, "agents")).flatMap((file) => readSource("agent", file, pluginRoot)),
  ];
}

function pluginSources(root: string): Source[] {
  const manifest = readSource("plugin", join(root, ".claude-plugin/plugin.json"), root);
  const declared = manifest[0]?.document.value.hooks;
  const named = [declared].flat().filter((each) => typeof each === "string");
  const files = new Set(["hooks/hooks.json", ...named].map((name) => resolve(root, name)));
  return [
    ...(isRecord(declared) ? manifest : []),
    ...[...files].filter(existsSync).flatMap((file) => readSource("plugin", file, root)),
    ...skillsAndAgents(root, root),
  ];
}

function enabledPlugins(settings: Source[], project: string, userFolder: string): string[] {
  const record = join(userFolder, "plugins/installed_plugins.json");
  const { plugins } = readState<{ plugins?: Record<string, unknown> }>(record) ?? {};
  return Object.entries(joinedSetting(settings, "enabledPlugins")).flatMap(([id, enabled]) => {
    const installs = [plugins?.[id]].flat().flatMap((each) => pluginInstall.safeParse(each).data ?? []);
    const here = installs.find(({ projectPath }) => !projectPath || isInside(projectPath, project));
    return enabled && here ? here.installPath : [];
  });
}

function bareMode(settings: Source[]): Source["switchedOff"] {
  const heeded = settings.filter(({ kind }) => kind === "user" || kind === "managed");
  return BARE_MODES.flatMap((key) => {
    const path = ["env", key];
    const by = decidingSource(heeded, ...path);
    const value = by ? valueAt(by.document, path) : process.env[key];
    return /^(1|true|yes|on)$/i.test(String(value)) ? { by, key, path } : [];
  })[0];
}

function offSwitch(source: Source, settings: Source[]): Source["switchedOff"] {
  const managed = settings.filter(({ kind }) => kind === "managed");
  const setIn = (candidates: Source[], key: string): Source["switchedOff"] => {
    const by = decidingSource(candidates, key);
    const value = by?.document.value[key];
    const isSet = value === true || (Array.isArray(value) && value.includes("hooks"));
    return isSet ? { by, key, path: [key] } : undefined;
  };
  if (source.kind === "managed") return setIn(managed, "disableAllHooks");
  return (
    setIn(managed, "allowManagedHooksOnly") ??
    setIn(settings, "disableAllHooks") ??
    bareMode(settings) ??
    (isSettings(source) ? setIn(managed, "strictPluginOnlyCustomization") : undefined)
  );
}

export function findSources(project: string, managedFolder?: string): Source[] {
  const user = userConfigFolder();
  const files = settingsFiles(project, managedFolder);
  const settings = files.flatMap(({ scope, file }) => readSource(scope, file));
  const valid = validSettings(settings);
  const bases = new Set([join(project, ".claude"), ...(user ? [user] : [])]);
  return [
    ...settings,
    ...(user ? enabledPlugins(valid, project, user).flatMap(pluginSources) : []),
    ...[...bases].flatMap((base) => skillsAndAgents(base)),
  ].map((source) => ({ ...source, switchedOff: offSwitch(source, valid) }));
}

export interface Wired extends FoundWiring {
  source: Source;
}

/** The well-formed entries of a source, whether or not the source itself is loaded. */
export function wiredIn(source: Source): Wired[] {
  return findWirings(source.document.value)
    .filter(({ entry, matcher = "" }) => typeof matcher === "string" && lenientEntry.safeParse(entry).success)
    .map((wiring) => ({ ...wiring, source }));
}

export function placeOfEntry(project: string, { source, path }: Wired): string {
  return `${displayPath(project, source.document.file)}:${source.lineOf(path)}`;
}

/** What an entry does, in a line. A URL's path and query may be a secret. */
export function describeEntry(entry: Entry): string {
  switch (entry.type) {
    case "command":
      return (
        runnerCall(entry)?.hooks.join(", ") ??
        oneLine(redact([plainCommand(entry) ?? entry.command, ...(entry.args ?? [])].join(" ")))
      );
    case "http":
      return `POST to ${new URL(entry.url).origin}`;
    case "mcp_tool":
      return `the MCP tool ${entry.tool} of ${entry.server}`;
    default:
      return `${entry.type}: ${oneLine(entry.prompt)}`;
  }
}
