/** The files that a call changes, whichever tool makes the change. */
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { ignoredAmong, trackedAmong } from "../project/many-files.ts";
import { aliasesOf, viaProject } from "../project/project.ts";
import { isWorktree, projectMatcher } from "../project/worktrees.ts";
import type { FileEffect } from "../shell/analysis.ts";
import { isInPackageFolder } from "../shell/tool-folders.ts";
import { isKnown } from "../shell/words.ts";
import { isFolder } from "../system/files.ts";
import { displayPath } from "../system/paths.ts";
import { filesBelow } from "../system/walk.ts";
import { type Evidence, generatedEvidence, isBuildOutput, lockfileCommand } from "./generated.ts";
import { isHandEdit } from "./hand-edits.ts";
import { hookFileBelow, hookFileRoles } from "./hook-files.ts";

/** A file that a call changes, with the reasons that there may be to leave it alone. */
export interface ChangedFile {
  path: string;
  /** It matches the option `files`, or the option `allow`. */
  isListed: boolean;
  isAllowed: boolean;
  hookFile?: "setup" | "records";
  /** These three are set only for an edit by hand, since the file's own tool may write it. */
  lockfileCommand?: string;
  generated?: Evidence;
  isInstalledPackage?: boolean;
  /** Set only for the edit tools, since builds write there through the shell all the time. */
  isBuildOutput?: boolean;
}

interface Scope {
  project: string;
  options: { files: string[]; allow: string[] };
}

type Inspect = (path: string, byHand?: boolean) => ChangedFile;

const INSTALLED_PACKAGE = /(?:^|\/)(?:node_modules|site-packages)\/[^.]/;
const NOT_SEARCHED = /^(?:node_modules|\.git)$/;

/** A link in node_modules may lead to a workspace's own source, so only the real file counts. */
function inInstalledPackages(project: string, paths: string[]): Set<string> {
  const files = paths.filter(existsSync).map((path) => {
    const real = aliasesOf(project, path).at(-1)!;
    return { path, real, name: displayPath(project, real) };
  });
  const where = (fits: (name: string) => boolean): string[] =>
    files.filter(({ name }) => fits(name)).map(({ real }) => real);
  // Crystal installs its packages in `lib`.
  const isShard = (name: string): boolean =>
    name.startsWith("lib/") && existsSync(join(project, "shard.yml"));
  const ignored = ignoredAmong(where((name) => isInPackageFolder(name) || isShard(name)));
  // What is committed there is the project's own, such as a fixture for its tests.
  const tracked = trackedAmong(where((name) => INSTALLED_PACKAGE.test(name)));
  const installed = files.filter(
    ({ real, name }) => ignored.has(real) || (INSTALLED_PACKAGE.test(name) && !tracked.has(real)),
  );
  return new Set(installed.map(({ path }) => path));
}

/** `handEdited` are all the paths that will be inspected as edits by hand. */
async function inspector({ project, options }: Scope, handEdited: string[]): Promise<Inspect> {
  const isListed = await projectMatcher(project, options.files);
  const isAllowed = await projectMatcher(project, options.allow);
  const roleOf = hookFileRoles(project);
  const generated = generatedEvidence(project, handEdited);
  const installed = inInstalledPackages(project, handEdited);
  return (path, byHand) => {
    const file = {
      path,
      isListed: isListed(path),
      isAllowed: isAllowed(path),
      hookFile: roleOf(path),
    };
    if (!byHand || file.isAllowed) return file;
    return {
      ...file,
      lockfileCommand: lockfileCommand(path),
      generated: generated.get(path),
      isInstalledPackage: installed.has(path),
    };
  };
}

/** The file that an edit tool changes: as it is named, and as it is behind any symlink. */
export async function changedByEdit(path: string, scope: Scope): Promise<ChangedFile[]> {
  const { project } = scope;
  const aliases = aliasesOf(project, path);
  const inspect = await inspector(scope, aliases);
  const files = aliases.map((each) => inspect(each, true));
  const real = files.at(-1)!;
  real.isBuildOutput = isBuildOutput(project, real.path);
  return files;
}

export const removes = ({ kind }: FileEffect): boolean => kind === "delete" || kind === "move";

/** The files that go with a folder, as far as they are searched. To remove a worktree changes none of its files. */
export function pathsBelow(folder: string): string[] {
  if (!isFolder(folder) || NOT_SEARCHED.test(basename(folder)) || isWorktree(folder)) return [];
  return Array.from(filesBelow(folder, NOT_SEARCHED), ({ path }) => path);
}

/** The first hook file, or else the first listed file, that goes with a folder. */
function protectedBelow(folder: string, { project, options }: Scope, inspect: Inspect): ChangedFile[] {
  if (!isFolder(folder)) return [];
  const isProtected = ({ isListed, isAllowed }: ChangedFile): boolean => isListed && !isAllowed;
  const path =
    hookFileBelow(project, folder) ??
    (options.files.length > 0 && pathsBelow(folder).find((each) => isProtected(inspect(each))));
  return path ? [inspect(path)] : [];
}

/** The paths that stand for one write of a command line. */
export function pathsChangedBy(write: FileEffect, project: string): string[] {
  const { kind, named, command } = write;
  const path = viaProject(project, write.path);
  // `find -exec chmod` and the like reach a protected file only in passing, and `chmod +x` takes nothing away.
  const isMinor = kind === "permissions" && (command.parent || /^[ugoa]*\+x$/.test(command.words[1] ?? ""));
  if (command.name === "mkdir" || isMinor) return [];
  // Removing a link leaves its target alone. A partly known path is judged by what is known of it.
  if (!isKnown(path)) return [path];
  return removes(write) ? [...new Set([named, path])] : aliasesOf(project, named);
}

/** The files that the writes of a command line change, move or delete. */
export async function changedByShell(writes: FileEffect[], scope: Scope): Promise<ChangedFile[]> {
  const changes = writes.flatMap((write) =>
    pathsChangedBy(write, scope.project).map((path) => ({ write, path, byHand: isHandEdit(write, writes) })),
  );
  const inspect = await inspector(
    scope,
    changes.flatMap(({ path, byHand }) => (byHand ? path : [])),
  );
  return changes.flatMap(({ write, path, byHand }) => [
    inspect(path, byHand),
    ...(removes(write) ? protectedBelow(path, scope, inspect) : []),
  ]);
}
