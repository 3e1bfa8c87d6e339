/** The files that the agent has written and that wait for the formatter, each with its earlier text. */
import { isUtf8 } from "node:buffer";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { changesFile, type FinishedCall, type HookEvent, type ToolCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { projectPath } from "../project/project.ts";
import { fileStamp, readBytes, statOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { followUp } from "../state/background.ts";
import { readState, sessionState, writeState } from "../state/state.ts";
import { mayWrite } from "./call-times.ts";
import { foreseeCall } from "./foresee.ts";
import { hashOf, textAfter } from "./outcome.ts";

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
  /** The `hashOf` what that write alone leaves. Absent where it cannot be worked out in advance. */
  expected?: string;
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

/** Whether the file holds more than the agent's write, as when the person saved it while that waited or ran. */
export function holdsOthersWork({ path, expected }: AgentWrite, bytes = readBytes(path)): boolean {
  return expected !== undefined && bytes !== undefined && hashOf(bytes) !== expected;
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

/** A fix of the agent's work is still the agent's work. */
export function expectRewrite(sessionId: string, path: string, before: Buffer, after: Buffer): void {
  const write = readState<AgentWrite>(fileOf(sessionId, path));
  if (write && !holdsOthersWork(write, before)) saveWrite(sessionId, { ...write, expected: hashOf(after) });
}

/** An edit whose old text is not found fails, or the client matches it loosely: then nothing is known. */
function afterEdit(call: ToolCall, text?: string | null): Buffer | undefined {
  if (call.kind !== "edit" && call.kind !== "write") return undefined;
  const after = textAfter(call, text ?? "");
  return after === text?.replaceAll("\r\n", "\n") ? undefined : Buffer.from(after);
}

/** Keeps the text of each file that the call is about to write, or of the one in `origins` that it first puts there. */
export async function startWrites(
  { sessionId, subagent, call }: HookEvent<"PreToolUse">,
  { project, shared }: EventContext,
  paths: string[],
  origins?: Map<string, string>,
): Promise<void> {
  const isCommand = call.kind === "shell" && paths.length > 0;
  const foreseen = isCommand ? await shared(foreseeCall) : undefined;
  for (const given of paths) {
    const path = projectPath(project, given);
    if (!path) continue;
    const text = textOf(path);
    const result = text === undefined ? text : (foreseen?.get(given)?.at(-1) ?? afterEdit(call, text));
    const expected = Buffer.isBuffer(result) ? hashOf(result) : undefined;
    const last = contentId(path, text);
    const origin = origins?.get(given) ?? given;
    const [earlier, start] =
      origin === given ? [readState<AgentWrite>(fileOf(sessionId, path)), text] : [undefined, textOf(origin)];
    const { before, first } =
      earlier && earlier.first !== last && isAsAgentLeftIt(earlier) && !holdsOthersWork(earlier)
        ? earlier
        : { before: start && (await import("./masks.ts")).storableText(path, start, origin), first: last };
    const writer = { agent: subagent?.id, call: call.id, byEditTool: changesFile(call) };
    saveWrite(sessionId, { path, project, ...writer, before, first, last, expected });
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
