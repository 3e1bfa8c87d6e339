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

export type OpenSession = (config: string, view: View) => Session;

interface Server {
  api: Pick<API, "close" | "clearSourceFileCache">;
  /** The first call opens the project. */
  update: (changes: {
    changed: string[];
    deleted: string[];
  }) => [{ dispose: () => void }, Project | undefined];
}

type Files = Omit<FileSystemCallbacks, "readFile" | "stat" | "writeFile" | "removeFile"> & {
  readFile: View["read"];
};

type Start = (config: string, files: Files) => Server;

type EarlyApi = Server["api"] & {
  updateSnapshot: (changes: object) => {
    getProject: (config: string) => Project | undefined;
    dispose: () => void;
  };
};

const OWN_JSON = /^(?!.*\/node_modules\/).*\.json$/;
/** From about a thousand on, the server no longer looks at each change. */
const MAX_CHANGES = 500;

function importFrom<Module>(folder: string, entry: string): Promise<Module> {
  const file = createRequire(`${folder}/`).resolve(`${String(readPackageJson(folder)?.name)}/${entry}`);
  return import(pathToFileURL(file).href) as Promise<Module>;
}

async function stableServers(folder: string): Promise<Start> {
  const { API } = await importFrom<typeof import("typescript/sync")>(folder, "sync");
  const { serverFS } = await importFrom<typeof import("typescript/fs")>(folder, "fs");
  return (config, files) => {
    const fs = {
      ...files,
      stat: serverFS.fakeStat,
      writeFile: serverFS.noop,
      removeFile: serverFS.noop,
    } as const;
    const api = new API({ cwd: posix.dirname(config), fs });
    let snapshot: Snapshot | undefined;
    const update: Server["update"] = (fileNotifications) => {
      snapshot =
        snapshot?.update({ fileNotifications, ensurePrograms: true }) ??
        api.createSnapshot({ openProjects: [config] });
      return [snapshot, snapshot.getConfiguredProject(config)];
    };
    return { api, update };
  };
}

async function earlyServers(folder: string): Promise<Start> {
  const { API } = await importFrom<{ API: new (options: object) => EarlyApi }>(folder, "unstable/sync");
  return (config, files) => {
    const fs = { ...files, readFile: (path: string) => files.readFile(path) ?? null };
    const api = new API({ cwd: posix.dirname(config), fs });
    let snapshot: ReturnType<EarlyApi["updateSnapshot"]> | undefined;
    const update: Server["update"] = (fileChanges) => {
      snapshot = api.updateSnapshot(snapshot ? { fileChanges } : { openProjects: [config] });
      return [snapshot, snapshot.getProject(config)];
    };
    return { api, update };
  };
}

function openSession(start: Start, config: string, view: View): Omit<Session, "isStable"> {
  /** The texts that the server holds. It asks for one again only when it is told of a change. */
  const given = new Map<string, string>();
  let reloads = 0;
  const files: Files = {
    readFile(path) {
      const text = view.read(path);
      if (text === undefined) return undefined;
      given.set(path, text);
      // When a config differs, if only by a space, the server lists its files and resolves every import again.
      if (OWN_JSON.test(path)) return text + " ".repeat(reloads);
      // Under `stripInternal` the tag would hide from declarations what the project's own files can still see.
      return text.replace(/(?<=[\s*/]@)internal(?![\w/-])/g, "Internal");
    },
    fileExists: view.isFile,
    directoryExists: view.isFolder,
    getAccessibleEntries: (path: string) => ({ ...view.list(path), symlinks: undefined }),
    realpath: view.realPath,
  };
  let server = start(config, files);
  let held: { dispose: () => void } | undefined;

  function load(edited?: string[]): Project | undefined {
    const isDue = (path: string): boolean => view.read(path) !== given.get(path) || OWN_JSON.test(path);
    const due = edited ?? [...given.keys()].filter(isDue);
    const [changed, deleted] = [due.filter(view.isFile), due.filter((path) => !view.isFile(path))];
    for (const path of changed) given.set(path, view.read(path)!);
    for (const path of deleted) given.delete(path);
    if (!edited) reloads++;
    if (due.length > MAX_CHANGES) {
      server.api.close();
      given.clear();
      [server, held] = [start(config, files), undefined];
    }
    const [snapshot, project] = server.update({ changed, deleted });
    held?.dispose();
    held = snapshot;
    server.api.clearSourceFileCache();
    return project;
  }
  return { load, close: () => server.api.close() };
}

export async function nativeSessions(folder: string): Promise<OpenSession> {
  const isStable = !String(readPackageJson(folder)?.version).startsWith("7.0.");
  const start = await (isStable ? stableServers : earlyServers)(folder);
  return (config, view) => ({ isStable, ...openSession(start, config, view) });
}
