/** Picks a file's formatter, and writes its output back when that is safe. */
import { isUtf8 } from "node:buffer";
import { dirname } from "node:path";
import { projectPath } from "../lib/changes/edits.ts";
import { statOf } from "../lib/changes/versions.ts";
import { readBytes, writeAtomic } from "../lib/files.ts";
import type { Context } from "../lib/hook.ts";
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

/** Nothing, when the file needs no formatting or no formatter wants it. */
export type Result = "rewritten" | { because: string } | undefined;

export async function formatFile(changed: string, context: FormatContext): Promise<Result> {
  const { project, script, options } = context;
  const file = projectPath(project, changed);
  const stats = file === undefined ? undefined : statOf(file);
  if (!file || !stats?.isFile() || !(stats.mode & OWNER_MAY_WRITE)) return undefined;
  const path = originalPath(project, file);
  const name = displayPath(project, path);
  if (KEPT_BY_A_TOOL.test(name)) return undefined;

  if (Object.keys(options.commands).length > 0) {
    const { commandFor, runOwnCommand } = await import("./own-command.ts");
    const command = commandFor(options.commands, name);
    if (command !== undefined) return command ? runOwnCommand(command, project, file) : undefined;
  }

  const bytes = stats.size > MOST_BYTES ? undefined : readBytes(file);
  if (!bytes || !isUtf8(bytes)) {
    // An empty text shows whether any formatter wants the file at all.
    if (typeof (await verdictOn({ project, script, path, text: "" })) === "string") return undefined;
    return { because: bytes ? "it is not UTF-8." : "it is larger than 2 MB." };
  }

  const text = bytes.toString();
  const verdict = await verdictOn({ project, script, path, text });
  if (typeof verdict === "string") return undefined;
  if ("syntaxError" in verdict) return { because: `it has a syntax error. ${verdict.syntaxError}` };
  // A filter that skips its input may print nothing.
  const isLoss = verdict.formatted === "" && text.trim() !== "";
  if (verdict.formatted === text || isLoss || !readBytes(file)?.equals(bytes)) return undefined;
  writeAtomic(file, verdict.formatted);
  return "rewritten";
}
