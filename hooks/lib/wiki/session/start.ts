/** A session's start. The YAML parser and lint are loaded only when there is work for them. */
import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { readState, writeState } from "../../state/state.ts";
import { statOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { extractName, inboxExtracts } from "../conversation/inbox.ts";
import { SETTLED_MS, withPrivateFile } from "../file-cache.ts";
import type { Vault, VaultSettings } from "../vault.ts";
import { knownFaultsFile, startWatching } from "../watch.ts";
import type { Overview, overviewOf } from "./overview.ts";

type Worked = ReturnType<typeof overviewOf>;

const TOOL_LINE = /^- `.*`$/gm;

/** A folder's time changes when a file in it comes, goes or is renamed. */
function changeTimes({ root }: Vault, { files, code }: Worked): number[] {
  const timeOf = (path: string): number => statOf(path)?.ctimeMs ?? 0;
  return files.map((file) => timeOf(`${root}/${file}`)).concat(code.map(timeOf));
}

const sum = (times: number[]): number => times.reduce((total, time) => total + time, 0);

/** The vault's counts, stale pages, handoff and newest pages. They are worked out again only when a file has changed. */
export async function readOverview(vault: Vault): Promise<Overview> {
  const name = `overview-2-${shortHash(`${vault.root} ${vault.project} ${vault.scene}`)}.json`;
  const saved = withPrivateFile(vault, name, readState<Worked & { stamp: number }>);
  if (saved && saved.stamp === sum(changeTimes(vault, saved))) return saved.overview;

  const settled = Date.now() - SETTLED_MS;
  const worked = (await import("./overview.ts")).overviewOf(vault);
  const times = changeTimes(vault, worked);
  if (times.every((time) => time < settled))
    withPrivateFile(vault, name, (path) => writeState(path, { ...worked, stamp: sum(times) }));
  return worked.overview;
}

/** Starts afresh: what has happened to the vault until now is not this session's doing. */
export async function startSession(sessionId: string, vault: Vault, overview: Overview): Promise<void> {
  startWatching(sessionId, vault, overview.watched);
  const faults = knownFaultsFile(sessionId);
  if (existsSync(faults)) rmSync(faults, { force: true });
  if (overview.isSmall) (await import("./faults.ts")).noteOldFaults(sessionId, vault);
}

/** The newest conversation in the inbox without its tool calls, unless it is this session's own. */
export async function lastConversation(
  sessionId: string,
  settings: VaultSettings,
): Promise<Record<"path" | "title" | "saved" | "text", string> | undefined> {
  const [path] = inboxExtracts(settings);
  if (!path || basename(path) === extractName(sessionId)) return undefined;
  const { title, saved, markdown } = (await import("../conversation/save.ts")).readSaved(path);
  return { path, title, saved, text: markdown.replace(TOOL_LINE, "") };
}
