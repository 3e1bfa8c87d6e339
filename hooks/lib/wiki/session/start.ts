/** A session's start. The YAML parser and lint are loaded only when there is work for them. */
import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { readState, writeState } from "../../state/state.ts";
import { statOf } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { extractName, inboxExtracts } from "../conversation/inbox.ts";
import { SETTLED_MS, withPrivateFile } from "../file-cache.ts";
import type { Vault, VaultSettings } from "../vault.ts";
import { knownFaultsFile, startWatching } from "../watch.ts";
import type { Overview } from "./overview.ts";

/** The sum of some files' change times. A folder's time changes when a file in it comes, goes or is renamed. */
type Stamp = [paths: string[], sum: number];

interface Saved {
  overview: Overview;
  /** All that is in wiki/ and raw/, and which of that changed last. */
  content: Stamp;
  latest: string;
  /** `latest`, and all else that the overview was worked out from. */
  others: Stamp;
}

const TOOL_LINE = /^- `.*`$/gm;
const MANY_FILES = 2000;

const changeTime = (path: string): number => statOf(path)?.ctimeMs ?? 0;
const stampOf = (paths: string[], times = paths.map(changeTime)): Stamp => [
  paths,
  times.reduce((sum, time) => sum + time, 0),
];
const holds = ([paths, sum]: Stamp): boolean => stampOf(paths)[1] === sum;

/** `find` looks at many files in half the time that Node takes. False where it cannot tell. */
function isNothingNewer({ root }: Vault, { content: [paths], latest }: Saved): boolean {
  if (paths.length < MANY_FILES || process.platform === "win32") return false;
  const folders = [`${root}/wiki/`, `${root}/raw/`].filter(existsSync);
  const { status, stdout } = spawnSync("find", [...folders, "-newercc", latest]);
  return status === 0 && stdout.length === 0;
}

/** The vault's counts, stale pages, handoff and newest pages. They are worked out again only when a file has changed. */
export async function readOverview(vault: Vault): Promise<Overview> {
  const name = `overview-3-${shortHash(`${vault.root} ${vault.project} ${vault.scene}`)}.json`;
  const saved = withPrivateFile(vault, name, readState<Saved>);
  if (saved && holds(saved.others) && (isNothingNewer(vault, saved) || holds(saved.content)))
    return saved.overview;

  const settled = Date.now() - SETTLED_MS;
  const { overview, content, others } = (await import("./overview.ts")).overviewOf(vault);
  const times = content.map(changeTime);
  const latest = content[times.indexOf(times.reduce((a, b) => Math.max(a, b)))]!;
  const fresh: Saved = {
    overview,
    content: stampOf(content, times),
    latest,
    others: stampOf([latest, ...others]),
  };
  if (fresh.others[0].every((path) => changeTime(path) < settled))
    withPrivateFile(vault, name, (path) => writeState(path, fresh));
  return overview;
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
