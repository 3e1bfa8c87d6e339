/**
 * What the sandbox keeps in the project. A file is named by its path from the project's root.
 *
 *   .hookpack/sandbox/<name>        the agent's copy
 *   .hookpack/sandbox-base/<hash>   the real file as it was when the copy began, for merging
 */
import { existsSync, lstatSync, mkdirSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { isDraft, writeUserFile } from "../state/drafts.ts";
import { readBytes, readText, sameBytes } from "../system/files.ts";
import { sha256 } from "../system/hash.ts";
import { overlayFolder } from "../project/overlay.ts";
import { ancestors, isInside, realPath, toPosix } from "../system/paths.ts";

const FORMAT = "1";
const NEW_FILE_MODE = 0o644;

export interface SandboxFile {
  name: string;
  real: string;
  copy: string;
  base: string;
}

/** The real file, copy and base that go by `name`. */
export function sandboxFile(project: string, name: string): SandboxFile {
  return {
    name,
    real: join(project, name),
    copy: join(overlayFolder(project), name),
    base: join(project, ".hookpack", "sandbox-base", sha256(name)),
  };
}

function formatFile(project: string): string {
  return join(project, ".hookpack", "sandbox-format");
}

function checkFormat(project: string): void {
  const format = readText(formatFile(project))?.trim() ?? FORMAT;
  if (format !== FORMAT) throw new Error(`This sandbox has format ${format}. Update hookpack to open it.`);
}

/** Makes the overlay, private because it may hold copies of private files, and hidden from git. */
export function openOverlay(project: string): void {
  checkFormat(project);
  const folder = overlayFolder(project);
  if (realPath(folder) !== overlayFolder(realPath(project)))
    throw new Error(`${folder} is a symlink. Remove it.`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (existsSync(formatFile(project))) return;
  writeUserFile(join(dirname(folder), ".gitignore"), "*\n");
  writeUserFile(formatFile(project), `${FORMAT}\n`);
}

function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name),
  );
}

export function allCopies(project: string): SandboxFile[] {
  const folder = overlayFolder(project);
  if (!existsSync(folder)) return [];
  checkFormat(project);
  const names = filesBelow(folder)
    .filter((path) => !isDraft(path))
    .map((path) => toPosix(relative(folder, path)));
  return names.sort().map((name) => sandboxFile(project, name));
}

export function isExecutable(path: string): boolean {
  return ((statSync(path, { throwIfNoEntry: false })?.mode ?? 0) & 0o100) !== 0;
}

/** Whether the agent has done anything to the copy. One that was only read is not a change. */
export function isChanged({ copy, base }: SandboxFile): boolean {
  const entry = lstatSync(copy, { throwIfNoEntry: false });
  if (!entry?.isFile()) return entry?.isSymbolicLink() ?? false;
  return !sameBytes(readBytes(copy), readBytes(base)) || isExecutable(copy) !== isExecutable(base);
}

/** The changes that wait for review. */
export function changedCopies(project: string): SandboxFile[] {
  return allCopies(project).filter(isChanged);
}

/** Notes the real file's present state before a write that will make the copy by itself. */
export function recordBase(project: string, file: SandboxFile, mode = NEW_FILE_MODE): void {
  openOverlay(project);
  // Copilot's create tool makes no folders.
  mkdirSync(dirname(file.copy), { recursive: true });
  const bytes = readBytes(file.real);
  if (bytes) writeUserFile(file.base, bytes, mode);
  else rmSync(file.base, { force: true });
}

/** Makes the copy, or brings an untouched one up to date. There is none if there is no real file. */
export function ensureCopy(project: string, file: SandboxFile): void {
  const real = statSync(file.real, { throwIfNoEntry: false });
  if (!real?.isFile() || isChanged(file) || sameBytes(readBytes(file.copy), readBytes(file.real))) return;
  // Remove the old copy first: if this process is killed, it would look like an edit of the new base.
  rmSync(file.copy, { force: true });
  recordBase(project, file, real.mode | 0o200);
  writeUserFile(file.copy, readBytes(file.base)!, real.mode | 0o200);
}

export function dropCopy(project: string, { copy, base }: SandboxFile): void {
  rmSync(copy, { force: true });
  rmSync(base, { force: true });
  const overlay = overlayFolder(project);
  for (const folder of ancestors(dirname(copy))) {
    if (folder === overlay || !isInside(overlay, folder) || readdirSync(folder).length > 0) return;
    rmdirSync(folder);
  }
}
