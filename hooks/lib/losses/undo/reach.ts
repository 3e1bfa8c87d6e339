/** Finds saved copies after their project has been renamed or removed. */
import { join, relative } from "node:path";
import { ancestors, isInside, realPath } from "../../system/paths.ts";
import { entriesOf } from "../../system/walk.ts";
import { realStats } from "../../shell/real-disk.ts";
import { projectStateName } from "../../state/state.ts";
import { sandboxTreeOf } from "../../state/session-sandbox.ts";
import { stateRoot } from "../../state/state-root.ts";
import { type Entry, folderIdentity, FORMAT, listEntries, newestFirst } from "./store.ts";

/** An entry that names no project belongs to the folder above its files that its store is named after. */
function projectOf({ project, files }: Entry, store: string): string | undefined {
  return (
    project?.path ??
    files.flatMap(({ path }) => ancestors(path)).find((each) => projectStateName(each) === store)
  );
}

/**
 * Every project's entries, newest first. Those that `project` saved under an earlier name get today's
 * paths. `isListed` marks its own, and those whose project is gone, which nothing else would list.
 */
export function reachableEntries(project: string): (Entry & { isListed: boolean })[] {
  const root = realPath(project);
  const identity = folderIdentity(root);
  const stores = join(stateRoot(), "projects");
  const own = [root, sandboxTreeOf(root)].map(projectStateName);
  const entries = entriesOf(stores).flatMap(({ name }) =>
    listEntries(join(stores, name, "undo")).map((entry) => {
      if (own.includes(name)) return { ...entry, isListed: true };
      const savedIn = entry.format === FORMAT ? projectOf(entry, name) : undefined;
      if (!savedIn || entry.project?.identity !== identity)
        return { ...entry, isListed: !!savedIn && !realStats(savedIn) };
      const files = entry.files.map((file) =>
        isInside(savedIn, file.path) ? { ...file, path: join(root, relative(savedIn, file.path)) } : file,
      );
      return { ...entry, files, isListed: true };
    }),
  );
  return entries.sort(newestFirst);
}
