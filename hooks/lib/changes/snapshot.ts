/** A project's files at one moment: in a repository those that differ from HEAD, elsewhere all of them. */
import { statSync } from "node:fs";
import { fileStamp, readSource, statOf } from "../system/files.ts";
import { git } from "../system/git.ts";
import { projectRepository } from "../project/repository.ts";
import { homeFolder, isInside, realPath } from "../system/paths.ts";
import { projectFiles } from "../project/project-files.ts";
import { readState, writeState } from "../state/state.ts";
import type { Ledger } from "./ledger.ts";
import { committedTexts, readStatus, unfinishedMerge } from "./repository.ts";
import { isSource, UNKNOWN, type Version } from "./versions.ts";
import { snapshotFile } from "./call-times.ts";

export interface Snapshot {
  time: number;
  root?: string;
  head?: string;
  merging?: ReturnType<typeof unfinishedMerge>;
  files: Record<string, [stamp: string, version: Version, isUntracked?: boolean]>;
}

const MAX_KEPT_BYTES = 64 << 20;
const SLOW_GIT_MS = 500;

export function lastSnapshot({ folder }: Ledger): Snapshot | undefined {
  return readState<Snapshot>(snapshotFile(folder));
}

export function takeSnapshot(ledger: Ledger, last?: Snapshot): Snapshot {
  const { project, folder, versions } = ledger;
  // Taking the lock has just touched the folder, so its mtime is now, by the file system's own clock.
  const time = statSync(folder).mtimeMs;
  const start = Date.now();
  const status = readStatus(project);
  ledger.isGitSlow = Date.now() - start > SLOW_GIT_MS;
  const merging = status && unfinishedMerge(project, status);
  const snapshot: Snapshot = { time, root: status?.root, head: status?.head, merging, files: {} };
  // A home folder is no project: nothing in it is copied until an edit is about to change it.
  const home = homeFolder();
  let room = home && isInside(realPath(project), realPath(home)) ? -1 : MAX_KEPT_BYTES;
  const untracked = new Set(status?.untracked);
  for (const path of status?.dirty ?? projectFiles(project)) {
    const stamp = fileStamp(path);
    const known = last?.files[path];
    if (isSource(path)) room -= statOf(path)?.size ?? 0;
    const version =
      known?.[0] === stamp ? known[1] : stamp && room < 0 ? UNKNOWN + stamp : versions.onDisk(path);
    snapshot.files[path] = [stamp, version, untracked.has(path)];
  }
  writeState(snapshotFile(folder), snapshot);
  return snapshot;
}

/** Each file's version at its commit, with the line ends that a checkout gives it. */
export function committedVersions(
  ledger: Ledger,
  root: string,
  wanted: Map<string, string>,
): Map<string, Version> {
  const sources = new Map([...wanted].filter(([path]) => isSource(path)));
  const versions = new Map<string, Version>([...wanted.keys()].map((path) => [path, UNKNOWN]));
  for (const [path, text] of committedTexts(root, sources)) {
    const isConverted =
      text && !text.includes("\r\n") && statOf(path)?.isFile() && readSource(path)?.includes("\r\n");
    versions.set(path, ledger.versions.ofText(path, isConverted ? text.replaceAll("\n", "\r\n") : text));
  }
  return versions;
}

/** The versions that `paths` had when `snapshot` was taken. */
export function versionsIn(ledger: Ledger, snapshot: Snapshot, paths: string[]): Map<string, Version> {
  const { root, head, files } = snapshot;
  const versions = new Map(paths.map((path) => [path, files[path]?.[1] ?? null]));
  if (!root || !head) return versions;
  const clean = new Map(paths.filter((path) => !files[path]).map((path) => [path, head]));
  return new Map([...versions, ...committedVersions(ledger, root, clean)]);
}

/** Stands in for a snapshot that was never taken. */
export function snapshotOfHead({ project }: Ledger): Snapshot {
  const root = projectRepository(project);
  const head = root && git(project, ["rev-parse", "--verify", "--quiet", "HEAD"])?.trim();
  return { time: 0, root, head, files: {} };
}
