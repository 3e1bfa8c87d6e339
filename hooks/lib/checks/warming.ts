/** Guesses which package the agent is about to edit, so that its tools are loaded in time and no others are. */
import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { changesFile, type HookEvent } from "../api/events.ts";
import { projectPath } from "../project/project.ts";
import { type SessionValue, sessionValue } from "../state/state.ts";
import type { PathTest } from "../system/path-matcher.ts";
import { foldersUpTo } from "../system/paths.ts";

/** An agent that only looks around reads from many packages, and each may take a gigabyte. */
const MAX_GUESSES = 2;

/** Options may stand before the verb, as in `pnpm --filter web add zod`. */
const INSTALL =
  /(?:^|[\s;&|(])(?:p?npm|yarn|bun|uv|poetry|pdm|pip3?)(?: +(?:-\S+(?: +[^\s-]\S*)??|workspace +\S+|pip)){0,8} +(?:(i|install|add|sync|ci)|up|update|upgrade|remove|rm|uninstall|dedupe|audit fix)(?![^\s;&|)])([^;&|\n)]*)|\byarn *$/g;

export const installsIn = (command: string): RegExpMatchArray[] => [...command.matchAll(INSTALL)];

/** A worktree is a project of its own, and an install may replace the tools that were loaded. */
export function leavesToolsCold({ calls }: HookEvent<"PostToolBatch">): boolean {
  return calls.some(
    (call) =>
      !call.failed &&
      (call.kind === "shell" ? call.command.search(INSTALL) >= 0 : call.tool === "EnterWorktree"),
  );
}

/** The nearest folder with a package.json, from `folder` up. Failing that, the project. */
export function packageAround(project: string, folder: string): string {
  return foldersUpTo(project, folder).find((each) => existsSync(join(each, "package.json"))) ?? project;
}

/** Folders are relative, so that they also hold in a worktree. */
const packagesOf = (check: string): SessionValue<{ guesses: string[]; latest: string }> =>
  sessionValue(`warmed-${check}`);

/** Where the agent last read or wrote one of the check's files, or else where it stands. */
export function packageInUse({ sessionId, cwd }: HookEvent, check: string, project: string): string {
  const latest = packagesOf(check).get(sessionId)?.latest;
  return packageAround(project, latest ? join(project, latest) : cwd);
}

/** The package in use, if its tools have gone cold. Else one other than the root, the first time that it is read. */
export async function packageToWarm(
  event: HookEvent<"PostToolBatch">,
  check: string,
  project: string,
  concerns: () => Promise<PathTest>,
): Promise<string | undefined> {
  if (leavesToolsCold(event)) return packageInUse(event, check, project);
  const sources = event.calls
    .flatMap(
      (call) =>
        ((call.kind === "read" || changesFile(call)) && !call.failed && projectPath(project, call.path)) ||
        [],
    )
    .filter((each) => !/[\\/]node_modules[\\/]|\.(?:jsonc?|md|ya?ml|toml)$/.test(each));
  const path = sources.length > 0 && sources.findLast(await concerns());
  const latest = path && relative(project, packageAround(project, dirname(path)));
  if (!latest) return undefined;
  const stored = packagesOf(check).get(event.sessionId);
  const guesses = stored?.guesses ?? [];
  // An edit has loaded the package already.
  const isGuess = !event.calls.some(changesFile) && !guesses.includes(latest) && guesses.length < MAX_GUESSES;
  if (isGuess || latest !== stored?.latest)
    packagesOf(check).set(event.sessionId, { guesses: isGuess ? [...guesses, latest] : guesses, latest });
  return isGuess ? join(project, latest) : undefined;
}
