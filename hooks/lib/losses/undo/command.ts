/** The `undo` command. It also finds saved copies after their project has been renamed or removed. */
import { chmodSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { CommandContext } from "../../api/hook.ts";
import { realStats } from "../../shell/real-disk.ts";
import { writeUserFile } from "../../state/drafts.ts";
import { sandboxTreeOf } from "../../state/session-sandbox.ts";
import { projectStateName, stateRoot } from "../../state/state.ts";
import { commandLine } from "../../system/command-line.ts";
import { messageOf } from "../../system/errors.ts";
import { isFolder } from "../../system/files.ts";
import { ancestors, displayPath, isInside, realPath } from "../../system/paths.ts";
import { diskPath, hasRawBytes, showRawBytes } from "../../system/raw-names.ts";
import { columns, listSome, plural, suggestion, truncate } from "../../system/text.ts";
import { entriesOf } from "../../system/walk.ts";
import { type Entry, folderIdentity, FORMAT, listEntries, newestFirst, saveEntry } from "./store.ts";

/** An entry that names no project belongs to the folder above its files that its store is named after. */
function projectOf({ project, files }: Entry, store: string): string | undefined {
  return (
    project?.path ??
    files.flatMap(({ path }) => ancestors(path)).find((each) => projectStateName(each) === store)
  );
}

/**
 * Every project's entries, newest first. Those that `project` saved under an earlier name get today's
 * paths. `isListed` marks its own, and those whose project is gone, which nothing else would list.
 */
function reachableEntries(project: string): (Entry & { isListed: boolean })[] {
  const root = realPath(project);
  const identity = folderIdentity(root);
  const stores = join(stateRoot(), "projects");
  const own = [root, sandboxTreeOf(root)].map(projectStateName);
  const entries = entriesOf(stores).flatMap(({ name }) =>
    listEntries(join(stores, name, "undo")).map((entry) => {
      if (own.includes(name)) return { ...entry, isListed: true };
      const savedIn = entry.format === FORMAT ? projectOf(entry, name) : undefined;
      if (!savedIn || entry.project?.identity !== identity)
        return { ...entry, isListed: !!savedIn && !realStats(savedIn) };
      const files = entry.files.map((file) =>
        isInside(savedIn, file.path) ? { ...file, path: join(root, relative(savedIn, file.path)) } : file,
      );
      return { ...entry, files, isListed: true };
    }),
  );
  return entries.sort(newestFirst);
}

interface Restoration {
  restored: string[];
  unchanged: string[];
  failed: { path: string; error: string }[];
  /** The entry that now holds what stood in the restored files' places. */
  replacedId?: string;
}

const MAX_NAME_BYTES = 255;

function nameBeside(path: string, id: string): string {
  const letters = Array.from(basename(path));
  const name = (): string => `${letters.join("")}.undo-${id}`;
  while (Buffer.byteLength(diskPath(name())) > MAX_NAME_BYTES) letters.pop();
  return join(dirname(path), name());
}

/** What has taken the name of the file, or of a folder above it, is left alone if it is of another kind. */
function placeFor(path: string, id: string): string {
  const taken = ancestors(path).find((each) => realStats(each));
  const stats = taken && realStats(taken);
  if (!stats || (taken === path ? stats.isFile() : stats.isDirectory() || isFolder(taken))) return path;
  return nameBeside(taken, id) + path.slice(taken.length);
}

/** A folder may be all that kept its files private, so each comes back no more open than it was. */
function remakeFolders(path: string, modes: number[] = []): void {
  for (const [level, folder] of [...ancestors(dirname(path)).entries()].reverse())
    if (!realStats(folder)) mkdirSync(diskPath(folder), { mode: (modes[level] ?? 0o777) | 0o700 });
}

function writeBack(path: string, content: Buffer, mode: number): void {
  if (!hasRawBytes(path)) return writeUserFile(path, content, mode);
  writeFileSync(diskPath(path), content, { mode });
  chmodSync(diskPath(path), mode);
}

function shownPath(project: string, path: string): string {
  return showRawBytes(displayPath(project, path));
}

function restore(project: string, { id, files, folder }: Entry): Restoration {
  const planned = files.map(({ path, copy, mode, folderModes }) => {
    const content = readFileSync(join(folder, copy));
    const target = placeFor(path, id);
    const present = realStats(target);
    const isSame =
      present?.size === content.length &&
      (present.mode & 0o777) === mode &&
      readFileSync(diskPath(target)).equals(content);
    return { target, content, mode, folderModes, present, isSame };
  });
  const changing = planned.filter(({ isSame }) => !isSame);
  const inTheWay = changing.filter(({ present }) => present).map(({ target }) => target);
  const replaced = saveEntry(project, `undo ${id}`, inTheWay, Infinity);
  if ((replaced?.files.length ?? 0) < inTheWay.length)
    throw new Error("Nothing was restored, because the newer files could not be saved first.");

  const unchanged = planned.filter(({ isSame }) => isSame).map(({ target }) => target);
  const result: Restoration = { restored: [], unchanged, failed: [], replacedId: replaced?.id };
  for (const { target, content, mode, folderModes } of changing) {
    try {
      remakeFolders(target, folderModes);
      writeBack(target, content, mode);
      result.restored.push(target);
    } catch (error) {
      result.failed.push({ path: target, error: messageOf(error) });
    }
  }
  return result;
}

function age(time: string): string {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 60) return minutes < 1 ? "just now" : `${plural(minutes, "minute")} ago`;
  return `${minutes < 1440 ? plural(Math.floor(minutes / 60), "hour") : plural(Math.floor(minutes / 1440), "day")} ago`;
}

function describeEntry({ id, time, command, files }: Entry, project: string): [string, string] {
  const paths = listSome(files.map(({ path }) => shownPath(project, path)));
  return [
    id,
    `${age(time)}, before: ${truncate(command.replace(/\s+/g, " "), 100)}\n${plural(files.length, "file")}: ${paths}`,
  ];
}

export function listOrRestore(context: CommandContext<unknown>): number {
  const { args, flags, project, script, print } = context;
  const [id] = args;
  const all = reachableEntries(project);
  const entries = all.filter(({ format, isListed }) => format === FORMAT && isListed);
  if (id === undefined) {
    const listed = entries.map(({ format, id, time, command, files }) => {
      return { format, id, time, command, files: files.map(({ path }) => path) };
    });
    const rows = entries.map((entry) => describeEntry(entry, project));
    if (flags.json) print(JSON.stringify(listed, null, 2));
    else if (rows.length === 0) print("Nothing has been saved for this project.");
    else print(`${columns(rows)}\n\nRestore with: ${commandLine(script, "undo")} <id>`);
    return 0;
  }
  const entry = [...entries, ...all].find((each) => each.id === id);
  const ids = entries.map((each) => each.id);
  if (!entry) throw new Error(`Nothing is saved under "${id}".${suggestion(id, ids)}`);
  if (entry.format !== FORMAT) throw new Error(`${id} was saved by a newer hookpack. Update to restore it.`);

  const result = restore(project, entry);
  if (flags.json) print(JSON.stringify(result, null, 2));
  else {
    for (const path of result.restored) print(`Restored ${shownPath(project, path)}`);
    for (const { path, error } of result.failed)
      print(`Could not restore ${shownPath(project, path)}: ${error}`);
    if (result.unchanged.length > 0) print(`Already as saved: ${plural(result.unchanged.length, "file")}.`);
    if (result.replacedId)
      print(`What this replaced is saved too: ${commandLine(script, "undo", result.replacedId)}`);
  }
  return result.failed.length > 0 ? 1 : 0;
}
