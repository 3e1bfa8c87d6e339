/** Guesses which package the agent is about to edit, so that its tools are loaded in time and no others are. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HookEvent } from "../api/events.ts";
import { projectPath } from "../project/project.ts";
import { sessionValue } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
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

/**
 * The package in use, if its tools have gone cold. Else one other than the root, the first time that the agent
 * reads one of the check's files there.
 */
export async function packageToWarm(
  event: HookEvent<"PostToolBatch">,
  check: string,
  project: string,
  concerns: () => Promise<PathTest>,
): Promise<string | undefined> {
  const { calls, sessionId, cwd } = event;
  const stored = sessionValue<string[]>(`warmed-${check}-${shortHash(project)}`);
  if (leavesToolsCold(event)) return stored.get(sessionId)?.at(-1) ?? packageAround(project, cwd);
  const sources = calls
    .flatMap((call) => (call.kind === "read" && !call.failed && projectPath(project, call.path)) || [])
    .filter((each) => !/[\\/]node_modules[\\/]|\.(?:jsonc?|md|ya?ml|toml)$/.test(each));
  const path = sources.length > 0 && sources.findLast(await concerns());
  const folder = path ? packageAround(project, dirname(path)) : project;
  if (folder === project) return undefined;
  const guesses = stored.get(sessionId) ?? [];
  if (guesses.includes(folder) || guesses.length >= MAX_GUESSES) return undefined;
  stored.set(sessionId, [...guesses, folder]);
  return folder;
}
