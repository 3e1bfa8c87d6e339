/** The files that the agent has written and that wait for the formatter, each with its earlier text. */
import { isUtf8 } from "node:buffer";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changesFile, type FinishedCall, type HookEvent } from "../api/events.ts";
import { projectPath } from "../project/project.ts";
import { readBytes, statOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { fileStamp } from "../system/stamp.ts";
import { followUp } from "../state/background.ts";
import { readState, sessionState, writeState } from "../state/state.ts";
import { mayWrite } from "./call-times.ts";

export const MAX_BYTES = 2 << 20;

export interface AgentWrite {
  path: string;
  project: string;
  agent?: string;
  /** With its credentials masked. Null for a new file. Absent for a text that is not kept: large, binary or secret. */
  before?: string | null;
  /** The file's `contentId` before the agent's first write, and after its latest. */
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

function textOf(path: string): string | null | undefined {
  const stats = statOf(path);
  if (!stats) return null;
  const bytes = stats.isFile() && stats.size <= MAX_BYTES ? readBytes(path) : undefined;
  return bytes && isUtf8(bytes) ? bytes.toString() : undefined;
}

export function contentId(path: string, text = textOf(path)): string {
  return typeof text === "string" ? shortHash(text) : fileStamp(path);
}

/** False once someone else has changed the file: the person, a test run or git. */
export function isAsAgentLeftIt(write: AgentWrite): boolean {
  return write.call !== undefined || write.last === contentId(write.path);
}

export function readWrites(sessionId: string): AgentWrite[] {
  const folder = folderOf(sessionId);
  return readdirSync(folder)
    .flatMap((name) => (name.includes(".") ? [] : (readState<AgentWrite>(join(folder, name)) ?? [])))
    .sort((a, b) => a.path.localeCompare(b.path));
}

export function saveWrite(sessionId: string, write: AgentWrite): void {
  writeState(fileOf(sessionId, write.path), write);
}

export function forgetWrite(sessionId: string, path: string): void {
  rmSync(fileOf(sessionId, path), { force: true });
}

async function withoutSecrets(path: string, text: string): Promise<string | undefined> {
  const { secretFileKind } = await import("../secrets/secret-files.ts");
  return secretFileKind(path) ? undefined : (await import("./masks.ts")).maskSecrets(path, text);
}

/** Keeps the present text of each file that the call is about to write. */
export async function startWrites(
  { sessionId, subagent, call }: HookEvent<"PreToolUse">,
  project: string,
  paths: string[],
): Promise<void> {
  for (const path of paths.flatMap((each) => projectPath(project, each) ?? [])) {
    const text = textOf(path);
    const last = contentId(path, text);
    const earlier = readState<AgentWrite>(fileOf(sessionId, path));
    const { before, first } =
      earlier && earlier.first !== last && isAsAgentLeftIt(earlier)
        ? earlier
        : { before: text && (await withoutSecrets(path, text)), first: last };
    const writer = { agent: subagent?.id, call: call.id, byEditTool: changesFile(call) };
    saveWrite(sessionId, { path, project, ...writer, before, first, last });
    if (call.kind === "shell") followUp({ call, subagent });
  }
}

/** If the call never `ran`, what happened to the file meanwhile was someone else's doing. */
function finishWrite(sessionId: string, write: AgentWrite, ran: boolean): void {
  const last = ran ? contentId(write.path) : write.last;
  if (last === write.first) forgetWrite(sessionId, write.path);
  else saveWrite(sessionId, { ...write, call: undefined, last });
}

/** Notes how these calls have left their files. */
export function finishWrites({ sessionId, calls }: { sessionId: string; calls: FinishedCall[] }): void {
  if (!calls.some((call) => mayWrite(call) || changesFile(call))) return;
  for (const write of readWrites(sessionId)) {
    const call = calls.findLast(({ id }) => id === write.call);
    // A command that fails may still have written. An edit that fails may follow one that did not.
    const isEdited = calls.some(
      (each) => changesFile(each) && !each.failed && projectPath(write.project, each.path) === write.path,
    );
    if (call || isEdited)
      finishWrite(sessionId, write, isEdited || !(call!.declined || (write.byEditTool && call!.failed)));
  }
}

/** Closes the calls that are still open when the person speaks: they were refused or interrupted. */
export function abandonWrites({ sessionId, fromPerson }: HookEvent<"UserPromptSubmit">): void {
  for (const write of fromPerson ? readWrites(sessionId) : []) {
    if (write.call !== undefined && !write.agent) finishWrite(sessionId, write, false);
  }
}
