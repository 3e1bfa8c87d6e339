/** Where the vault is. Every event comes through here, so it only looks at the disk. */
import { existsSync, lstatSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { isTracked } from "../project/repository.ts";
import { shortHash } from "../system/hash.ts";
import { displayPath, expandHome, foldersUpTo, isInside, realPath, toPosix } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import { clientWorktree, mainCheckout } from "../project/project.ts";

export const LOG_FILE = "log.md";
export const INDEX_FILE = "index.md";
export const LEDGER_FILE = ".sources.jsonl";
export const BASELINES_FILE = ".baselines.jsonl";
/** What the hooks and commands read and write by themselves. */
export const PARTS = ["wiki", "raw", INDEX_FILE, LOG_FILE, LEDGER_FILE, BASELINES_FILE];
export const SCENE_NAME = /^[^\s./\\:*?"<>|#^[\]]+$/;

export interface VaultSettings {
  project: string;
  options: { vault: string; scene: string };
}

/** A "file" of a vault is always a path from `root`, with forward slashes. */
export interface Vault {
  root: string;
  project: string;
  /** The scene of whatever names none. */
  scene: string;
}

export const isSource = (file: string): boolean => file.startsWith("raw/");
export const isMarkdown = (file: string): boolean => /\.md$/i.test(file);
export const isPage = (file: string): boolean => file.startsWith("wiki/") && isMarkdown(file);

/** The vault that the options name, whether or not it has been made. */
export function namedVault({ project, options }: VaultSettings): Vault {
  const folder = expandHome(options.vault);
  return { root: resolve(project, folder), project, scene: options.scene };
}

/** Whether the folder that a `vault` option names is inside the project, with links followed. */
export function liesInProject(vault: string, project: string): boolean {
  const { root } = namedVault({ project, options: { vault, scene: "" } });
  return isInside(realPath(mainCheckout(project)), originalPath(realPath(root)));
}

/** A project's option may not point at the person's own notes, so neither may a symlink that it commits. */
function leavesByCommittedLink({ root, project }: Vault): boolean {
  if (!isInside(project, root)) return false;
  return [...foldersUpTo(project, root).slice(0, -1), ...PARTS.map((part) => join(root, part))]
    .filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    .some((link) => !liesInProject(link, project) && isTracked(link));
}

function holdsVault(folder: string): boolean {
  return existsSync(`${folder}/wiki`) || existsSync(`${folder}/raw`);
}

/** The vault that the options name, if it exists. */
export function findVault(settings: VaultSettings): Vault | undefined {
  const named = namedVault(settings);
  // memex keeps some of its vaults one level down.
  const root = ["", "global", "local"].map((scope) => join(named.root, scope)).find(holdsVault);
  if (root) return leavesByCommittedLink({ ...named, root }) ? undefined : { ...named, root };
  // A worktree has no copy of a vault that is not committed.
  const main = clientWorktree(settings.project)?.main;
  const borrowed = main && findVault({ ...settings, project: main });
  return borrowed ? { ...borrowed, project: settings.project } : undefined;
}

/** Whether the vault lies outside the project, so that several projects may use it. */
export function isShared({ root, project }: Vault): boolean {
  return !isInside(mainCheckout(project), originalPath(root));
}

/** What the vault calls this project. A project's own vault moves with it, so there no path counts. */
export function projectKey(vault: Vault): string {
  if (!isShared(vault)) return "project";
  const checkout = realPath(mainCheckout(vault.project));
  return `${basename(checkout).replace(/[^\w-]+/g, "-")}-${shortHash(checkout).slice(0, 8)}`;
}

export function handoffFile(vault: Vault): string {
  return `wiki/${vault.scene}/handoffs/${projectKey(vault)}-handoff.md`;
}

/** Which of `files` a typed path means. It may start at the vault, the working directory or the project. */
export function fileNamed(
  vault: Vault,
  path: string,
  files: { has: (file: string) => boolean },
): string | undefined {
  const fromRoot = (start: string): string =>
    toPosix(relative(realPath(vault.root), realPath(resolve(start, path))));
  return [vault.root, ".", vault.project].map(fromRoot).find((file) => files.has(file));
}

/** A vault's file as the agent can open it from the project. */
export function vaultPath({ root, project }: Vault, file = ""): string {
  return displayPath(project, join(root, file));
}
