/** The files that the agent has written and that wait for the formatter, each with its earlier text. */
import { isUtf8 } from "node:buffer";
import { existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readBytes, statOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { fileStamp } from "../../system/stamp.ts";
import { readState, sessionState, writeState } from "../../state/state.ts";

export const MAX_BYTES = 2 << 20;

export interface Write {
  path: string;
  project: string;
  agent?: string;
  /** With its credentials masked. Null for a new file. Absent for a text that is not kept: large, binary or secret. */
  before?: string | null;
  /** The file's fingerprint before the agent's first write, and after its latest. */
  first: string;
  last: string;
  /** The id of the call that is writing now. */
  call?: string;
  byEditTool: boolean;
  /** The formatter could not handle it. It waits for the agent's next write, which may mend that. */
  tried?: boolean;
}

const folderOf = (sessionId: string): string => sessionState(sessionId, "writes-1");
const fileOf = (sessionId: string, path: string): string => join(folderOf(sessionId), shortHash(path));

const announcedMark = (sessionId: string): string => join(folderOf(sessionId), ".announced");

/** False for a script that is not wired to PreToolUse, and so has no records. */
export const areCallsAnnounced = (sessionId: string): boolean => existsSync(announcedMark(sessionId));

export function noteAnnouncement(sessionId: string): void {
  if (!areCallsAnnounced(sessionId)) writeFileSync(announcedMark(sessionId), "");
}

function textOf(path: string): string | null | undefined {
  const stats = statOf(path);
  if (!stats) return null;
  const bytes = stats.isFile() && stats.size <= MAX_BYTES ? readBytes(path) : undefined;
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

export function fingerprint(path: string, text = textOf(path)): string {
  return typeof text === "string" ? shortHash(text) : fileStamp(path);
}

/** False once someone else has changed the file: the person, a test run or git. */
export function isAsAgentLeftIt(write: Write): boolean {
  return write.call !== undefined || write.last === fingerprint(write.path);
}

export function readWrites(sessionId: string): Write[] {
  const folder = folderOf(sessionId);
  return readdirSync(folder)
    .flatMap((name) => (name.includes(".") ? [] : (readState<Write>(join(folder, name)) ?? [])))
    .sort((a, b) => a.path.localeCompare(b.path));
}

export function saveWrite(sessionId: string, write: Write): void {
  writeState(fileOf(sessionId, write.path), write);
}

export function forgetWrite(sessionId: string, path: string): void {
  rmSync(fileOf(sessionId, path), { force: true });
}

async function withoutSecrets(path: string, text: string): Promise<string | undefined> {
  const { secretFileKind } = await import("../../secrets/secret-files.ts");
  return secretFileKind(path) ? undefined : (await import("../../changes/masks.ts")).maskSecrets(path, text);
}

export async function startWrite(
  sessionId: string,
  start: Pick<Write, "path" | "project" | "agent" | "call" | "byEditTool">,
): Promise<void> {
  const text = textOf(start.path);
  const last = fingerprint(start.path, text);
  const earlier = readState<Write>(fileOf(sessionId, start.path));
  const { before, first } =
    earlier && earlier.first !== last && isAsAgentLeftIt(earlier)
      ? earlier
      : { before: text && (await withoutSecrets(start.path, text)), first: last };
  saveWrite(sessionId, { ...start, before, first, last });
}

/** If the call never `ran`, what happened to the file meanwhile was someone else's doing. */
export function finishWrite(sessionId: string, write: Write, ran: boolean): void {
  const last = ran ? fingerprint(write.path) : write.last;
  if (last === write.first) forgetWrite(sessionId, write.path);
  else saveWrite(sessionId, { ...write, call: undefined, last });
}
