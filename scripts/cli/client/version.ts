/** Which release of the client is installed, and which releases understand which entries. */
import { spawnSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { readState } from "../../../hooks/lib/state/state.ts";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { ancestors, realPath } from "../../../hooks/lib/system/paths.ts";
import type { Wiring } from "./entries.ts";

const VERSION = /^\d+\.\d+\.\d+/;

export function isOlder(version: string, than: string): boolean {
  const [own, other] = [version, than].map((each) => each.split(".").map((part) => Number.parseInt(part)));
  const place = [0, 1, 2].find((index) => own![index] !== other![index]);
  return place !== undefined && own![place]! < other![place]!;
}

/** The first release with PostToolBatch. */
export const OLDEST_CLIENT = "2.1.118";

/** The events that came after the oldest client, each with the first release that is known to have it. */
const LATER_EVENTS: Record<string, string> = {
  MessageDisplay: "2.1.152",
  DirectoryAdded: "2.1.219",
  PreModelSwitch: "2.1.251",
  PostModelSwitch: "2.1.251",
  PreSkillShellCommand: "2.1.332",
  Interrupt: "2.1.358",
};

/** An older client drops an entry's `args`, and runs the command without them. */
const FIRST_WITH_ARGS = "2.1.139";

/** What this release is too old for in an entry: its event, or `args`. */
export function tooNewFor(version: string, { event, entry }: Wiring): string | undefined {
  if (isOlder(version, LATER_EVENTS[event] ?? "0.0.0")) return event;
  return "args" in entry && isOlder(version, FIRST_WITH_ARGS) ? '"args"' : undefined;
}

/** The native installer names the program after its version, and npm keeps a manifest near it. */
function versionOnDisk(program: string): string | undefined {
  const folders = ancestors(dirname(program)).slice(0, 2);
  const manifest = [...folders, join(dirname(program), "node_modules/@anthropic-ai/claude-code")]
    .map((folder) => readState<{ name?: string; version?: string }>(join(folder, "package.json")))
    .find((each) => each?.name?.startsWith("@anthropic-ai/claude-code"));
  return VERSION.exec(manifest?.version ?? basename(program))?.[0];
}

/** The version of the `claude` on PATH. It is only started as a last resort: an old one takes a second. */
export function clientVersion(): string | undefined {
  const program = findProgram("claude");
  if (!program) return undefined;
  const ask = (): string =>
    spawnSync(program, ["--version"], { encoding: "utf8", timeout: 3000 }).stdout ?? "";
  return versionOnDisk(realPath(program)) ?? VERSION.exec(ask())?.[0];
}
