/** The Node that hookpack's entries use. A client that is started from a desktop has a PATH of its own. */
import { spawnSync } from "node:child_process";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { realPath } from "../../../hooks/lib/system/paths.ts";
import type { Source, Wired } from "../client/sources.ts";
import { valueAt } from "../json/document.ts";
import { type Draft, setValue } from "../json/splice.ts";
import { type Finding, findingAt } from "./finding.ts";

const SETTING = ["env", "HOOKPACK_NODE"];

function pathOfUsable(node: unknown): string | undefined {
  if (typeof node !== "string" || !node) return undefined;
  // Saves a start of Node.
  if (realPath(findProgram(node) ?? node) === process.execPath) return process.execPath;
  const question = "parseInt(process.versions.node) >= 20 ? process.execPath : ''";
  return spawnSync(node, ["-p", question], { encoding: "utf8", timeout: 10_000 }).stdout?.trim() || undefined;
}

/** `first` is any of hookpack's entries. Of the settings, only the person's own are tried. */
export function nodeFindings(first: Wired | undefined, sources: Source[]): Finding[] {
  const user = sources.find(({ kind }) => kind === "user");
  const candidates = [user && valueAt(user.document, SETTING), process.env.HOOKPACK_NODE, "node"];
  if (!first || candidates.some(pathOfUsable)) return [];
  const problem = "Neither HOOKPACK_NODE nor PATH leads to Node 20 or later.";
  const consequence = "hookpack's guards stop every call, and its other hooks do not run.";
  return [findingAt(first.source, first.path, { problem, consequence, fix: "Run: hookpack doctor --fix" })];
}

/** Records the Node that HOOKPACK_NODE names, else keeps one that works, else records this one. */
export function withNodeRecorded(userSettings: Draft): Draft {
  const recorded = valueAt(userSettings, SETTING);
  const named = process.env.HOOKPACK_NODE === recorded ? undefined : pathOfUsable(process.env.HOOKPACK_NODE);
  if (!named && pathOfUsable(recorded)) return userSettings;
  return setValue(userSettings, SETTING, named ?? process.execPath);
}
