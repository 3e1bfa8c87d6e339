import { spawnSync } from "node:child_process";
import { basename, dirname, join } from "node:path";
import { findProgram } from "../../../hooks/lib/system/find-program.ts";
import { ancestors, realPath } from "../../../hooks/lib/system/paths.ts";
import { readState } from "../../../hooks/lib/state/state.ts";

const VERSION = /^\d+\.\d+\.\d+/;

export function isOlder(version: string, than: string): boolean {
  const [own, other] = [version, than].map((each) => each.split(".").map((part) => Number.parseInt(part)));
  const place = [0, 1, 2].find((index) => own![index] !== other![index]);
  return place !== undefined && own![place]! < other![place]!;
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
