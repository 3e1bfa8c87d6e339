/** `"lint": "eslint src"` passes whatever is wrong elsewhere. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isInside } from "../../system/paths.ts";
import { foldersUp } from "../tools/find.ts";
import { callsOf } from "../tools/script-calls.ts";

const FLAG_WITH_PATH = / (?:-[co]|--\S*(?:config|path|location|file|pattern|dir|-to)) +\S+/g;

/** Whether package scripts run `program`, but only ever on paths that leave the file out. */
export function isLeftOutByScripts(program: string, path: string, project: string): boolean {
  const calls = foldersUp(project, dirname(path)).flatMap((folder) =>
    callsOf(program, folder).map((text) =>
      (text.replace(FLAG_WITH_PATH, "").match(/(?<=[ "'])[^-\s"'][^\s"']*/g) ?? [])
        // A pattern stands for the folder in which it starts.
        .map((word) => join(folder, word.replace(/[^/]*[*{[?].*/, "")))
        .filter(existsSync),
    ),
  );
  return (
    calls.length > 0 && calls.every((all) => all.length > 0 && !all.some((each) => isInside(each, path)))
  );
}
