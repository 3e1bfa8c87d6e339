/** Where a path lies: in the project, in a temp folder or elsewhere, and whether it is critical. */
import { basename, dirname, relative, sep } from "node:path";
import { gitFolderAt, repositoryRoot } from "../../project/repository.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { homeFolder, realPath, toPosix } from "../../system/paths.ts";
import { Disk } from "../../shell/disk.ts";
import { childPath, covers, locate } from "../../shell/locate.ts";
import { names } from "../../shell/words.ts";

export type Zone = "project" | "temp" | "outside";

export interface Places {
  project: string;
  home?: string;
  /** A path in the disk's own spelling, where case is ignored. */
  asListed: (path: string) => string;
  /** Innermost first, so that a project inside a temp folder is still a project. */
  zones: [folder: string, zone: Zone][];
}

/** With apt's downloads, which are as easy to lose. */
const TEMP_FOLDERS = names(
  "/tmp /var/tmp /dev/shm /private/tmp /var/folders /var/cache/apt /var/lib/apt/lists",
);
/** Below the home folder. Their tools download or build them again. */
const TOOL_CACHE =
  /^(\.cache|Library\/Caches)\/.|^(\.(npm|pnpm-store|node-gyp|ccache|pub-cache|m2\/repository|cargo\/(registry|git)|nuget\/packages|gradle\/(daemon|wrapper))|\.[\w.-]+\/((install|berry)\/)?(plugin-)?caches?|go\/pkg\/mod|(\.local\/share|Library)\/pnpm\/store|Library\/Developer\/Xcode\/DerivedData|AppData\/Local\/(npm-cache|\w+\/[Cc]ache))(\/|$)/;
const SYSTEM_FOLDER =
  /^\/(bin|boot|dev|etc|home|lib(32|64)?|opt|proc|root|sbin|sys|usr(\/(bin|lib))?|var|Users|System|Library|Applications|Volumes|private(\/(etc|var))?)$/i;
/** Also as WSL mounts it. */
const WINDOWS_FOLDER =
  /^([a-z]:|\/mnt\/[a-z])(\/(Users|Windows(\/System32)?|Program(Data| Files( \(x86\))?)))?$/i;
const DISK =
  /^\/dev\/([shv]d[a-z]|xvd|nvme|mmcblk|r?disk|mapper|md|dm-|loop|n?bd|a?da\d|vg|k?mem$)|PhysicalDrive\d/i;

/** With symlinks and Windows' short names resolved. */
export function canonical(path: string): string {
  // A path of Git Bash's own, such as /etc, is not the folder of that name on the current drive.
  if (sep !== "/" && path.startsWith("/")) return path;
  return ignoringErrors(() => realPath(path)) ?? path;
}

export function findPlaces(root: string): Places {
  const { TMPDIR, TEMP, TMP } = process.env;
  const disk = new Disk();
  const asListed = (path: string): string => disk.locate(path, path);
  const project = asListed(canonical(root));
  const home = homeFolder() && asListed(canonical(homeFolder()!));
  const temps = [...TEMP_FOLDERS, TMPDIR, TEMP, TMP].flatMap((each) =>
    each ? canonical(locate(project, each)) : [],
  );
  const zones: Places["zones"] = [[project, "project"]];
  if (home) zones.push([home, "outside"]);
  for (const temp of temps) if (temp !== dirname(temp)) zones.push([temp, "temp"]);
  return { project, home, asListed, zones: zones.sort(([a], [b]) => b.length - a.length) };
}

export function zoneOf({ zones, home }: Places, path: string): Zone {
  // Only the content of a temp folder is scratch space, not the folder itself.
  const [place, found = "outside"] =
    zones.find(([folder, zone]) => covers(folder, path) && !(zone === "temp" && folder === path)) ?? [];
  return found === "outside" && place && place === home && TOOL_CACHE.test(relativeName(place, path))
    ? "temp"
    : found;
}

export function isDisk(path: string): boolean {
  return DISK.test(toPosix(path));
}

/** A phrase for a message if the path is a system folder, and otherwise undefined. */
export function systemName(path: string): string | undefined {
  if (path === dirname(path)) return "the whole file system";
  const isSystem = [SYSTEM_FOLDER, WINDOWS_FOLDER].some((folders) => folders.test(toPosix(path)));
  return isSystem ? `the system folder ${path}` : undefined;
}

/** A phrase for a message if losing the path is a catastrophe, and otherwise undefined. */
export function criticalName(places: Places, path: string): string | undefined {
  const { project, home } = places;
  if (path === dirname(path)) return systemName(path);
  if (home && covers(path, home)) return "the home folder";
  if (covers(path, project)) return "the whole project";
  const [, top] = /^(.*)[\\/]\.git([\\/](HEAD|packed-refs|(objects|refs)([\\/].*)?))?$/.exec(path) ?? [];
  const isOwnHistory = top && covers(top, project) && !/\.lock$|^tmp_|^\.DS_Store$/.test(basename(path));
  return isOwnHistory ? "the repository's history in .git" : systemName(path);
}

const commonGitFolder = (root: string): string =>
  canonical(gitFolderAt(root).replace(/[\\/]worktrees[\\/][^\\/]+$/, ""));

/** Whether the working tree at `root` belongs to the project's own repository. */
export function isProjectWorktree({ project }: Places, root: string): boolean {
  const own = repositoryRoot(project);
  return own !== undefined && commonGitFolder(own) === commonGitFolder(root);
}

/** A linked worktree's own lock files lie outside it. */
export function isGitLock({ project }: Places, path: string): boolean {
  const root = path.endsWith(".lock") && repositoryRoot(project);
  return !!root && covers(commonGitFolder(root), path);
}

export function relativeName(folder: string, path: string): string {
  // `relative` is too slow for every file of a large tree.
  const start = childPath(folder, "");
  return toPosix(path.startsWith(start) ? path.slice(start.length) : relative(folder, path));
}
