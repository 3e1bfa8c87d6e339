import { dirname, join } from "node:path";
import { firstTimeInSession } from "../state/state.ts";
import { readSmallText } from "../system/files.ts";
import { foldersUpTo, isInside, realPath } from "../system/paths.ts";
import { originalPath } from "../system/sandbox-paths.ts";
import type { Sandbox } from "./store.ts";

/** The client adds a folder's CLAUDE.md when a real file below it is read, but not for a copy. `reader` hears each once. */
export function folderInstructions(
  { project }: Sandbox,
  path: string,
  sessionId: string,
  reader = "",
): string {
  return foldersUpTo(project, dirname(originalPath(path)))
    .slice(0, -1)
    .reverse()
    .flatMap((folder) => ["CLAUDE.md", "CLAUDE.local.md"].map((name) => join(folder, name)))
    .flatMap((file) => {
      const text = readSmallText(file);
      const isOwn = text && isInside(project, realPath(file)) && realPath(file).endsWith(".md");
      return isOwn && firstTimeInSession(sessionId, `${reader} ${file}`)
        ? `Contents of ${file}:\n${text}`
        : [];
    })
    .join("\n");
}
