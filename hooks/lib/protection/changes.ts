/** The files that a call changes, whichever tool makes the change. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { aliasesOf, viaProject } from "../project/aliases.ts";
import type { FileEffect } from "../shell/analysis.ts";
import { isKnown } from "../shell/words.ts";
import { isFolder } from "../system/files.ts";
import { pathMatcher } from "../system/path-matcher.ts";
import { displayPath } from "../system/paths.ts";
import { filesBelow } from "../system/walk.ts";
import { type Evidence, generatedEvidence, isBuildOutput } from "./generated.ts";
import { isHandEdit } from "./hand-edits.ts";
import { hookFileBelow, hookFileRole } from "./hook-files.ts";
import { lockfileCommand } from "./lockfiles.ts";

/** A file that a call changes, with the reasons that there may be to leave it alone. */
export interface ChangedFile {
  path: string;
  /** It matches the option `files`, or the option `allow`. */
  isListed: boolean;
  isAllowed: boolean;
  hookFile?: "setup" | "records";
  /** These two are set only for an edit by hand, since the file's own tool may write it. */
  lockfileCommand?: string;
  generated?: Evidence;
  /** These two are set only for the edit tools, since builds write there through the shell all the time. */
  isInstalledPackage?: boolean;
  isBuildOutput?: boolean;
}

interface Scope {
  project: string;
  options: { files: string[]; allow: string[] };
}

type Inspect = (path: string, byHand?: boolean) => ChangedFile;

const INSTALLED_PACKAGE = /(?:^|\/)(?:node_modules|site-packages)\/[^.]/;
const NOT_SEARCHED = /^(?:node_modules|\.git)$/;

async function inspector({ project, options }: Scope): Promise<Inspect> {
  const isListed = await pathMatcher(project, options.files);
  const isAllowed = await pathMatcher(project, options.allow);
  return (path, byHand) => {
    const file = {
      path,
      isListed: isListed(path),
      isAllowed: isAllowed(path),
      hookFile: hookFileRole(project, path),
    };
    if (!byHand || file.isAllowed) return file;
    return { ...file, lockfileCommand: lockfileCommand(path), generated: generatedEvidence(project, path) };
  };
}

/** The file that an edit tool changes: as it is named, and as it is behind any symlink. */
export async function changedByEdit(path: string, scope: Scope): Promise<ChangedFile[]> {
  const { project } = scope;
  const inspect = await inspector(scope);
  const files = aliasesOf(project, path).map((each) => inspect(each, true));
  // A link in node_modules may lead to a workspace's own source, so only the real file counts here.
  const real = files.at(-1)!;
  real.isInstalledPackage = INSTALLED_PACKAGE.test(displayPath(project, real.path)) && existsSync(real.path);
  real.isBuildOutput = isBuildOutput(project, real.path);
  return files;
}

/** The first hook file, or else the first listed file, that goes with a folder. */
function protectedBelow(folder: string, { project, options }: Scope, inspect: Inspect): ChangedFile[] {
  if (!isFolder(folder)) return [];
  const hookFile = hookFileBelow(project, folder);
  if (hookFile) return [inspect(hookFile)];
  if (options.files.length === 0 || NOT_SEARCHED.test(basename(folder))) return [];
  for (const { path } of filesBelow(folder, NOT_SEARCHED)) {
    const file = inspect(path);
    if (file.isListed && !file.isAllowed) return [file];
  }
  return [];
}

/** The files that the writes of a command line change, move or delete. */
export async function changedByShell(writes: FileEffect[], scope: Scope): Promise<ChangedFile[]> {
  const inspect = await inspector(scope);
  return writes.flatMap((write) => {
    const { kind, named, command } = write;
    const path = viaProject(scope.project, write.path);
    // `find -exec chmod` and the like reach a protected file only in passing.
    if (command.name === "mkdir" || (kind === "permissions" && command.parent)) return [];
    const removes = kind === "delete" || kind === "move";
    // Removing a link leaves its target alone. A partly known path is judged by what is known of it.
    const paths = !isKnown(path)
      ? [path]
      : removes
        ? [...new Set([named, path])]
        : aliasesOf(scope.project, named);
    const byHand = isHandEdit(write, writes);
    return paths.flatMap((each) => [
      inspect(each, byHand),
      ...(removes ? protectedBelow(each, scope, inspect) : []),
    ]);
  });
}
