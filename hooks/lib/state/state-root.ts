import { lstatSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { homeFolder } from "../system/paths.ts";

/** The private per-user folder for logs, baselines, sockets and undo copies. It may not exist yet. */
export function stateRoot(): string {
  const { HOOKPACK_STATE_DIR, XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  if (HOOKPACK_STATE_DIR) return resolve(HOOKPACK_STATE_DIR);
  const home = homeFolder();
  const base =
    XDG_STATE_HOME || (process.platform === "win32" && LOCALAPPDATA) || (home && join(home, ".local/state"));
  return base ? join(base, "hookpack") : tempStateRoot();
}

/** For a user with no home folder, or with a state folder that cannot be written. */
export function tempStateRoot(): string {
  const uid = process.getuid?.();
  const folder = join(tmpdir(), `hookpack-${uid ?? "state"}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // Anyone can make a folder of this name in a shared temp folder.
  if (uid !== undefined && lstatSync(folder).uid !== uid)
    throw new Error(`${folder} belongs to another user`);
  return folder;
}
