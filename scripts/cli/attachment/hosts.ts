/** A Skill or an agent, as a place for hooks. */
import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { UsageError } from "../../../hooks/lib/errors.ts";
import { ancestors, displayPath, isInside, userConfigFolder } from "../../../hooks/lib/paths.ts";
import type { CatalogHook, Registration } from "../../catalog.ts";
import { type Frontmatter, frontmatterValue } from "../client/frontmatter.ts";
import { projectPath, quotedPath, registrationsOf } from "../installation/runner-entries.ts";

export interface Host {
  kind: "Skill" | "agent";
  file: string;
  scripts: string;
  /** The runner's path, as a word for the shell. */
  runner: string;
  /** The plugin that the file is a part of. */
  plugin: string | undefined;
}

/** The session has begun before a Skill or an agent can be in effect. An agent gets no prompts either. */
const UNHEARD = {
  Skill: ["SessionStart"],
  agent: ["SessionStart", "SessionEnd", "UserPromptSubmit", "Stop"],
};

export function hostAt(path: string): Host {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  const file = isFolder ? resolve(path, "SKILL.md") : resolve(path);
  if (!existsSync(file)) throw new UsageError(`There is no file ${file}.`);
  if (!/\.md$/i.test(file))
    throw new UsageError(`${path} is neither a SKILL.md nor an agent's Markdown file.`);
  const folder = dirname(file);
  const plugin = ancestors(folder)
    .slice(0, 3)
    .find(
      (each) =>
        existsSync(join(each, ".claude-plugin/plugin.json")) && !isInside(join(each, ".claude"), file),
    );
  if (basename(file).toLowerCase() === "skill.md") {
    const scripts = join(folder, "hookpack");
    // For a Skill of no plugin, the client sets this variable to the Skill's own folder.
    const runner = quotedPath(displayPath(plugin ?? folder, join(scripts, "run.cjs")), "CLAUDE_PLUGIN_ROOT");
    return { kind: "Skill", file, scripts, runner, plugin };
  }
  const scripts = file.replace(/md$/i, "hookpack");
  const script = join(scripts, "run.cjs");
  const user = userConfigFolder();
  const project = ancestors(folder).find((each) => basename(each) === ".claude");
  const isShared = project && !(user && isInside(user, file));
  return {
    kind: "agent",
    file,
    scripts,
    runner: isShared ? projectPath(dirname(project), script) : quotedPath(script),
    plugin,
  };
}

export function registrationsIn({ kind }: Host, hook: CatalogHook): Registration[] {
  return registrationsOf(hook).filter(({ event }) => !UNHEARD[kind].includes(event));
}

/** Throws where the client would never fire these hooks. */
export function requireEffect(host: Host, frontmatter: Frontmatter, hooks: CatalogHook[]): void {
  const names = hooks.map(({ name }) => name).join(" ");
  const install = `hookpack install ${names}`;
  if (host.kind === "Skill" && frontmatterValue(frontmatter, "context") === "fork") {
    throw new Error(
      [
        'The client never fires the hooks of a Skill with "context: fork". Any of these works:',
        '  Remove "context: fork".',
        `  Name an agent of your own in "agent:", and run: hookpack attach .claude/agents/<agent>.md ${names}`,
        `  For the whole session: ${install}`,
      ].join("\n"),
    );
  }
  if (host.kind === "agent" && host.plugin) {
    throw new Error(
      `The client ignores the hooks of a plugin's agents. Move it to .claude/agents, or run: ${install}`,
    );
  }
  const idle = hooks.find((hook) => registrationsIn(host, hook).length === 0);
  if (idle)
    throw new Error(
      `${idle.name} acts on no event that reaches this ${host.kind}. Run: hookpack install ${idle.name}`,
    );
}
