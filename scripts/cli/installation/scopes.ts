/** Where each scope keeps its files. Each has its own scripts, by which the runtime tells their entries apart. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../../hooks/lib/errors.ts";
import { realPath, userConfigFolder } from "../../../hooks/lib/paths.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import type { Scope } from "../../../hooks/lib/runtime/options.ts";
import { suggestion } from "../../../hooks/lib/text.ts";
import { type Layout, projectLayout } from "../json/layout.ts";
import { lockFile } from "./lock.ts";
import { quotedPath } from "./runner-entries.ts";

const SCOPES: Scope[] = ["project", "local", "user"];

export interface Place {
  scope: Scope;
  project: string;
  /** The client's folder, which holds the rest. */
  base: string;
  scripts: string;
  settingsFile: string;
  optionsFile: string;
  /** The runner's path, as a word for the shell. */
  runner: string;
}

function placeIn(base: string, scope: Scope, project: string): Place {
  const suffix = scope === "local" ? ".local" : "";
  const scripts = join(base, `hookpack${suffix}`);
  return {
    scope,
    project,
    base,
    scripts,
    settingsFile: join(base, `settings${suffix}.json`),
    optionsFile: join(base, `hookpack${suffix}.json`),
    // Local and user settings also load in subfolders and worktrees, where the variable points elsewhere.
    runner:
      scope === "project"
        ? quotedPath(`.claude/${basename(scripts)}/run.cjs`, "CLAUDE_PROJECT_DIR")
        : quotedPath(join(scripts, "run.cjs")),
  };
}

/** The scopes that exist here. In the home folder, `.claude` is the user's and no project's. */
export function places(project: string): Place[] {
  const [own, user] = [join(project, ".claude"), userConfigFolder()];
  const isHome = user !== undefined && realPath(user) === realPath(own);
  return [
    ...(isHome ? [] : [placeIn(own, "project", project), placeIn(own, "local", project)]),
    ...(user ? [placeIn(user, "user", project)] : []),
  ];
}

export function placeOf(scope: Scope, project: string): Place {
  const place = places(project).find((each) => each.scope === scope);
  if (place) return place;
  if (scope === "user") throw new Error("User scope needs HOME or CLAUDE_CONFIG_DIR to be set.");
  throw new UsageError(`${project} holds your user settings. Go to a project, or pass --scope user.`);
}

export function chosenScope({ flags: { scope } }: Call): Scope | undefined {
  if (scope === undefined || SCOPES.includes(scope as Scope)) return scope as Scope | undefined;
  throw new UsageError(`--scope must be project, local or user.${suggestion(String(scope), SCOPES)}`);
}

/** The scope that `--scope` names, or else each one that has an install. */
export function installedPlaces(call: Call): Place[] {
  const scope = chosenScope(call);
  return scope ? [placeOf(scope, call.project)] : places(call.project).filter(hasInstall);
}

export function hasInstall({ scripts }: Place): boolean {
  return existsSync(lockFile(scripts)) || existsSync(join(scripts, "run.cjs"));
}

/** The layout for JSON files that are new in this scope. */
export function layoutIn({ scope, project }: Place): Layout | undefined {
  return scope === "user" ? undefined : projectLayout(project);
}
