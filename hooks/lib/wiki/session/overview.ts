/** What a session's start needs to know of the vault. It is worked out again only when a file has changed. */
import { readState, writeState } from "../../state/state.ts";
import { statOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { SETTLED_MS, withPrivateFile } from "../file-cache.ts";
import type { Vault } from "../vault.ts";

export interface Overview {
  pages: number;
  pending: number;
  stale: string[];
  handoff?: { file: string; updated: string; text: string };
  /** The index lines of the newest pages, and how many lines there are in all. */
  newest: string[];
  listed: number;
  /** The files for Stop to watch. */
  watched: string[];
  isSmall: boolean;
}

interface Saved {
  overview: Overview;
  /** All that it was worked out from. A folder's time changes when a file in it comes, goes or is renamed. */
  paths: string[];
  stamp: number;
}

const changeTimes = (paths: string[]): number[] => paths.map((path) => statOf(path)?.ctimeMs ?? 0);
const sum = (times: number[]): number => times.reduce((total, time) => total + time, 0);

/** The vault's counts, stale pages, handoff and newest pages. */
export async function readOverview(vault: Vault): Promise<Overview> {
  const name = `overview-1-${shortHash(`${vault.root} ${vault.project} ${vault.scene}`)}.json`;
  const saved = withPrivateFile(vault, name, readState<Saved>);
  if (saved && saved.stamp === sum(changeTimes(saved.paths))) return saved.overview;

  const settled = Date.now() - SETTLED_MS;
  const { overview, paths } = (await import("./digest.ts")).workOutOverview(vault);
  const times = changeTimes(paths);
  if (times.every((time) => time < settled))
    withPrivateFile(vault, name, (path) => writeState(path, { overview, paths, stamp: sum(times) }));
  return overview;
}
