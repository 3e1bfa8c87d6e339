/** Where each scope keeps its files. Each has its own scripts, by which the runtime tells their entries apart. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { lockFile } from "../../../hooks/lib/project/own-sources.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import type { Scope } from "../../../hooks/lib/runtime/options.ts";
import { UsageError } from "../../../hooks/lib/system/errors.ts";
import { realPath, userConfigFolder } from "../../../hooks/lib/system/paths.ts";
import { suggestion } from "../../../hooks/lib/system/text.ts";
import type { Wiring } from "../client/entries.ts";
import { findWirings } from "../client/settings.ts";
import { readJson, unlessFaulty } from "../json/document.ts";
import { type Layout, projectLayout } from "../json/layout.ts";
import { type Blanks, type Draft, draftOf } from "../json/splice.ts";
import { folderAt, PROJECT_ROOT, runnerCall, USER_ROOT } from "./entry-command.ts";
import { BUNDLE } from "./file-names.ts";

const SCOPES: Scope[] = ["project", "local", "user"];

export interface Place {
  scope: Scope;
  project: string;
  /** The client's folder, which holds the rest. */
  base: string;
  scripts: string;
  settingsFile: string;
  optionsFile: string;
}

/** Shell text that finds the scope's scripts, also where its folder is mounted under another path. */
export function locateScripts({ scope, scripts }: Place): string {
  if (scope === "user") return folderAt(basename(scripts), USER_ROOT);
  const inProject = folderAt(`.claude/${basename(scripts)}`, PROJECT_ROOT);
  // Local settings also load in subfolders and worktrees, where the project's variable points elsewhere.
  return scope === "project" ? inProject : `${folderAt(scripts)}; [ -d "$hookpack" ] || ${inProject}`;
}

function placeIn(base: string, scope: Scope, project: string): Place {
  const suffix = scope === "local" ? ".local" : "";
  const scripts = join(base, `hookpack${suffix}`);
  const settingsFile = join(base, `settings${suffix}.json`);
  return { scope, project, base, scripts, settingsFile, optionsFile: `${scripts}.json` };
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
  // By its spelling, "global" is nearest to "local", which is its opposite.
  const hint = suggestion(scope === "global" ? "user" : String(scope), SCOPES);
  throw new UsageError(`--scope must be project, local or user.${hint}`);
}

/** The scope that `--scope` names, or else each one that has an install. */
export function installedPlaces(call: Call): Place[] {
  const scope = chosenScope(call);
  return scope ? [placeOf(scope, call.project)] : places(call.project).filter(hasInstall);
}

/** Only the end of the path counts, so that entries are still found after the project has moved. */
export function isRunnerOf({ scripts }: Place, { entry }: Wiring): boolean {
  return runnerCall(entry)?.folder.endsWith(`/${basename(scripts)}"`) ?? false;
}

/** The hooks that the scope's entries name. */
export function wiredHooks(place: Place, settings = readJson(place.settingsFile)): string[] {
  const ours = findWirings(settings.value).filter((wiring) => isRunnerOf(place, wiring));
  return [...new Set(ours.flatMap(({ entry }) => runnerCall(entry)!.hooks))];
}

/** Entries whose scripts are gone count too, since they are what `update` has to mend. */
export function hasInstall(place: Place): boolean {
  const hasScripts = existsSync(lockFile(place.scripts)) || existsSync(join(place.scripts, BUNDLE));
  return hasScripts || Boolean(unlessFaulty(() => wiredHooks(place))?.length);
}

/** The layout for JSON files that are new in this scope. */
export function layoutIn({ scope, project }: Place): Layout | undefined {
  return scope === "user" ? undefined : projectLayout(project);
}

/** One of the scope's JSON files, ready to be edited. */
export function draftIn(place: Place, file: string, blanks?: Blanks): Draft {
  return draftOf(readJson(file), blanks, layoutIn(place));
}
