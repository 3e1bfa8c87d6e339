import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { readBytes } from "../system/files.ts";
import { logFileNames, logFolder, sizeOf, type StoredEntry } from "./store.ts";

const ENTRY_START = '{"v":';

function parseLine(line: string): StoredEntry[] {
  // After a write that a full disk cut short, the next entry starts in mid-line.
  const json = line.slice(Math.max(0, line.lastIndexOf(ENTRY_START)));
  const entry = ignoringErrors(() => JSON.parse(json) as StoredEntry | null);
  if (entry?.v !== 1 || !Date.parse(entry.time)) return [];
  const { type, session, hook = "", decision = "", ms = 0 } = entry;
  const hasTexts = [type, session, hook, decision].every((each) => typeof each === "string");
  return hasTexts && typeof ms === "number" ? [entry] : [];
}

interface LogReader {
  /** The entries so far, a file at a time, newest file first. Files are read only when reached. */
  backwards: () => Generator<StoredEntry[]>;
  /** The entries written since the reader was opened that it has not yet given. */
  fresh: () => StoredEntry[];
}

export function openLog(project: string): LogReader {
  const folder = logFolder(project);
  const files = (): string[] => logFileNames(folder).map((name) => join(folder, name));
  const readUpTo = new Map(files().map((file) => [file, sizeOf(file)]));

  function readFrom(file: string, start: number): StoredEntry[] {
    const bytes = sizeOf(file) > start && readBytes(file);
    if (!bytes) return [];
    // A line without its end is still being written.
    const end = bytes.lastIndexOf("\n") + 1;
    readUpTo.set(file, end);
    return bytes.toString("utf8", start, end).split("\n").flatMap(parseLine);
  }

  return {
    *backwards() {
      for (const file of files().reverse()) yield readFrom(file, 0);
    },
    fresh: () => files().flatMap((file) => readFrom(file, readUpTo.get(file) ?? 0)),
  };
}
