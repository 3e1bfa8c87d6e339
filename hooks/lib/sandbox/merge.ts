/** What applying one copy would do to the real file. Nothing here writes to the project. */
import { spawnSync } from "node:child_process";
import { lstatSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { readBytes, sameBytes } from "../system/files.ts";
import { ancestors, isInside, realPath } from "../system/paths.ts";
import { listSome } from "../system/text.ts";
import { isExecutable, type SandboxFile } from "./store.ts";

export interface Ready {
  file: SandboxFile;
  state: "new" | "modified" | "merged" | "same";
  /** The real file as it was read for this plan. */
  before: Buffer | undefined;
  after: Buffer;
  mode: number;
}

export interface Conflict {
  file: SandboxFile;
  state: "conflict";
  reason: string;
}

export type Plan = Ready | Conflict;

const MARKER_SIZE = 31;

/** The real file's lines at which the conflicts in git's output start. */
function conflictLines(merged: string): string[] {
  const starts: string[] = [];
  let line = 1;
  let inCopy = false;
  for (const text of merged.split("\n")) {
    if (text.startsWith("<".repeat(MARKER_SIZE))) starts.push(String(line));
    else if (/^(\|{31}|={31})/.test(text)) inCopy = true;
    else if (text.startsWith(">".repeat(MARKER_SIZE))) inCopy = false;
    else if (!inCopy) line++;
  }
  return starts;
}

function mergeText({ real, base, copy }: SandboxFile): Buffer | string {
  const args = ["merge-file", "--stdout", `--marker-size=${MARKER_SIZE}`, real, base, copy];
  const { status, stdout, error } = spawnSync("git", args, { maxBuffer: 1 << 30, windowsHide: true });
  if (error) return `the real file has changed too, and merging needs git (${error.message})`;
  if (status === 0) return stdout;
  const lines = conflictLines(stdout.toString("latin1"));
  return lines.length > 0
    ? `both sides changed line ${listSome(lines)}`
    : "both sides changed this binary file";
}

function obstacle(project: string, { real, copy, name }: SandboxFile): string | undefined {
  if (!lstatSync(copy).isFile()) return "the copy is not a plain file";
  if (name.toLowerCase().split("/").includes(".git")) return "it lies inside .git";
  if (!isInside(realPath(project), realPath(real))) return "the real path leads out of the project";
  const nearest = ancestors(dirname(real))
    .reverse()
    .find((folder) => statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false);
  if (nearest) return `${nearest} is a file, not a folder`;
  return statSync(real, { throwIfNoEntry: false })?.isFile() === false
    ? "the real path is not a file"
    : undefined;
}

// The real file keeps its own mode, unless the agent made the copy executable or took that away.
function finalMode({ real, copy, base }: SandboxFile): number {
  const { mode } = statSync(real, { throwIfNoEntry: false }) ?? statSync(copy);
  if (isExecutable(copy) === isExecutable(base)) return mode;
  return isExecutable(copy) ? mode | ((mode & 0o444) >> 2) : mode & ~0o111;
}

/** With `force`, the copy wins wherever the two sides cannot be merged. */
export function planApply(project: string, file: SandboxFile, force = false): Plan {
  const blocked = obstacle(project, file);
  if (blocked) return { file, state: "conflict", reason: blocked };
  const [before, base, copy] = [readBytes(file.real), readBytes(file.base), readBytes(file.copy)!];
  const ready = (state: Ready["state"], after: Buffer): Ready => ({
    file,
    state,
    before,
    after,
    mode: finalMode(file),
  });
  const taken = (): Ready => ready(before ? "modified" : "new", copy);
  if (sameBytes(before, copy))
    return finalMode(file) === statSync(file.real).mode ? ready("same", copy) : taken();
  if (sameBytes(before, base)) return taken();

  let result: Buffer | string;
  if (!before) result = "the real file has been deleted";
  else if (!base) result = "a different real file has this name";
  else result = mergeText(file);
  if (typeof result !== "string") return ready("merged", result);
  return force ? taken() : { file, state: "conflict", reason: result };
}
