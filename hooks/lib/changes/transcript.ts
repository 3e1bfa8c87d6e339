/** For a hook that is wired to no tool event: when the calls ran, by the client's own record. */
import { readText } from "../system/files.ts";
import { canWrite, type Window, wordsOf } from "./call-times.ts";

interface Block {
  type?: string;
  id?: string;
  name?: string;
  input?: { command?: string; file_path?: string; notebook_path?: string };
  tool_use_id?: string;
}

/** It is never stored, so it may hold the whole command. */
type TranscriptWindow = Window & { command: string };

const WRITERS = /^(?:Bash|PowerShell|Edit|Write|NotebookEdit|Agent)$/;
// File times lag the client's clock by up to one tick.
const TICK_MS = 10;

function parseLine(line: string): { time: number; blocks: Block[] } | undefined {
  try {
    const { timestamp, message } = JSON.parse(line) as { timestamp: string; message: { content: unknown } };
    return { time: Date.parse(timestamp), blocks: Array.isArray(message.content) ? message.content : [] };
  } catch {
    // The client may be writing this line.
    return undefined;
  }
}

/** The calls that can write and that ended after `since`. */
export function transcriptWindows(transcript: string, since: number): TranscriptWindow[] {
  const windows = new Map<string | undefined, TranscriptWindow>();
  for (const line of readText(transcript)?.split("\n") ?? []) {
    const { time = 0, blocks = [] } = (line.includes('"tool_use') && parseLine(line)) || {};
    for (const { type, id, name = "", input = {}, tool_use_id } of blocks) {
      const finished = type === "tool_result" && windows.get(tool_use_id);
      if (finished) finished.end = time;
      if (type !== "tool_use" || !WRITERS.test(name) || (input.command && !canWrite(input.command))) continue;
      const command = input.command ?? input.file_path ?? input.notebook_path ?? "";
      windows.set(id, { start: time - TICK_MS, end: Infinity, words: wordsOf(command), command });
    }
  }
  return [...windows.values()].filter(({ end }) => end > since);
}
