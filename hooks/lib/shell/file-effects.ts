/** Records what a command does to files, and changes the simulated disk to match. */
import { dirname } from "node:path";
import type { EarlierStep, FileEffect, FileEffectKind, GitAction, SimpleCommand } from "./analysis.ts";
import { plainPaths } from "./git-line.ts";
import { covers, locate, namedPath } from "./locate.ts";
import type { Pass } from "./pass.ts";
import { realStats } from "./real-disk.ts";
import { isKnown, UNKNOWN } from "./words.ts";

export type EffectDetails = Pick<FileEffect, "recursive" | "forced" | "text">;

const STREAM = /^\/dev\/(null|zero|full|u?random|std(in|out|err)|tty\w*|console|(fd|pts|tcp|udp)\/.*)$/;
const DEVICE = /^\/dev\/(?!shm)|^\\\\\.\\/;
const WRITES: FileEffectKind[] = ["overwrite", "append", "edit"];

export function pathOf(
  { disk }: Pass,
  command: Pick<SimpleCommand, "cwd" | "remote">,
  word: string,
  follow = false,
): string {
  const named = namedPath(command, word);
  return command.remote || STREAM.test(named) ? named : disk.locate(command.cwd, word, follow);
}

function record(
  pass: Pass,
  command: SimpleCommand,
  wanted: FileEffectKind,
  word: string,
  follow: boolean,
): FileEffect {
  const [path, named] = [pathOf(pass, command, word, follow), namedPath(command, word)];
  const isHere = !command.remote && isKnown(path);
  // Treat `/dev/sdX` as a disk even if it does not exist here.
  const isNew = isHere && WRITES.includes(wanted) && !pass.disk.kindOf(path) && !DEVICE.test(path);
  const effect: FileEffect = { kind: isNew ? "create" : wanted, command, path, named };
  pass.effects.push(effect);
  return effect;
}

function recordRisk(pass: Pass, effect: FileEffect): void {
  const { disk, gitSteps } = pass;
  const { path } = effect;
  if (effect.command.remote) return;
  const isUntouched = !isKnown(path) || (!disk.kindOf(path) && !disk.at(path).writers);
  effect.risk = {
    ...(isUntouched ? { destroyed: [path], backedUp: [] } : disk.destroy(path)),
    gitSteps: [...gitSteps],
  };
}

export function affect(
  pass: Pass,
  command: SimpleCommand,
  kind: FileEffectKind,
  word: string,
  details: EffectDetails = {},
): FileEffect | undefined {
  const { disk } = pass;
  if (word === "" || (kind !== "delete" && STREAM.test(namedPath(command, word)))) return undefined;
  if (command.mounts) {
    const inner = namedPath(command, word);
    const mount = command.mounts.findLast(({ inside }) => covers(inside, inner) || covers(inner, inside));
    if (!mount) return undefined;
    if (mount.outside) {
      const outer = mount.outside + inner.slice(mount.inside.length).replace(/[*?]/g, UNKNOWN);
      return affect(pass, { ...command, remote: undefined, mounts: undefined }, kind, outer, details);
    }
  }
  const followsLink = kind !== "delete" && kind !== "move";
  const effect = Object.assign(record(pass, command, kind, word, followsLink), details);
  const { path, text = UNKNOWN } = effect;
  // Only a recursive command can do anything to what a folder holds.
  if (command.remote || (disk.kindOf(path) === "folder" && !details.recursive)) return effect;
  if (effect.kind === "delete" || effect.kind === "overwrite") recordRisk(pass, effect);
  if (effect.kind === "delete") pass.backupUndos.push(disk.put(path, { writers: [command] }));
  else if (effect.kind === "create" || (effect.kind === "overwrite" && disk.kindOf(path) === "file"))
    disk.put(path, { kind: "file", text, writers: [command] });
  else if (effect.kind === "append" || effect.kind === "edit")
    disk.at(path).text = (disk.at(path).text ?? "") + text;
  return effect;
}

export function makeFolder(pass: Pass, command: SimpleCommand, word: string): void {
  const { disk } = pass;
  const path = pathOf(pass, command, word, true);
  if (!command.remote && disk.kindOf(path)) return;
  record(pass, command, "create", word, true);
  if (command.remote) return;
  for (let folder = path; !disk.kindOf(folder) && folder !== dirname(folder); folder = dirname(folder)) {
    disk.at(folder).kind = "folder";
  }
}

export function makeLink(pass: Pass, command: SimpleCommand, word: string, target: string): void {
  const effect = record(pass, command, "overwrite", word, false);
  if (effect.kind === "overwrite") recordRisk(pass, effect);
  if (!command.remote) pass.disk.put(effect.path, { kind: "link", text: target });
}

/** Whether any of the commands, or any command that is piped into them, reads the file. */
function workFrom(pass: Pass, commands: SimpleCommand[], path: string): boolean {
  const upstream = new Set(commands);
  for (const command of upstream) {
    const { stdin, words } = command;
    if (stdin?.file === path || words.slice(1).some((word) => pathOf(pass, command, word, true) === path))
      return true;
    for (const writer of stdin?.from ?? []) upstream.add(writer);
  }
  return false;
}

/** `sort a > b && cat b > a` edits a file in place and keeps its modes. */
export function writesBack(pass: Pass, command: SimpleCommand, path: string): boolean {
  if (command.name !== "cat" || command.words.length !== 2) return false;
  const source = pathOf(pass, command, command.words[1]!, true);
  return source !== path && workFrom(pass, pass.disk.at(source).writers ?? [], path);
}

/** A copy counts as a backup only if its folder exists, since it would fail otherwise. */
function countAsBackup({ disk, backupUndos }: Pass, target: string, forget: () => void): void {
  if (disk.kindOf(dirname(target)) === "folder") backupUndos.push(forget);
  else forget();
}

export function transfer(
  pass: Pass,
  command: SimpleCommand,
  how: "move" | "copy" | "archive",
  from: string,
  to: string,
): void {
  const { disk } = pass;
  const isMove = how === "move";
  if (how === "archive") {
    const { path } = record(pass, command, "read", from, false);
    // An archive is simulated as a folder of copies, so that its members count as backed up.
    const member = locate(pathOf(pass, command, to, true), `member-${pass.effects.length}`);
    if (!command.remote && !STREAM.test(dirname(member)))
      countAsBackup(pass, dirname(member), disk.copy(path, member));
    return;
  }
  if (STREAM.test(namedPath(command, to)))
    return void affect(pass, command, isMove ? "delete" : "read", from, { recursive: true });
  const taken = record(pass, command, isMove ? "move" : "read", from, !isMove);
  const source = taken.path;
  const target = pathOf(pass, command, to, !isMove);
  if (isMove) taken.destination = target;
  if (covers(source, target) && isKnown(source)) return;
  // `sort a > b && mv b a` is how the shell edits a file in place.
  const lastRedirected = (): SimpleCommand[] =>
    pass.commands.slice(-3).filter(({ stdout }) => stdout.to === "file" && stdout.path === source);
  const isEdit = workFrom(pass, disk.at(source).writers ?? lastRedirected(), target);
  const effect = record(pass, command, isEdit ? "edit" : "overwrite", to, !isMove);
  effect.source = source;
  if (command.remote) return;
  if (effect.kind === "overwrite") recordRisk(pass, effect);
  if (effect.kind === "edit") disk.at(target).text = UNKNOWN;
  else if (disk.kindOf(source)) countAsBackup(pass, target, disk.copy(source, target));
  else disk.put(target, { kind: "file", text: UNKNOWN });
  if (!isMove) return;
  disk.release((place) => covers(source, place));
  countAsBackup(pass, target, disk.put(source, { writers: [command] }));
}

export function recordGit(pass: Pass, command: SimpleCommand, folder: string, git: GitAction): void {
  const { disk, gitSteps } = pass;
  const pathspecs = "pathspecs" in git ? git.pathspecs : undefined;
  const areas = plainPaths(folder, pathspecs ?? []) ?? [git.root];
  // A copy under a new name is untracked, so only a clean reaches it, unless it has been added since.
  const reachesNew = git.action === "clean" || gitSteps.some(({ step }) => step === "add");
  const isRefused = git.action === "remove" && !git.forced;
  const isHit = (place: string): boolean =>
    pathspecs !== undefined &&
    !isRefused &&
    areas.some((area) => covers(area, place)) &&
    // A member of an archive goes with the archive.
    (reachesNew || !!realStats(place) || !!realStats(dirname(place))?.isFile());
  const { released, backedUp } = disk.release(isHit);
  const destroyed = released.flatMap(([place, origin]) => (place === origin ? [] : origin));
  pass.effects.push({
    kind: pathspecs ? "discard" : "drop",
    command,
    folder,
    git,
    risk: { destroyed, backedUp, gitSteps: [...gitSteps] },
  });
}

export function noteStep({ gitSteps, backupUndos }: Pass, step: EarlierStep): void {
  const index = gitSteps.push(step) - 1;
  backupUndos.push(() => (gitSteps[index] = { ...step, mayNotRun: true }));
}
