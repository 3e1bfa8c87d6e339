/** Records what a command does to files, and changes the simulated disk to match. */
import { dirname } from "node:path";
import type { FileEffect, FileEffectKind, SimpleCommand } from "./analysis.ts";
import type { GitAction } from "./git-actions.ts";
import { plainPaths } from "./git-line.ts";
import { covers, locate, namedPath } from "./locate.ts";
import { realStats } from "./real-disk.ts";
import type { Session } from "./session.ts";
import type { EffectDetails } from "./tool.ts";
import { isKnown, UNKNOWN } from "./words.ts";

const STREAM = /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty\w*|console|(fd|pts|tcp|udp)\/.*)$/;
const DEVICE = /^\/dev\/(?!shm)|^\\\\\.\\/;
const WRITES: FileEffectKind[] = ["overwrite", "append", "edit"];

function isStream(path: string): boolean {
  return STREAM.test(path);
}

export function pathOf({ disk }: Session, command: SimpleCommand, word: string, follow = false): string {
  const named = namedPath(command, word);
  return command.remote || isStream(named) ? named : disk.locate(command.cwd, word, follow);
}

function record(
  session: Session,
  command: SimpleCommand,
  wanted: FileEffectKind,
  word: string,
  follow: boolean,
): FileEffect {
  const path = pathOf(session, command, word, follow);
  const isHere = !command.remote && isKnown(path);
  // A disk that this machine lacks is still a disk.
  const isNew = isHere && WRITES.includes(wanted) && !session.disk.kindOf(path) && !DEVICE.test(path);
  const effect: FileEffect = {
    kind: isNew ? "create" : wanted,
    command,
    path,
    named: namedPath(command, word),
  };
  session.effects.push(effect);
  return effect;
}

function putAtStake(session: Session, effect: FileEffect): void {
  const { disk, saved } = session;
  const { path } = effect;
  if (effect.command.remote) return;
  const isUntouched = !isKnown(path) || (!disk.kindOf(path) && !disk.at(path).writers);
  effect.stake = {
    ...(isUntouched ? { doomed: [path], spared: [] } : disk.destroy(path)),
    saved: [...saved],
  };
}

export function affect(
  session: Session,
  command: SimpleCommand,
  kind: FileEffectKind,
  word: string,
  details: EffectDetails = {},
): FileEffect | undefined {
  const { disk } = session;
  if (word === "" || (kind !== "delete" && isStream(namedPath(command, word)))) return undefined;
  if (command.mounts) {
    const inner = namedPath(command, word);
    const mount = command.mounts.findLast(({ inside }) => covers(inside, inner) || covers(inner, inside));
    if (!mount) return undefined;
    if (mount.outside) {
      const outer = mount.outside + inner.slice(mount.inside.length).replace(/[*?]/g, UNKNOWN);
      return affect(session, { ...command, remote: undefined, mounts: undefined }, kind, outer, details);
    }
  }
  const effect = Object.assign(
    record(session, command, kind, word, kind !== "delete" && kind !== "move"),
    details,
  );
  const { path, text = UNKNOWN } = effect;
  // Only a recursive command can do anything to what a folder holds.
  if (command.remote || (disk.kindOf(path) === "folder" && !details.recursive)) return effect;
  if (effect.kind === "delete" || effect.kind === "overwrite") putAtStake(session, effect);
  if (effect.kind === "delete") session.reassurances.push(disk.put(path, { writers: [command] }));
  else if (effect.kind === "create") disk.put(path, { kind: "file", text, writers: [command] });
  else if (effect.kind === "overwrite" && disk.kindOf(path) === "file") {
    disk.put(path, { kind: "file", text, writers: [command] });
  } else if (effect.kind === "append" || effect.kind === "edit")
    disk.at(path).text = (disk.at(path).text ?? "") + text;
  return effect;
}

export function makeFolder(session: Session, command: SimpleCommand, word: string): void {
  const { disk } = session;
  const path = pathOf(session, command, word, true);
  if (!command.remote && disk.kindOf(path)) return;
  record(session, command, "create", word, true);
  if (command.remote) return;
  for (let folder = path; !disk.kindOf(folder) && folder !== dirname(folder); folder = dirname(folder)) {
    disk.at(folder).kind = "folder";
  }
}

export function makeLink(session: Session, command: SimpleCommand, word: string, target: string): void {
  const effect = record(session, command, "overwrite", word, false);
  if (effect.kind === "overwrite") putAtStake(session, effect);
  if (!command.remote) session.disk.put(effect.path, { kind: "link", text: target });
}

/** Whether the commands, or those that print into them, are given the file. */
function workFrom(session: Session, commands: SimpleCommand[], path: string): boolean {
  const upstream = new Set(commands);
  for (const command of upstream) {
    const { stdin, words } = command;
    if (stdin?.file === path || words.slice(1).some((word) => pathOf(session, command, word, true) === path))
      return true;
    for (const writer of stdin?.from ?? []) upstream.add(writer);
  }
  return false;
}

/** A copy into a folder that is not there fails, unless some program has made the folder by then. */
function reassure({ disk, reassurances }: Session, target: string, takeBack: () => void): void {
  if (disk.kindOf(dirname(target)) === "folder") reassurances.push(takeBack);
  else takeBack();
}

export function transfer(
  session: Session,
  command: SimpleCommand,
  how: "move" | "copy" | "archive",
  from: string,
  to: string,
): void {
  const { disk } = session;
  const isMove = how === "move";
  if (how === "archive") {
    const { path } = record(session, command, "read", from, false);
    // An archive is a file, but it keeps its members safe as a folder would.
    const member = locate(pathOf(session, command, to, true), `member-${session.effects.length}`);
    if (!command.remote && !isStream(dirname(member)))
      reassure(session, dirname(member), disk.copy(path, member));
    return;
  }
  if (isStream(namedPath(command, to)))
    return void affect(session, command, isMove ? "delete" : "read", from, { recursive: true });
  const source = record(session, command, isMove ? "move" : "read", from, !isMove).path;
  const target = pathOf(session, command, to, !isMove);
  if (covers(source, target) && isKnown(source)) return;
  // `sort a > b && mv b a` is how the shell edits a file in place.
  const lastRedirected = (): SimpleCommand[] =>
    session.commands.slice(-3).filter(({ stdout }) => stdout.to === "file" && stdout.path === source);
  const isEdit = workFrom(session, disk.at(source).writers ?? lastRedirected(), target);
  const effect = record(session, command, isEdit ? "edit" : "overwrite", to, !isMove);
  effect.source = source;
  if (command.remote) return;
  if (effect.kind === "overwrite") putAtStake(session, effect);
  if (effect.kind === "edit") disk.at(target).text = UNKNOWN;
  else if (disk.kindOf(source)) reassure(session, target, disk.copy(source, target));
  else disk.put(target, { kind: "file", text: UNKNOWN });
  if (!isMove) return;
  disk.release((place) => covers(source, place));
  reassure(session, target, disk.put(source, { writers: [command] }));
}

export function recordGit(session: Session, command: SimpleCommand, folder: string, git: GitAction): void {
  const { disk, saved } = session;
  const pathspecs = "pathspecs" in git ? git.pathspecs : undefined;
  const areas = plainPaths(folder, pathspecs ?? []) ?? [git.root];
  // A copy under a new name is untracked, so only a clean reaches it, unless it has been added since.
  const reachesNew = git.action === "clean" || saved.some(({ step }) => step === "add");
  const isRefused = git.action === "remove" && !git.forced;
  const isHit = (place: string): boolean =>
    pathspecs !== undefined &&
    !isRefused &&
    areas.some((area) => covers(area, place)) &&
    (reachesNew || !!realStats(place));
  const { released, spared } = disk.release(isHit);
  const doomed = released.flatMap(([place, origin]) => (place === origin ? [] : origin));
  session.effects.push({
    kind: pathspecs ? "discard" : "drop",
    command,
    folder,
    git,
    stake: { doomed, spared, saved: [...saved] },
  });
}
