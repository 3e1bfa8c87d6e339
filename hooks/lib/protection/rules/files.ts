/** What a call does to the files that a rule is about. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { changesFile, type FileEdit, type ToolCall } from "../../api/events.ts";
import { type Content, foresee } from "../../changes/foresee.ts";
import { textAfter, withLf } from "../../changes/outcome.ts";
import { aliasesOf } from "../../project/project.ts";
import { type Analysis, type FileEffect, isFileEffect, type SimpleCommand } from "../../shell/analysis.ts";
import { allLocalWrites } from "../../shell/git-line.ts";
import { readGrep } from "../../shell/programs/filters.ts";
import { isKnown, names } from "../../shell/words.ts";
import { isFolder, readSmallText } from "../../system/files.ts";
import type { PathTest } from "../../system/path-matcher.ts";
import { resolveFrom } from "../../system/paths.ts";
import { pathsBelow, pathsChangedBy, removes } from "../changes.ts";
import { editedInBulk } from "./bulk-sed.ts";

export interface Subject {
  call: ToolCall;
  analysis: Analysis;
  project: string;
  /** The type of the subagent that makes the call. */
  agent?: string;
}

export type ChangeKind = "create" | "edit" | "delete";

export interface Texts {
  before: string[];
  after: string[];
}

/** The analysis lists only some reads, so these programs' operands count too. */
const READERS = names(`cat bat head tail less more nl wc grep egrep fgrep rg ag sed awk jq yq diff file xxd od
  strings cut sort ls tree find fd`);
/** What a mere run leaves among a folder's own files. */
const LITTER = /(?:^|[\\/])(?:__pycache__(?:[\\/].*)?|\.DS_Store|[^\\/]*\.py[co])$/s;

const textAt = (path: string): string => withLf(isKnown(path) ? readSmallText(path) : "");

function textsOfEdit(call: FileEdit): Texts {
  if (call.kind === "notebook") return { before: [], after: [call.source] };
  const before = textAt(call.path);
  if (call.kind === "edit" && !(call.oldText && before.includes(withLf(call.oldText))))
    return { before: [withLf(call.oldText)], after: [withLf(call.newText)] };
  // An edit may complete a match whose start is already in the file.
  return { before: [before], after: [textAfter(call, before)] };
}

/** It starts `sed`, so it is worked out once, however many rules ask. */
const foreseen = new WeakMap<Subject, Map<string, Content[]>>();

/** Where a file's new content cannot be worked out, the text that the command line gives it stands in. */
function textsOfWrites(subject: Subject, meant: FileEffect[], all: FileEffect[]): Texts {
  const fills = all.filter((write) => isKnown(write.path) && !removes(write));
  const contents = foreseen.get(subject) ?? foresee(fills, editedInBulk(fills));
  foreseen.set(subject, contents);
  const byPath = new Map(meant.map(({ path }): [string, FileEffect[]] => [path, []]));
  for (const write of all) byPath.get(write.path)?.push(write);
  const after = [...byPath].flatMap(([path, writes]) => {
    if (removes(writes.at(-1)!)) return [];
    const content = contents.get(path)?.at(-1);
    if (content instanceof Buffer) return withLf(content.toString());
    return writes.every(({ kind }) => kind === "append")
      ? [textAt(path), ...writes.flatMap(({ text }) => text ?? [])]
      : writes.flatMap(({ text }) => text ?? []);
  });
  return { before: Array.from(byPath.keys(), textAt), after };
}

/** What a write or a call reaches on the disk. It is looked up once, however many rules ask. */
const reached = new WeakMap<FileEffect | Subject, string[]>();
const reachOf = (source: FileEffect | Subject, find: () => string[]): string[] =>
  reached.get(source) ?? reached.set(source, find()).get(source)!;

/** If the call changes such a file in one of these ways: the texts before and after. */
export function changesTo(
  subject: Subject,
  isMeant: PathTest,
  kinds: ChangeKind[] = ["create", "edit", "delete"],
): (() => Texts) | undefined {
  const { call, analysis, project } = subject;
  const kindOfWrite = (path: string): ChangeKind => (isKnown(path) && existsSync(path) ? "edit" : "create");
  if (changesFile(call)) {
    const isMet = kinds.includes(kindOfWrite(call.path)) && aliasesOf(project, call.path).some(isMeant);
    return isMet ? () => textsOfEdit(call) : undefined;
  }
  const all = allLocalWrites(analysis);
  const meant = all.filter(
    (write) =>
      kinds.includes(removes(write) ? "delete" : kindOfWrite(write.path)) &&
      reachOf(write, () =>
        pathsChangedBy(write, project).flatMap((path) =>
          removes(write) ? [path, ...pathsBelow(path)].filter((each) => !LITTER.test(each)) : path,
        ),
      ).some(isMeant),
  );
  return meant.length > 0 ? () => textsOfWrites(subject, meant, all) : undefined;
}

/** The words that may name what a reader reads, without what it looks for or leaves out. */
function operandsOf({ name, words: [, ...args] }: SimpleCommand): string[] {
  if (/^(?:[ef]?grep|rg|ag)$/.test(name)) return readGrep(name, args).operands;
  return args.filter((_, at) => !/^-(?:i?name|i?path|I|-exclude)$/.test(args[at - 1] ?? ""));
}

function pathsRead({ call, analysis: { commands, effects } }: Subject): string[] {
  if (call.kind === "read") return [call.path];
  if (call.kind === "glob") return [resolveFrom(call.path, call.pattern)];
  if (call.kind === "grep") return [resolveFrom(call.path, call.glob ?? ".")];
  const reads = effects
    .filter(isFileEffect)
    .filter(({ kind, command }) => kind === "read" && !command.remote);
  // A project's own script is often the approved way to such files.
  const operands = commands
    .filter(({ name, remote, script }) => READERS.includes(name) && !remote && !script)
    .flatMap((command) => operandsOf(command).map((word) => resolveFrom(command.cwd, word)));
  return [
    ...reads.filter(({ command }) => !command.script).map(({ named }) => named),
    ...operands.filter((path) => isKnown(path) && existsSync(path)),
  ];
}

/** Whether the call names such a file, or a folder whose files all are. A search of a wider folder does not. */
export function readsAny(subject: Subject, isMeant: PathTest): boolean {
  return reachOf(subject, () =>
    [...new Set(pathsRead(subject))]
      .filter(isKnown)
      .flatMap((path) => aliasesOf(subject.project, path))
      .flatMap((path) => (isFolder(path) ? [path, join(path, "any")] : path)),
  ).some(isMeant);
}
