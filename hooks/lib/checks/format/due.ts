/** Which of the agent's writes are ready for the formatter. */
import { readRecords } from "../../changes/ledger.ts";
import { pastCalls } from "../../clients/transcript.ts";
import { changesFile, type HookEvent } from "../../api/events.ts";
import { type FinishedEdit, textBefore } from "../../changes/edits.ts";
import { unmaskSecrets } from "../../changes/masks.ts";
import {
  type AgentWrite,
  contentId,
  finishWrites,
  forgetWrite,
  holdsOthersWork,
  isAsAgentLeftIt,
  readWrites,
  saveWrite,
} from "../../changes/writes.ts";
import { projectPath } from "../../project/project.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { readBytes, statOf } from "../../system/files.ts";
import { committedText, type GitStanding, gitStates } from "./git-state.ts";

/** A file of the project that the agent has written. */
interface WrittenFile {
  path: string;
  /** Its text before that: null for a new file, undefined if nobody knows. */
  before: () => string | null | undefined;
  byEditTool: boolean;
  /** Takes it off the list. With `retry`, the agent's lines are formatted after its next write to the file. */
  done?: (retry: boolean) => void;
}

export interface DueFile extends WrittenFile {
  gitState: () => GitStanding;
}

/** The file's text with `edits` taken back, if they leave no doubt. */
function reversed(path: string, edits: FinishedEdit[]): string | null | undefined {
  return edits.length > 0 ? edits.reduceRight(textBefore, readBytes(path)?.toString()) : undefined;
}

/** The text before `edits`, for a file whose earlier text was not kept. */
function earlierText(path: string, edits: FinishedEdit[], mayBeNew: boolean): string | null | undefined {
  const text = reversed(path, edits);
  if (text !== undefined) return text;
  return committedText(path) ?? (mayBeNew && edits.some(({ kind }) => kind === "write") ? null : undefined);
}

function settle({ name, sessionId }: HookEvent, write: AgentWrite, retry: boolean): void {
  const last = contentId(write.path);
  // The batch will still report an edit that was formatted before a commit, and must find nothing left to do.
  if (name === "PreToolUse" && write.call !== undefined)
    saveWrite(sessionId, { ...write, before: undefined, first: last, last });
  else if (retry) saveWrite(sessionId, { ...write, call: undefined, last, tried: true });
  else forgetWrite(sessionId, write.path);
}

/** The recorded writes that are `wanted` and that nobody else has changed since. */
function recordedFiles(
  event: HookEvent,
  project: string,
  wanted: (write: AgentWrite) => boolean,
  editsOf: (path: string) => FinishedEdit[] = () => [],
): WrittenFile[] {
  return readWrites(event.sessionId).flatMap((write) => {
    const { path, before, byEditTool } = write;
    if (write.project !== project || !wanted(write)) return [];
    if (!isAsAgentLeftIt(write) || write.first === contentId(path)) {
      // An open call may be about to write.
      if (write.call === undefined) forgetWrite(event.sessionId, path);
      return [];
    }
    const earlier: WrittenFile["before"] = () => {
      if (holdsOthersWork(write)) return reversed(path, editsOf(path));
      return before === undefined
        ? earlierText(path, editsOf(path), false)
        : before && unmaskSecrets(path, before);
    };
    return write.tried
      ? []
      : { path, byEditTool, before: earlier, done: (retry) => settle(event, write, retry) };
  });
}

function editedFiles(event: HookEvent<"PostToolBatch">, project: string): WrittenFile[] {
  const edits = event.calls.filter(changesFile).filter(({ failed }) => !failed);
  const editsOf = (path: string): FinishedEdit[] =>
    edits.filter((edit) => projectPath(project, edit.path) === path);
  const isOfBatch = ({ path, call, agent, byEditTool }: AgentWrite): boolean =>
    call === undefined && ((byEditTool && agent === event.subagent?.id) || editsOf(path).length > 0);
  // Without PreToolUse or a state folder there are no records, and the edits themselves tell what they changed.
  const records = ignoringErrors(() => readWrites(event.sessionId)) ?? [];
  const unrecorded = edits
    .filter(({ id }) => !records.some(({ call }) => call === id))
    .flatMap(({ path }) => projectPath(project, path) ?? [])
    .filter((path) => !records.some((write) => write.path === path));
  ignoringErrors(() => finishWrites(event));
  return [
    ...(ignoringErrors(() => recordedFiles(event, project, isOfBatch, editsOf)) ?? []),
    ...[...new Set(unrecorded)].map((path) => ({
      path,
      byEditTool: true,
      before: () => earlierText(path, editsOf(path), true),
    })),
  ];
}

/** For a hook that is wired to the end of the turn alone: the files that are as an edit tool left them. */
function unannouncedEdits({ sessionId, transcriptPath, cwd }: HookEvent, project: string): WrittenFile[] {
  if (readRecords(sessionId, project).seesCalls) return [];
  const paths = pastCalls(transcriptPath, cwd).flatMap(({ call, start, end }) => {
    const path = changesFile(call) && projectPath(project, call.path);
    const changed = (path && statOf(path)?.ctimeMs) || 0;
    return path && start <= changed && changed <= end ? path : [];
  });
  return [...new Set(paths)].map((path) => ({
    path,
    byEditTool: true,
    before: () => committedText(path) ?? null,
  }));
}

/** After a batch, its edits. Before a call, all finished writes. At the end of a turn, this agent's writes. */
function writtenFiles(event: HookEvent, project: string): WrittenFile[] {
  if (event.name === "PostToolBatch") return editedFiles(event, project);
  // This agent's edit earlier in the same batch is done, though still open. Another agent's may be under way.
  const isDue = ({ call, agent }: AgentWrite): boolean =>
    agent === event.subagent?.id || (event.name === "PreToolUse" && call === undefined);
  return [
    ...recordedFiles(event, project, isDue),
    ...(event.name === "Stop" ? unannouncedEdits(event, project) : []),
  ];
}

export function dueFiles(event: HookEvent, project: string): DueFile[] {
  const files = writtenFiles(event, project);
  const stateOf = gitStates(files.map(({ path }) => path));
  return files.map((file) => ({ ...file, gitState: () => stateOf(file.path) }));
}
