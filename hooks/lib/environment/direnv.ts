import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { hasCode } from "../system/errors.ts";
import { runProgram } from "../system/run-program.ts";

interface DirenvAnswer {
  values?: Record<string, string>;
  programFolders?: string[];
  watch: string[];
  problem?: string;
}

const TIMEOUT_SECONDS = 8;

/** What the .envrc over `folders[0]` adds. direnv itself refuses one that the person has not allowed. */
export function askDirenv(folders: string[]): DirenvAnswer {
  const watch = folders.map((folder) => join(folder, ".envrc"));
  const envrc = watch.find((path) => existsSync(path));
  if (!envrc) return { watch };
  const failed = (cause: string): DirenvAnswer => ({ watch, problem: `${envrc} was not loaded: ${cause}.` });
  const run = runProgram("direnv", ["export", "json"], {
    cwd: folders[0],
    encoding: "utf8",
    timeout: TIMEOUT_SECONDS * 1000,
    killSignal: "SIGKILL",
  });
  if (hasCode(run.error, "ENOENT")) return failed("direnv is not installed");
  if (run.error) return failed(`direnv did not finish within ${TIMEOUT_SECONDS} s`);
  // Its output is not passed on, since an .envrc can print anything, secrets too.
  if (run.stderr.includes("is blocked")) return failed("it is not allowed. Read it, then run `direnv allow`");
  if (run.status !== 0) return failed("it fails. `direnv reload` shows why");

  const { PATH, ...changes } = JSON.parse(run.stdout || "{}") as Record<string, string | null>;
  const known = process.env.PATH?.split(delimiter) ?? [];
  // DIRENV_DIFF holds every value, encoded.
  const added = Object.entries(changes).filter(
    ([name, value]) => value !== null && !name.startsWith("DIRENV_"),
  );
  return {
    values: Object.fromEntries(added) as Record<string, string>,
    programFolders: PATH?.split(delimiter).filter((folder) => folder && !known.includes(folder)),
    watch,
  };
}
