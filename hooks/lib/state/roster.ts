/** The processes that hookpack keeps running for this user: a file for each, whose time says when it was last used. */
import { readdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { modifiedAt } from "../system/files.ts";
import { processTable, withDescendants } from "../system/processes.ts";
import { privateFolder, readState, stateRoot, writeState } from "./state.ts";

export interface Enrolment {
  /** Also a word of its command line, by which a later process with the same id is told from it. */
  role: "Resident" | "worker" | "service";
  project: string;
  /** A service's hook. */
  hook?: string;
}

export interface KeptProcess extends Enrolment {
  pid: number;
  /** With the tools that it has started. */
  bytes: number;
  /** In the future while it is at work. */
  usedAt: number;
}

const FOLDER = "processes";

const fileOf = (pid: number): string => join(stateRoot(), FOLDER, String(pid));

// A process does its work even where the state folder cannot be used.
export function enrol(pid: number, enrolment: Enrolment): void {
  ignoringErrors(() => writeState(join(privateFolder(FOLDER), String(pid)), enrolment));
}

export function markUsed(pid: number, time = Date.now()): void {
  ignoringErrors(() => utimesSync(fileOf(pid), time / 1000, time / 1000));
}

export function strikeOff(pid: number): void {
  ignoringErrors(() => rmSync(fileOf(pid)));
}

/** The least recently used comes first. Those that have ended are struck off. */
export async function keptProcesses(): Promise<KeptProcess[]> {
  const pids = (ignoringErrors(() => readdirSync(join(stateRoot(), FOLDER))) ?? [])
    .map(Number)
    .filter(Boolean);
  const table = await processTable();
  const found = pids.flatMap((pid) => {
    const enrolment = readState<Enrolment>(fileOf(pid));
    const row = table.find((each) => each.pid === pid);
    const mark = enrolment?.role === "Resident" ? "loader Resident" : `${enrolment?.role} --project`;
    if (!enrolment || !row?.command.replaceAll('"', "").includes(mark)) {
      strikeOff(pid);
      return [];
    }
    // The others' children are on the roster themselves.
    const own = enrolment.role === "service" ? withDescendants(table, [row]) : [row];
    const bytes = own.reduce((sum, each) => sum + each.bytes, 0);
    const usedAt = modifiedAt(fileOf(pid));
    return { ...enrolment, pid, bytes, usedAt };
  });
  return found.sort((a, b) => a.usedAt - b.usedAt);
}
