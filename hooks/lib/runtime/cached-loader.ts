/**
 * Loads the pack's scripts with V8's code cache, which Node 20 does not apply by itself. Compiling
 * is most of a quiet hook's cost. The cache is private to the user, and its loss only costs time.
 */
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { readBytes, writeAtomic } from "../files.ts";
import { shortHash } from "../hash.ts";
import { stateRoot } from "../state-root.ts";

type Wrapper = (exports: object, require: unknown, module: object, file: string, folder: string) => void;

function ignoringErrors<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** A cache holds only the functions that ran before it was saved, so each `purpose` has its own. */
export function cachedLoader(purpose: string, nodeRequire: NodeJS.Require): (file: string) => unknown {
  const modules = new Map<string, { exports: object }>();
  const folder = ignoringErrors(() => join(stateRoot(), "code-cache"));

  function save(cacheFile: string, script: Script): void {
    mkdirSync(dirname(cacheFile), { recursive: true, mode: 0o700 });
    writeAtomic(cacheFile, script.createCachedData(), 0o600);
  }

  const unsaved = new Map<string, Script>();
  process.on("exit", () => unsaved.forEach((script, file) => ignoringErrors(() => save(file, script))));

  return function load(file: string): unknown {
    const known = modules.get(file);
    if (known) return known.exports;
    // V8 checks only the source's length, so the name has to tell two versions of a file apart.
    const { size, ctimeMs } = statSync(file);
    const cacheFile =
      folder && join(folder, shortHash(`${purpose} ${file} ${size} ${ctimeMs} ${process.version}`));
    const cachedData = cacheFile ? ignoringErrors(() => readBytes(cacheFile)) : undefined;
    const source = readFileSync(file, "utf8");
    // Only Node's own loader can give a script a working import().
    if (!cachedData && /\bimport\(/.test(source)) return nodeRequire(file);

    const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
    const script = new Script(wrapped, { filename: file, cachedData });
    if (cacheFile && (!cachedData || script.cachedDataRejected)) {
      unsaved.set(cacheFile, script);
    }
    const module = { exports: {} };
    const require = (id: string): unknown =>
      id.startsWith(".") ? load(join(dirname(file), id)) : nodeRequire(id);
    modules.set(file, module);
    try {
      (script.runInThisContext() as Wrapper)(module.exports, require, module, file, dirname(file));
    } catch (error) {
      modules.delete(file);
      throw error;
    }
    return module.exports;
  };
}
