/**
 * Loads a bundle with V8's code cache, which Node 20 does not apply by itself. Compiling is most of a
 * quiet hook's cost. The cache is private to the user, and its loss only costs time.
 */
import { isAscii } from "node:buffer";
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { dirname, sep } from "node:path";
import { Script } from "node:vm";
import { ignoringErrors } from "../system/errors.ts";
import { shortHash } from "../system/hash.ts";
import { stateRoot } from "../state/state.ts";

type Wrapper = (exports: object, require: unknown, module: object, file: string, folder: string) => void;

/** The last line of a bundle that may call `import()` on an event, which fails in code from the cache. */
export const UNCACHED = "// Calls import(), so it runs without the code cache.";

const OPENING = "(function (exports, require, module, __filename, __dirname) {";
const CLOSING = "\n})";

// A cache holds only the functions that had run when it was saved. Saving again now and then adds the rest.
const REFRESH_SHARE = 1 / 32;

/** Reads the file straight into place inside its wrapper: every further copy of a large bundle shows. */
function readWrapped(file: string): { source: string; version: string } {
  const descriptor = openSync(file, "r");
  const { size, ctimeMs } = fstatSync(descriptor);
  const bytes = Buffer.allocUnsafeSlow(OPENING.length + size + CLOSING.length);
  const end = OPENING.length + readSync(descriptor, bytes, OPENING.length, size, 0);
  closeSync(descriptor);
  bytes.write(OPENING, 0, "latin1");
  const length = end + bytes.write(CLOSING, end, "latin1");
  // Both give the same text for ASCII, which latin1 reads ten times faster.
  const source = bytes.toString(isAscii(bytes) ? "latin1" : "utf8", 0, length);
  // V8 checks only a source's length, so the version has to tell two texts of one file apart.
  return { source, version: `${size} ${ctimeMs}` };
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

/** A file that is half written fails its check, so it needs no draft. */
function save(cacheFile: string, script: Script): void {
  mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
  const cache = script.createCachedData();
  writeFileSync(cacheFile, Buffer.concat([cache, cache]), { mode: 0o600 });
}

function compile(file: string, purpose: string): Wrapper {
  const { source, version } = readWrapped(file);
  // oxlint-disable-next-line no-eval -- a vm.Script has no working import(), and code run by eval has this file's.
  if (source.slice(-2 * UNCACHED.length).includes(UNCACHED)) return (0, eval)(source) as Wrapper;
  const name = shortHash(`${purpose} ${file} ${version} ${process.version}`);
  const cacheFile = ignoringErrors(() => `${stateRoot()}${sep}code-cache${sep}${name}`);
  const cachedData = cacheFile ? ignoringErrors(() => readIntact(cacheFile)) : undefined;
  const script = new Script(source, { filename: file, cachedData });
  if (cacheFile && (!cachedData || script.cachedDataRejected || Math.random() < REFRESH_SHARE))
    process.on("exit", () => ignoringErrors(() => save(cacheFile, script)));
  return script.runInThisContext() as Wrapper;
}

/** The file's exports. Each `purpose` has a cache of its own, which holds the code that it runs. */
export function loadCached(file: string, purpose: string, nodeRequire: NodeJS.Require): unknown {
  const module = { exports: {} };
  compile(file, purpose)(module.exports, nodeRequire, module, file, dirname(file));
  return module.exports;
}
