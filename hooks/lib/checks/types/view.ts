/** The files as a compiler sees them. Paths are absolute, with forward slashes. */
import { posix } from "node:path";
import { memoized } from "../../system/memoized.ts";

export const affectsTypes = (path: string): boolean =>
  /\.(?:[cm]?[jt]sx?|json|vue|svelte|astro)$/i.test(path);

export interface Listing {
  files: string[];
  directories: string[];
}

export interface View {
  read: (path: string) => string | undefined;
  isFile: (path: string) => boolean;
  isFolder: (path: string) => boolean;
  list: (folder: string) => Listing;
  realPath: (path: string) => string;
}

/** Texts by real path that stand in for the disk's. Null hides a file. */
export type Overrides = Map<string, string | null>;

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** Each folder above an override, with the names in it that lead to one. */
function routes(overrides: Overrides): Map<string, Set<string>> {
  const folders = new Map<string, Set<string>>();
  for (let path of overrides.keys()) {
    for (let folder = posix.dirname(path); folder !== path; path = folder, folder = posix.dirname(path)) {
      folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(nameOf(path)));
    }
  }
  return folders;
}

export function overriding(disk: View, overrides: Overrides): View {
  const folders = routes(overrides);
  const names = new Set([...overrides.keys(), ...folders.keys()].map(nameOf));
  // A workspace package is also reached through its link in node_modules. Resolving every path is too slow.
  const real = (path: string): string => (names.has(nameOf(path)) ? disk.realPath(path) : path);
  const override = (path: string): string | null | undefined => overrides.get(real(path));

  function isFile(path: string): boolean {
    const text = override(path);
    return text === undefined ? disk.isFile(path) : text !== null;
  }

  function isFolder(path: string): boolean {
    if (!folders.has(real(path))) return disk.isFolder(path);
    const { files, directories } = list(path);
    return files.length + directories.length > 0 || disk.list(path).files.some((name) => !affectsTypes(name));
  }

  const list = memoized((folder): Listing => {
    const { files, directories } = disk.list(folder);
    const added = folders.get(real(folder));
    const merge = (found: string[], exists: (path: string) => boolean): string[] =>
      [...new Set([...found, ...(added ?? [])])]
        .filter((name) => !added?.has(name) || exists(posix.join(folder, name)))
        .sort();
    return { files: merge(files, isFile).filter(affectsTypes), directories: merge(directories, isFolder) };
  });

  return {
    read: (path) => (isFile(path) ? (override(path) ?? disk.read(path)) : undefined),
    isFile,
    isFolder,
    list,
    realPath: disk.realPath,
  };
}
