/** Picks a file's formatter, and writes its output back when that is safe. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { readBytes, statOf } from "../../system/files.ts";
import type { Context } from "../../api/context.ts";
import type { Rewrite } from "../../api/outcomes.ts";
import { originalPath } from "../../project/overlay.ts";
import { displayPath } from "../../system/paths.ts";
import { toolsInUse } from "../tools/find.ts";
import type { Formatter, Job, Verdict } from "./formatter.ts";
import { gitState, stage } from "./git-state.ts";
import { prettier } from "./prettier.ts";
import { biome, gofmt, oxfmt, ruff, rustfmt } from "./programs.ts";
import { MAX_BYTES } from "./writes.ts";

export interface FormatOptions {
  commands: Record<string, string>;
  wholeFiles: boolean;
}

export type FormatContext = Context<FormatOptions>;

/** A file of the project that the agent has written. */
export interface Target {
  path: string;
  /** Its text before that: null for a new file, undefined if nobody knows. */
  before: () => string | null | undefined;
  byEditTool: boolean;
}

/** Where two are configured side by side, the newer tool has the files that it supports. */
export const FORMATTERS: Formatter[] = [ruff, gofmt, rustfmt, biome, oxfmt, prettier];

const TOO_LARGE = "it is larger than 2 MB.";
const OWNER_MAY_WRITE = 0o200;
const CONFLICT_MARKER = /^(?:<{7,}|>{7,}) \S/m;
const GENERATED = /@generated|do not (?:edit|modify)|auto-?(?:matically )?generated/i;
const KEPT_BY_A_TOOL =
  /(?:^|\/)(?:node_modules|\.git)\/|(?:[-.]lock\.(?:json|ya?ml)|shrinkwrap\.json|\.lock|\.min\.\w+)$/;

async function verdictOn(job: Omit<Job, "folder">): Promise<Verdict> {
  const specialists = FORMATTERS.filter(({ files }) => files?.test(job.path));
  const candidates = specialists.length > 0 ? specialists : FORMATTERS.filter(({ files }) => !files);
  for (const { tool, folder } of toolsInUse(candidates, job.project, dirname(job.path))) {
    const verdict = await tool.format({ ...job, folder });
    if (verdict !== "unsupported") return verdict;
  }
  return "unsupported";
}

/** The file's new bytes, why it cannot have any, or nothing when no formatter wants it. */
export type Output = Buffer | { because: string } | undefined;

async function byProjectTool(job: Omit<Job, "folder" | "text">, bytes: Buffer | undefined): Promise<Output> {
  const isText = bytes !== undefined && isUtf8(bytes);
  // An empty text shows whether any formatter wants the file at all.
  const verdict = await verdictOn({ ...job, text: isText ? bytes.toString() : "" });
  if (typeof verdict === "string") return undefined;
  if (!isText) return { because: bytes ? "it is not UTF-8." : TOO_LARGE };
  if ("syntaxError" in verdict) return { because: `it has a syntax error. ${verdict.syntaxError}` };
  return Buffer.from(verdict.formatted);
}

async function outputFor(file: string, bytes: Buffer | undefined, context: FormatContext): Promise<Output> {
  const { project, script, options } = context;
  const path = originalPath(project, file);
  const name = displayPath(project, path);
  if (KEPT_BY_A_TOOL.test(name)) return undefined;
  if (Object.keys(options.commands).length > 0) {
    const { commandFor, byOwnCommand } = await import("./own-command.ts");
    const command = commandFor(options.commands, project, path);
    if (command === "") return undefined;
    if (command) return bytes ? byOwnCommand(command, project, file, bytes) : { because: TOO_LARGE };
  }
  return byProjectTool({ project, script, path }, bytes);
}

async function onTouchedLines(
  target: Target,
  bytes: Buffer,
  whole: Buffer,
  context: FormatContext,
): Promise<Buffer> {
  const before = target.before();
  if (before === null) return whole;
  if (before === undefined || !isUtf8(bytes)) return bytes;
  const { limitToTouchedLines } = await import("./touched-lines.ts");
  const texts = { before, edited: bytes.toString(), whole: whole.toString() };
  const text = await limitToTouchedLines(texts, async (each) => {
    const output = await outputFor(target.path, Buffer.from(each), context);
    return Buffer.isBuffer(output) ? output.toString() : undefined;
  });
  return Buffer.from(text);
}

/** Nothing is written before `ready` settles. */
export async function formatFile(
  target: Target,
  context: FormatContext,
  ready: Promise<unknown>,
): Promise<Rewrite | { because: string } | "conflicted" | undefined> {
  const { path, byEditTool } = target;
  const stats = statOf(path);
  if (!stats?.isFile() || !(stats.mode & OWNER_MAY_WRITE)) return undefined;
  const bytes = stats.size > MAX_BYTES ? undefined : readBytes(path);
  const text = bytes?.toString() ?? "";
  // Markdown and HTML formatters take the markers for content, and rewrite them.
  if (CONFLICT_MARKER.test(text.replace(/^\uFEFF/, ""))) return "conflicted";
  if (!byEditTool && GENERATED.test(text.slice(0, 500))) return undefined;
  const whole = await outputFor(path, bytes, context);
  if (!bytes || !Buffer.isBuffer(whole)) return whole as Exclude<Output, Buffer>;
  // A filter that skips its input may print nothing.
  if (whole.equals(bytes) || (whole.length === 0 && text.trim() !== "")) return undefined;
  const output = context.options.wholeFiles ? whole : await onTouchedLines(target, bytes, whole, context);
  if (output.equals(bytes)) return undefined;
  const state = gitState(path);
  // An edit that takes a change back also leaves the file as it was committed, and needs no word.
  if (state === "committed") return byEditTool ? undefined : { because: "it is already committed." };
  await ready;
  if (!readBytes(path)?.equals(bytes)) return undefined;
  writeUserFile(path, output);
  if (state === "staged") stage(path);
  return { path, before: bytes };
}
