import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { hasCode, ignoringErrors } from "./errors.ts";
import { realPath } from "./paths.ts";

/** A bit of a file's mode. */
export const OWNER_MAY_WRITE = 0o200;

/** Undefined for a path that leads nowhere, or may not be followed. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, "ENOTDIR", "ELOOP", "EACCES")) return undefined;
    throw error;
  }
}

/** When the file was last written, in milliseconds. 0 where there is none. */
export const modifiedAt = (path: string): number => statOf(path)?.mtimeMs ?? 0;

/** A file's bytes, or undefined when there is no such file. */
export function readBytes(path: string): Buffer | undefined {
  try {
    // Most look-ups on the hot path miss, and a thrown error costs ten times this check.
    return statSync(path, { throwIfNoEntry: false }) && readFileSync(path);
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return undefined;
    throw error;
  }
}

export function sameBytes(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other;
}

/** A UTF-8 file's text without its byte order mark, or undefined when there is no such file. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Windows refuses while another process, such as a virus scanner, has the file open. */
function replace(target: string, draft: string, retries = process.platform === "win32" ? 20 : 0): void {
  try {
    renameSync(draft, target);
  } catch (error) {
    if (retries === 0 || !hasCode(error, "EPERM", "EBUSY", "EACCES")) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 25);
    replace(target, draft, retries - 1);
  }
}

/** False where this user may not give a file away. */
function giveOwner(draft: string, { uid, gid }: Stats): boolean {
  const own = statSync(draft);
  try {
    if (own.uid !== uid || own.gid !== gid) chownSync(draft, uid, gid);
    return true;
  } catch (error) {
    if (hasCode(error, "EPERM", "EINVAL", "ENOTSUP", "ENOSYS")) return false;
    throw error;
  }
}

/** Cuts the file to size afterwards, so that it is never empty and keeps its space on a full disk. */
function overwrite(target: string, content: string | Uint8Array, mode?: number): void {
  writeFileSync(target, content, { flag: "r+" });
  truncateSync(target, Buffer.byteLength(content));
  if (mode !== undefined && (statSync(target).mode ^ mode) & 0o7777) chmodSync(target, mode);
}

/** Has `finish` put a draft beside `target` in its place. */
function throughDraft(
  target: string,
  content: string | Uint8Array,
  mode: number | undefined,
  finish: (draft: string) => void,
): void {
  // The start of the name is enough, and the whole of a long one would leave no room for the ending.
  const stem = join(dirname(target), basename(target).slice(0, 50));
  const draft = `${stem}.${process.pid}-${Math.random().toString(36).slice(2)}.hookpack.tmp`;
  if (!existsSync(dirname(target))) mkdirSync(dirname(target), { recursive: true });
  try {
    writeFileSync(draft, content, { mode, flag: "wx" });
    finish(draft);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** Replaces one of hookpack's own files in one step. Only its owner can read it. */
export function writePrivate(path: string, content: string | Uint8Array): void {
  throughDraft(path, content, 0o600, (draft) => replace(path, draft));
}

/**
 * Replaces a file in one step, through a symlink, keeping its owner, and its mode unless one is given.
 * Where a new file would split a hard link or have another owner, the old one is overwritten instead.
 * write-file-atomic does much the same, but takes longer to load than a quiet hook may run.
 */
export function writeAtomic(path: string, content: string | Uint8Array, mode?: number): void {
  const target = realPath(path);
  const old = statSync(target, { throwIfNoEntry: false });
  const finalMode = mode ?? old?.mode;
  throughDraft(target, content, finalMode, (draft) => {
    if (old?.isFile() && (old.nlink > 1 || !giveOwner(draft, old))) {
      // The draft has shown that the disk has room.
      rmSync(draft);
      return overwrite(target, content, mode);
    }
    if (finalMode !== undefined) chmodSync(draft, finalMode);
    replace(target, draft);
  });
}

const SMALL_FILE_BYTES = 1 << 20;

/** For a guard's quick look: undefined for what is missing, large, unreadable or no plain file. */
export function readSmallText(path: string): string | undefined {
  const stats = ignoringErrors(() => statOf(path));
  return stats?.isFile() && stats.size <= SMALL_FILE_BYTES ? ignoringErrors(() => readText(path)) : undefined;
}

/** Also behind a symlink. False for what cannot be reached. */
export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** The first bytes of a file, however large it is. */
export function readStart(path: string, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  const file = openSync(path, "r");
  try {
    return bytes.subarray(0, readSync(file, bytes));
  } finally {
    closeSync(file);
  }
}

/** A text that differs once the file is written, replaced, created or removed. */
export function fileStamp(path: string): string {
  const stats = ignoringErrors(() => statOf(path));
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : "";
}

const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** The text that `tsc` sees: UTF-16 after that byte order mark, else UTF-8. */
export function sourceText(bytes: Buffer): string {
  return new TextDecoder(ENCODING_BY_MARK[bytes.toString("hex", 0, 2)]).decode(bytes);
}

export function readSource(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && sourceText(bytes);
}
