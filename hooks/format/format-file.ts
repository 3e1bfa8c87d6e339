/** Picks a file's formatter, and writes its output back when that is safe. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { projectPath } from "../lib/changes/edits.ts";
import { writeUserFile } from "../lib/drafts.ts";
import { readBytes, statOf } from "../lib/files.ts";
import type { Context } from "../lib/hook.ts";
import type { Rewrite } from "../lib/outcomes.ts";
import { originalPath } from "../lib/overlay.ts";
import { displayPath } from "../lib/paths.ts";
import { toolsInUse } from "../lib/project-tools/find.ts";
import type { Formatter, Job, Verdict } from "./formatter.ts";
import { prettier } from "./prettier.ts";
import { biome, gofmt, oxfmt, ruff, rustfmt } from "./programs.ts";

export type FormatContext = Context<{ commands: Record<string, string> }>;

/** Where two are configured side by side, the newer tool has the files that it supports. */
export const FORMATTERS: Formatter[] = [ruff, gofmt, rustfmt, biome, oxfmt, prettier];

export const MOST_BYTES = 2 << 20;
const TOO_LARGE = "it is larger than 2 MB.";
const OWNER_MAY_WRITE = 0o200;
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
    const command = commandFor(options.commands, name);
    if (command === "") return undefined;
    if (command) return bytes ? byOwnCommand(command, project, file, bytes) : { because: TOO_LARGE };
  }
  return byProjectTool({ project, script, path }, bytes);
}

/** Nothing is written before `ready` settles. */
export async function formatFile(
  changed: string,
  context: FormatContext,
  ready: Promise<unknown>,
): Promise<Rewrite | { because: string } | undefined> {
  const file = projectPath(context.project, changed);
  const stats = file === undefined ? undefined : statOf(file);
  if (!file || !stats?.isFile() || !(stats.mode & OWNER_MAY_WRITE)) return undefined;
  const bytes = stats.size > MOST_BYTES ? undefined : readBytes(file);
  const output = await outputFor(file, bytes, context);
  if (!Buffer.isBuffer(output)) return output;
  // A filter that skips its input may print nothing.
  const isLoss = output.length === 0 && bytes!.toString().trim() !== "";
  await ready;
  if (isLoss || output.equals(bytes!) || !readBytes(file)?.equals(bytes!)) return undefined;
  writeUserFile(file, output);
  return { path: file, before: bytes! };
}
