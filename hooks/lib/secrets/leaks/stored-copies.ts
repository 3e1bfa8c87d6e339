/** The copies of users' files in hookpack's state folder. Each is as secret as its original. */
import { existsSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { aliasesOf } from "../../project/project.ts";
import { toPosix } from "../../system/paths.ts";
import { originalPath, sandboxAround } from "../../system/sandbox-paths.ts";
import { covers } from "../../shell/locate.ts";
import { readState, stateRoot } from "../../state/state.ts";

export interface StoredCopy {
  /** Absent if no manifest names it. */
  original?: string;
  isBaseline?: boolean;
  /** It holds many of the project's files at once. */
  isPack?: boolean;
}

/** Undo lists `files`. The sandbox lists `names`, and saves the nth as `<n>.copy` and `<n>.base`. */
interface Manifest {
  files?: { path: string; copy: string }[];
  names?: string[];
}

/** hookpack's own code, and records that were redacted when they were written. */
const NO_COPY = /^code-cache\/|^projects\/[^/]+\/activity\/|\/manifest\.json$/;

/** Gives a look-up that is undefined for any file that cannot be a stored copy. */
export function storedCopies(project: string): (path: string) => StoredCopy | undefined {
  const roots = aliasesOf(project, stateRoot());
  // HOOKPACK_STATE_DIR may name a folder above the project.
  const holdsProject = roots.some((root) => covers(root, project));
  const manifests = new Map<string, Manifest | undefined>();
  return (path) => {
    if (sandboxAround(path)) return { original: originalPath(path) };
    const root = roots.find((each) => covers(each, path));
    const place = root && toPosix(relative(root, path));
    if (!place || NO_COPY.test(place) || (holdsProject && covers(project, path))) return undefined;
    const [folder, name] = [dirname(path), basename(path)];
    const manifest = join(folder, "manifest.json");
    if (!manifests.has(folder)) manifests.set(folder, existsSync(manifest) ? readState(manifest) : undefined);
    const { files, names } = manifests.get(folder) ?? {};
    const inSandbox = names?.[Number.parseInt(name)];
    const original = inSandbox ? join(project, inSandbox) : files?.find(({ copy }) => copy === name)?.path;
    return { original, isBaseline: basename(folder) === "texts", isPack: place.includes(".records/packs/") };
  };
}
