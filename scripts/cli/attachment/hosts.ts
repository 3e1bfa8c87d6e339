/** A Skill or an agent, as a place for hooks. */
import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { isFolder } from "../../../hooks/lib/system/files.ts";
import { ancestors, displayPath, isInside, userConfigFolder } from "../../../hooks/lib/system/paths.ts";
import { type Registration, withStandIns } from "../../../hooks/lib/runtime/handlers.ts";
import type { CatalogHook } from "../../catalog.ts";
import { type Frontmatter, frontmatterValue } from "../client/frontmatter.ts";
import { findWirings } from "../client/settings.ts";
import { skillsAndAgents } from "../client/sources.ts";
import { folderAbove, folderAt, PLUGIN_ROOT, runnerCall, USER_ROOT } from "../installation/entry-command.ts";
import { places } from "../installation/scopes.ts";

export interface Host {
  kind: "Skill" | "agent";
  file: string;
  scripts: string;
  /** Shell text that finds the scripts. */
  locate: string;
  /** The plugin that the file is a part of. */
  plugin: string | undefined;
}

/** No Skill or agent is in effect at a session's start, which is also when the watches for the other two are set. */
const SESSION_EVENTS = ["SessionStart", "CwdChanged", "FileChanged"];
/** An agent hears no prompts. */
const UNHEARD = {
  Skill: SESSION_EVENTS,
  agent: [...SESSION_EVENTS, "SessionEnd", "UserPromptSubmit"],
};

function locateBesidePage(scripts: string): string {
  const user = userConfigFolder();
  if (user && isInside(user, scripts)) return folderAt(displayPath(user, scripts), USER_ROOT);
  const shared = ancestors(scripts).find((each) => basename(each) === ".claude");
  // Unlike its settings, a project's agents and commands also load in its subfolders.
  return shared ? folderAbove(displayPath(dirname(shared), scripts)) : folderAt(scripts);
}

export function hostAt(path: string): Host {
  const file = isFolder(path) ? resolve(path, "SKILL.md") : resolve(path);
  if (!existsSync(file)) throw new UsageError(`There is no file ${file}.`);
  if (!/\.md$/i.test(file))
    throw new UsageError(`${path} is neither a SKILL.md nor an agent's Markdown file.`);
  const folder = dirname(file);
  const isItsPlugin = (root: string): boolean =>
    existsSync(join(root, ".claude-plugin/plugin.json")) && !isInside(join(root, ".claude"), file);
  const plugin = ancestors(folder).slice(0, 3).find(isItsPlugin);
  if (basename(file).toLowerCase() === "skill.md") {
    const scripts = join(folder, "hookpack");
    // For a Skill of no plugin, the client sets this variable to the Skill's own folder.
    const locate = folderAt(displayPath(plugin ?? folder, scripts), PLUGIN_ROOT);
    return { kind: "Skill", file, scripts, locate, plugin };
  }
  const scripts = file.replace(/md$/i, "hookpack");
  // To the client, a page in commands/ is a Skill without a folder of its own.
  const collection = ancestors(folder).find((each) => /^(agents|commands)$/.test(basename(each)));
  const kind = collection?.endsWith("commands") ? "Skill" : "agent";
  const locate = plugin ? folderAt(displayPath(plugin, scripts), PLUGIN_ROOT) : locateBesidePage(scripts);
  return { kind, file, scripts, locate, plugin };
}

export function hostsWithHooks(project: string, chosen?: string): Host[] {
  return places(project)
    .filter(({ scope }) => scope !== "local" && scope === (chosen ?? scope))
    .flatMap(({ base }) => skillsAndAgents(base))
    .filter(({ document }) => findWirings(document.value).some(({ entry }) => runnerCall(entry)))
    .map(({ document }) => hostAt(document.file));
}

export function registrationsIn({ kind }: Host, hook: CatalogHook): Registration[] {
  const events = kind === "agent" ? withStandIns(hook.events, "Stop") : hook.events;
  return events.filter(({ event }) => !UNHEARD[kind].includes(event));
}

/** Throws where the client would never fire these hooks. */
export function requireEffect(host: Host, frontmatter: Frontmatter, hooks: CatalogHook[]): void {
  const names = hooks.map(({ name }) => name).join(" ");
  const install = `hookpack install ${names}`;
  const forked = `The client never fires the hooks of a Skill with "context: fork". Any of these works:
  Remove "context: fork".
  Name an agent of your own in "agent:", and run: hookpack attach .claude/agents/<agent>.md ${names}
  For the whole session: ${install}`;
  if (host.kind === "Skill" && frontmatterValue(frontmatter, "context") === "fork") throw new Error(forked);
  const inPlugin = `The client ignores the hooks of a plugin's agents. Move it to .claude/agents, or run: ${install}`;
  if (host.kind === "agent" && host.plugin) throw new Error(inPlugin);
  const idle = hooks.find((hook) => registrationsIn(host, hook).length === 0)?.name;
  if (idle)
    throw new Error(`${idle} acts on no event that reaches this ${host.kind}. Run: hookpack install ${idle}`);
}
