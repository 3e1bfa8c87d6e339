/** Picks a file's formatter, and writes its output back when that is safe. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import type { FileEdit, HookEvent } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { rewriteFile, track } from "../../changes/track.ts";
import { textAfter } from "../../changes/outcome.ts";
import { MAX_BYTES } from "../../changes/writes.ts";
import { projectPath } from "../../project/project.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { OWNER_MAY_WRITE, readBytes, readSmallText, statOf } from "../../system/files.ts";
import { toolsInUse } from "../tools/find.ts";
import type { DueFile } from "./due.ts";
import type { FormatResult, Formatter, Job, Obstacle } from "./formatter.ts";
import { stage } from "./git-state.ts";
import { prettier, startPrettier } from "./prettier.ts";
import { biome, black, gofmt, oxfmt, ruff, rustfmt } from "./programs.ts";
import { limitToTouchedLines } from "./touched-lines.ts";

export type { Obstacle };

interface Formattable extends DueFile {
  /** Absent for a file that is too large. */
  bytes?: Buffer;
}

type FormatContext = EventContext<{ commands: Record<string, string>; wholeFiles: boolean }>;

const GENERAL = [biome, oxfmt, prettier];
export const FORMATTERS: Formatter[] = [ruff, black, gofmt, rustfmt, ...GENERAL];

/** In characters. Several edits of a larger file would each hold up the one run that counts. */
const MAX_AHEAD = 32_000;

/** Where two are configured side by side, the newer tool has the files that it supports. */
function formattersFor(project: string, path: string): ReturnType<typeof toolsInUse<Formatter>> {
  const specialists = FORMATTERS.filter(({ files }) => files?.test(path));
  // Biome formats only the script of these. Prettier takes them if it has their plugin.
  const general = /\.(?:astro|svelte)$/.test(path) ? [...new Set([prettier, ...GENERAL])] : GENERAL;
  return toolsInUse(specialists.length > 0 ? specialists : general, project, dirname(path));
}

/** Has Prettier start on the text that an edit will leave, while the client is still making the edit. */
export async function formatAhead(call: FileEdit, given: string, context: FormatContext): Promise<void> {
  const path = projectPath(context.project, given);
  if (!path || call.kind === "notebook" || Object.keys(context.options.commands).length > 0) return;
  const before = readSmallText(path);
  // The client keeps a file's CRLF, which `textAfter` does not.
  if (before?.includes("\r") || formattersFor(context.project, path).next().value?.tool !== prettier) return;
  const text = textAfter(call, before);
  if (text && text.length <= MAX_AHEAD) await context.afterReply(() => startPrettier(context, path, text));
}

async function byFirstFormatter(job: Omit<Job, "folder">): Promise<FormatResult> {
  for (const { tool, folder } of formattersFor(job.project, job.path)) {
    const result = await tool.format({ ...job, folder });
    if (result !== "unsupported") return result;
  }
  return "unsupported";
}

/** The file's new bytes, why it cannot have any, or nothing when no formatter wants it. */
async function formatWhole(
  path: string,
  bytes: Buffer | undefined,
  { project, script, options }: FormatContext,
  isEarlier = false,
): Promise<Buffer | Obstacle | undefined> {
  if (Object.keys(options.commands).length > 0) {
    const { commandFor, byOwnCommand } = await import("./own-command.ts");
    const command = commandFor(options.commands, project, path);
    if (command === "") return undefined;
    if (command) return bytes ? byOwnCommand(command, project, path, bytes) : { kind: "too large" };
  }
  const isText = bytes !== undefined && isUtf8(bytes);
  // An empty text shows whether any formatter wants the file at all.
  const result = await byFirstFormatter({
    project,
    script,
    path,
    isEarlier,
    text: isText ? bytes.toString() : "",
  });
  if (typeof result === "string") return undefined;
  if (!isText) return { kind: bytes ? "not text" : "too large" };
  return "syntaxError" in result
    ? { kind: "syntax", detail: result.syntaxError }
    : Buffer.from(result.formatted);
}

async function onTouchedLines(
  file: DueFile,
  bytes: Buffer,
  whole: Buffer,
  context: FormatContext,
): Promise<Buffer> {
  const before = file.before();
  if (before === null) return whole;
  if (before === undefined || !isUtf8(bytes)) return bytes;
  const texts = { before, edited: bytes.toString(), whole: whole.toString() };
  const text = await limitToTouchedLines(texts, async (each) => {
    const answer = formatWhole(file.path, Buffer.from(each), context, each === before);
    // The worker mostly knows the earlier text already, so that wait is too short for git.
    const output = await (each === before
      ? answer
      : whileWaiting(answer, () => ignoringErrors(file.gitState)));
    return Buffer.isBuffer(output) ? output.toString() : undefined;
  });
  return Buffer.from(text);
}

/** Helm's `{{ a }}` is valid YAML, which is formatted as `{ { a } }`. Django knows no `{% a %}` that spans lines. */
function breaksTemplate(path: string, before: Buffer, after: Buffer): boolean {
  const tagsIn = (bytes: Buffer): number => bytes.toString().split(/\{\{|\{%(?:(?!\{%).)*?%\}/).length;
  return /\.(?:ya?ml|html?|md)$/i.test(path) && tagsIn(after) < tagsIn(before);
}

/** Fills a wait for the worker. A request goes out only once its socket has connected, a turn of the event loop later. */
function whileWaiting<Value>(answer: Promise<Value>, work: () => unknown): Promise<Value> {
  let next = setImmediate(() => (next = setImmediate(work)));
  return answer.finally(() => clearImmediate(next));
}

/** The file with its content, unless it is gone or read-only. */
export function readFormattable(file: DueFile): Formattable | undefined {
  const stats = statOf(file.path);
  if (!stats?.isFile() || !(stats.mode & OWNER_MAY_WRITE)) return undefined;
  return { ...file, bytes: stats.size > MAX_BYTES ? undefined : readBytes(file.path) };
}

/** Formats the file, or returns what stands in the way. Throws when the tool itself fails. */
export async function formatFile(
  file: Formattable,
  event: HookEvent,
  context: FormatContext,
): Promise<Obstacle | undefined> {
  const { path, bytes, byEditTool, gitState } = file;
  // The agent's version has to be on record before the file is rewritten.
  const whole = await whileWaiting(formatWhole(path, bytes, context), () =>
    context.shared(track).catch(() => {}),
  );
  if (!bytes || !Buffer.isBuffer(whole)) return whole as Obstacle | undefined;
  // A filter that skips its input may print nothing.
  if (whole.equals(bytes) || (whole.length === 0 && bytes.toString().trim() !== "")) return undefined;
  const after = context.options.wholeFiles ? whole : await onTouchedLines(file, bytes, whole, context);
  if (after.equals(bytes) || breaksTemplate(path, bytes, after)) return undefined;
  const state = gitState();
  // An edit that takes a change back also leaves the file as it was committed, and needs no word.
  if (state === "committed") return byEditTool ? undefined : { kind: "committed" };
  const isRewritten = await rewriteFile(event, context, { path, before: bytes, after });
  if (isRewritten && state === "staged") stage(path);
  return undefined;
}
