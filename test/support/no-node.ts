/** Surroundings in which the entries cannot start the hooks. */
import { chmodSync, existsSync, mkdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeFiles } from "./workspace.ts";

/** A PATH with the usual tools, and no Node. */
export function pathWithoutNode(space) {
  const folder = join(space.root, "no-node");
  if (existsSync(folder)) return folder;
  mkdirSync(folder);
  for (const tool of ["sh", "bash", "awk", "grep", "git", "touch", "cat", "env", "rm"]) {
    const candidates = process.env.PATH!.split(delimiter).map((each) => join(each, tool));
    symlinkSync(candidates.find(existsSync)!, join(folder, tool));
  }
  return folder;
}

/** A PATH whose Node says that it is version 16, and lacks what that lacks. */
export function pathWithOldNode(space) {
  const folder = join(space.root, "old-node");
  writeFiles(folder, {
    "old.cjs": `Object.defineProperty(process.versions, "node", { value: "16.20.2" });
      delete require("buffer").isAscii;`,
    node: `#!/bin/sh\nexec "${process.execPath}" --require "${folder}/old.cjs" "$@"\n`,
  });
  chmodSync(join(folder, "node"), 0o755);
  return `${folder}${delimiter}${pathWithoutNode(space)}`;
}
