/** Starts TypeScript 7's own server. Its API has one shape in 7.0 and another from 7.1 on. */
import { createRequire } from "node:module";
import { posix } from "node:path";
import { pathToFileURL } from "node:url";
import type { FileSystemCallbacks } from "typescript/fs";
import type { API, Project, Snapshot } from "typescript/sync";
import { readPackageJson } from "../../project/package-manager.ts";
import type { View } from "./view.ts";

export interface Session {
  /** False in 7.0, which takes files one at a time and cannot print declarations. */
  isStable: boolean;
  load: (edited?: string[]) => Project | undefined;
  close: () => void;
}

interface EarlyApi extends Pick<API, "close" | "clearSourceFileCache"> {
  updateSnapshot: (changes: object) => {
    getProject: (config: string) => Project | undefined;
    dispose: () => void;
  };
}

export type OpenSession = (config: string, view: View) => Session;

const OWN_JSON = /^(?!.*\/node_modules\/).*\.json$/;
/** From about a thousand on, 7.0 no longer looks at each change. */
const MAX_CHANGES = 500;

function importFrom<Module>(folder: string, entry: string): Promise<Module> {
  const file = createRequire(`${folder}/`).resolve(`${String(readPackageJson(folder)?.name)}/${entry}`);
  return import(pathToFileURL(file).href) as Promise<Module>;
}

// Under `stripInternal` the tag would hide from declarations what the project's own files can still see.
const withoutInternalTags = (text?: string): string | undefined =>
  text?.replace(/(?<=[\s*/]@)internal(?![\w/-])/g, "Internal");

type Callbacks = Omit<FileSystemCallbacks, "readFile" | "stat" | "writeFile" | "removeFile"> & {
  readFile: View["read"];
};

function callbacks(view: View): Callbacks {
  return {
    readFile: (path: string) => withoutInternalTags(view.read(path)),
    fileExists: view.isFile,
    directoryExists: view.isFolder,
    getAccessibleEntries: (path: string) => ({ ...view.list(path), symlinks: undefined }),
    realpath: view.realPath,
  };
}

async function stableSessions(folder: string): Promise<OpenSession> {
  const { API } = await importFrom<typeof import("typescript/sync")>(folder, "sync");
  const { serverFS } = await importFrom<typeof import("typescript/fs")>(folder, "fs");
  return (config, view) => {
    const fs = {
      ...callbacks(view),
      stat: serverFS.fakeStat,
      writeFile: serverFS.noop,
      removeFile: serverFS.noop,
    } as const;
    const api = new API({ cwd: posix.dirname(config), fs });
    let snapshot: Snapshot | undefined;
    function load(changed?: string[]): Project | undefined {
      const previous = snapshot;
      snapshot =
        changed && previous
          ? previous.update({ fileNotifications: { changed }, ensurePrograms: true })
          : api.createSnapshot({ openProjects: [config] });
      previous?.dispose();
      api.clearSourceFileCache();
      return snapshot.getConfiguredProject(config);
    }
    return { isStable: true, load, close: () => api.close() };
  };
}

async function earlySessions(folder: string): Promise<OpenSession> {
  const { API } = await importFrom<{ API: new (options: object) => EarlyApi }>(folder, "unstable/sync");
  return (config, view) => {
    const { readFile, ...others } = callbacks(view);
    /** The texts that the server holds. It asks for one again only when it is told of a change. */
    const given = new Map<string, string>();
    function give(path: string): string | null {
      const text = view.read(path);
      if (text !== undefined) given.set(path, text);
      return readFile(path) ?? null;
    }
    const start = (): EarlyApi => new API({ cwd: posix.dirname(config), fs: { ...others, readFile: give } });
    let api = start();
    let snapshot: ReturnType<EarlyApi["updateSnapshot"]> | undefined;
    function load(edited?: string[]): Project | undefined {
      // Told that a config has changed, it lists the files and resolves every import again.
      const due =
        edited ??
        [...given.keys()].filter((path) => view.read(path) !== given.get(path) || OWN_JSON.test(path));
      const fileChanges = {
        changed: due.filter(view.isFile),
        deleted: due.filter((path) => !view.isFile(path)),
      };
      for (const path of fileChanges.deleted) given.delete(path);
      for (const path of fileChanges.changed) given.set(path, view.read(path)!);
      if (due.length > MAX_CHANGES) {
        api.close();
        given.clear();
        [api, snapshot] = [start(), undefined];
      }
      const previous = snapshot;
      snapshot = api.updateSnapshot(previous ? { fileChanges } : { openProjects: [config] });
      previous?.dispose();
      api.clearSourceFileCache();
      return snapshot.getProject(config);
    }
    return { isStable: false, load, close: () => api.close() };
  };
}

export function nativeSessions(folder: string): Promise<OpenSession> {
  const isEarly = String(readPackageJson(folder)?.version).startsWith("7.0.");
  return isEarly ? earlySessions(folder) : stableSessions(folder);
}
