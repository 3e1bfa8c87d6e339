/** Every command plans its changes first, so that a dry run shows exactly what a real one writes. */
import { accessSync, constants, existsSync, lstatSync, readdirSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Call } from "../../hooks/lib/runtime/commands.ts";
import { removeAbandonedDrafts } from "../../hooks/lib/state/drafts.ts";
import { paintDiff, unifiedDiff } from "../../hooks/lib/system/diff.ts";
import { isFolder, readBytes, sameBytes, statOf, writeAtomic } from "../../hooks/lib/system/files.ts";
import { groupBy } from "../../hooks/lib/system/group-by.ts";
import { shortHash } from "../../hooks/lib/system/hash.ts";
import { withLock } from "../../hooks/lib/system/lock.ts";
import { ancestors, displayPath, realPath } from "../../hooks/lib/system/paths.ts";

export interface Change {
  path: string;
  /** Undefined stands for no file. */
  before: Buffer | undefined;
  after: Buffer | undefined;
  /** The permissions of a new file. */
  mode?: number;
}

type Content = string | Buffer | undefined;

const bytesOf = (content: Content): Buffer | undefined =>
  typeof content === "string" ? Buffer.from(content) : content;

/** No change, or the one that takes a file from `before` to `after`. */
export function changeBetween(path: string, before: Content, after: Content): Change[] {
  const change = { path, before: bytesOf(before), after: bytesOf(after) };
  return sameBytes(change.before, change.after) ? [] : [change];
}

export function changeTo(path: string, after: Content): Change[] {
  return changeBetween(path, readBytes(path), after);
}

/** One change for each file, from its first state to its last. */
function netChanges(changes: Change[]): Change[] {
  const byPath = groupBy(changes, ({ path }) => [path]);
  return [...byPath].flatMap(([path, steps]) => changeBetween(path, steps[0]!.before, steps.at(-1)!.after));
}

export function isEmptyFolder(path: string): boolean {
  return existsSync(path) && lstatSync(path).isDirectory() && readdirSync(path).length === 0;
}

function removeFile(path: string, keptFolders: string[]): void {
  // Writes go through a link, so the link is the user's and stays.
  rmSync(realPath(path), { force: true });
  for (const folder of ancestors(dirname(path))) {
    if (keptFolders.includes(folder) || !isEmptyFolder(folder)) return;
    rmdirSync(folder);
  }
}

const nearestAbove = (path: string): string => ancestors(dirname(path)).find(existsSync)!;

/** `writeAtomic` needs to make a draft in the folder, and to write the file itself if another user owns it. */
function isWritable({ path, after }: Change): boolean {
  const target = realPath(path);
  const owner = after && statOf(target)?.uid;
  try {
    accessSync(nearestAbove(target), constants.W_OK);
    if (owner !== undefined && owner !== process.getuid?.()) accessSync(target, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Applies the changes in order, each in one step. A folder that this empties goes, unless it is kept. */
export function applyChanges(changes: Change[], keptFolders: string[] = []): void {
  const overtaken = netChanges(changes).find(({ path, before }) => !sameBytes(readBytes(path), before));
  if (overtaken) throw new Error(`${overtaken.path} has just changed. Nothing was written: run this again.`);
  // Checked first, since stopping half way would leave scripts that no entry starts, or the reverse.
  const locked = changes.find((change) => !isWritable(change));
  if (locked) throw new Error(`${locked.path} is read-only, or its folder is. Nothing was written.`);
  removeAbandonedDrafts(changes.map(({ path }) => path));
  for (const { path, before, after, mode } of changes) {
    if (after) writeAtomic(path, after, before ? undefined : mode);
    else removeFile(path, keptFolders);
  }
}

/** A unified diff. Paths inside `project` are shown relative to it. */
export function diffOf({ path, before, after }: Change, project: string): string {
  const name = displayPath(project, path);
  return paintDiff(unifiedDiff([name, before], [name, after]));
}

const BUILT = /\.(cjs|schema|lock)$|hookpack(\.local)?[\\/](hooks|loader|launch|agents)$|[\\/](mod)?\.mjs$/;

export function kilobytes(bytes: number): string {
  return `${Math.ceil(bytes / 1024)} KB`;
}

/** Thousands of built lines would bury the few that matter, so built files get a line each. */
function preview(change: Change, project: string): string {
  const { path, before, after } = change;
  if (!BUILT.test(path)) return diffOf(change, project);
  if (!after) return `delete ${displayPath(project, path)}`;
  return `${before ? "update" : "create"} ${displayPath(project, path)} (${kilobytes(after.length)})`;
}

/** A command's last step: shows the changes in a dry run, else writes them. Returns whether it wrote them. */
export function applyOrPreview(call: Call, changes: Change[], keptFolders: string[] = []): boolean {
  const blocking = changes.map(({ path }) => nearestAbove(path)).find((each) => !isFolder(each));
  if (blocking)
    throw new Error(`${displayPath(call.project, blocking)} is a file, where a folder is needed.`);
  if (!call.flags["dry-run"]) {
    applyChanges(changes, [call.project, ...keptFolders]);
    return true;
  }
  const net = netChanges(changes).sort((a, b) => Number(BUILT.test(b.path)) - Number(BUILT.test(a.path)));
  for (const change of net) call.print(preview(change, call.project));
  call.print(net.length > 0 ? "\nThis was a dry run: nothing was written." : "Nothing would change.");
  return false;
}

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY);
}

/** Without a terminal the answer is no, unless `--yes` was given. */
export async function confirm({ flags }: Call, message: string): Promise<boolean> {
  if (flags.yes) return true;
  if (flags["dry-run"] || !canAsk()) return false;
  const prompts = await import("@clack/prompts");
  const answer = await prompts.confirm({ message, initialValue: false });
  if (prompts.isCancel(answer)) throw new Error("Cancelled. Nothing was written.");
  return answer;
}

/** Runs `work` while no other hookpack command reads and writes `subject`. */
export function exclusively<Value>(subject: string, work: () => Value | Promise<Value>): Promise<Value> {
  // Not beside the subject, where a kill would leave litter in the project.
  return withLock(join(tmpdir(), `hookpack-${shortHash(realPath(subject))}`), async () => work());
}
