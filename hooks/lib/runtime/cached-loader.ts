/**
 * Loads hookpack's chunks with V8's code cache, which Node 20 does not apply by itself. Compiling
 * is most of a quiet hook's cost. The cache is private to the user, and its loss only costs time.
 */
import { mkdirSync, readFileSync, type Stats } from "node:fs";
import { dirname, sep } from "node:path";
import { Script } from "node:vm";
import { writeAtomic } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { stateRoot } from "../state/state-root.ts";

export interface Chunk {
  /** The code between `OPENING` and `CLOSING`, in one piece: joining would copy it, and a copy brings on a collection. */
  wrapped: string;
  /** V8 checks only a source's length, so this has to tell two texts of one file apart. */
  version: string;
}

type Wrapper = (exports: object, require: unknown, module: object, file: string, folder: string) => void;

export const OPENING = "(function (exports, require, module, __filename, __dirname) {";
export const CLOSING = "\n})";

// A cache holds only the functions that had run when it was saved. Saving again now and then adds the rest.
const REFRESH_SHARE = 1 / 32;

function ignoringErrors<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function versionOf({ size, ctimeMs }: Stats): string {
  return `${size} ${ctimeMs}`;
}

// A chunk names its neighbours in one of three forms, and path.join is slow before V8 has warmed up.
function neighbour(folder: string, id: string): string {
  const [base, rest] = id.startsWith("../") ? [dirname(folder), id.slice(3)] : [folder, id.slice(2)];
  return `${base}${sep}${rest.replace("/", sep)}`;
}

/**
 * V8 does not check a cache's content, and crashes on a damaged one. So the file holds the cache twice,
 * as its own checksum: comparing the halves takes 0.1 ms, and loading zlib for a CRC takes 2 ms.
 */
function readIntact(cacheFile: string): Buffer | undefined {
  const both = readFileSync(cacheFile);
  const half = both.length >> 1;
  return half > 0 && both.compare(both, half, both.length, 0, half) === 0
    ? both.subarray(0, half)
    : undefined;
}

function save(cacheFile: string, script: Script): void {
  mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
  const cache = script.createCachedData();
  writeAtomic(cacheFile, Buffer.concat([cache, cache]), 0o600);
}

/** Each `purpose` has caches of its own, which keeps them small. With none, nothing is cached. */
export function cachedLoader(
  purpose: string | undefined,
  nodeRequire: NodeJS.Require,
  read: (file: string) => Chunk,
): (file: string) => unknown {
  const modules = new Map<string, { exports: object }>();
  const cacheFolder = purpose && ignoringErrors(() => `${stateRoot()}${sep}code-cache${sep}`);
  const refreshes = Math.random() < REFRESH_SHARE;

  const unsaved = new Map<string, Script>();
  function saveAtExit(cacheFile: string, script: Script): void {
    if (unsaved.size === 0) {
      process.on("exit", () => unsaved.forEach((each, file) => ignoringErrors(() => save(file, each))));
    }
    unsaved.set(cacheFile, script);
  }

  function compile(file: string): Wrapper {
    const { wrapped, version } = read(file);
    const cacheFile =
      cacheFolder && cacheFolder + shortHash(`${purpose} ${file} ${version} ${process.version}`);
    const cachedData = cacheFile ? ignoringErrors(() => readIntact(cacheFile)) : undefined;
    // oxlint-disable-next-line no-eval -- a vm.Script has no working import(), and code run by eval has this file's.
    if (!cachedData && /\bimport\(/.test(wrapped)) return (0, eval)(wrapped) as Wrapper;
    const script = new Script(wrapped, { filename: file, cachedData });
    if (cacheFile && (!cachedData || script.cachedDataRejected || refreshes)) saveAtExit(cacheFile, script);
    return script.runInThisContext() as Wrapper;
  }

  return function load(file: string): unknown {
    const known = modules.get(file);
    if (known) return known.exports;
    const wrapper = compile(file);
    const module = { exports: {} };
    const folder = dirname(file);
    const require = (id: string): unknown =>
      id.startsWith(".") ? load(neighbour(folder, id)) : nodeRequire(id);
    modules.set(file, module);
    try {
      wrapper(module.exports, require, module, file, folder);
    } catch (error) {
      modules.delete(file);
      throw error;
    }
    return module.exports;
  };
}
