/** Starts the machine's programs in a way that is also right on Windows. */
import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";

/** Windows looks for a bare name in the working folder first, where a stranger's repository may hold a git.exe. */
export function onPath(program: string): string {
  if (process.platform !== "win32" || isAbsolute(program)) return program;
  const name = program.replace(/(?:\.exe)?$/, ".exe");
  const folders = process.env.PATH?.replaceAll('"', "").split(delimiter).filter(isAbsolute) ?? [];
  return join(folders.find((folder) => existsSync(join(folder, name))) ?? dirname(process.execPath), name);
}

/** As `spawnSync`, but never a program from the working folder, and with no console window. */
export const runProgram = ((program: string, args: string[], options?: SpawnSyncOptions) =>
  spawnSync(onPath(program), args, { windowsHide: true, ...options })) as typeof spawnSync;
