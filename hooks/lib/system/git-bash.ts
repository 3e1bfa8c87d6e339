import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The bash.exe in these starts WSL, which sees other paths and other programs. */
const WINDOWS_OWN = /[\\/](?:System32|WindowsApps)[\\/]?$/i;

/** The shell for users' commands on Windows. Git's installer puts only `Git\cmd` on PATH. */
export function gitBash(): string {
  const { CLAUDE_CODE_GIT_BASH_PATH: chosen, PATH = "" } = process.env;
  const folders = PATH.split(delimiter).filter((folder) => folder && !WINDOWS_OWN.test(folder));
  const found = [
    ...(chosen ? [chosen] : []),
    ...folders.flatMap((folder) => [join(folder, "bash.exe"), join(folder, "../bin/bash.exe")]),
  ].find((file) => existsSync(file));
  if (!found) throw new Error("Git Bash was not found. Install it, or set CLAUDE_CODE_GIT_BASH_PATH.");
  return found;
}
