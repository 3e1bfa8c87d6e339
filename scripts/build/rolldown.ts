/** Rolldown, set up the same way for every file that hookpack makes. */
import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { InputOptions, OutputChunk, OutputOptions, Plugin, RolldownError } from "rolldown";
import { rolldown } from "rolldown";
import { ResolverFactory } from "rolldown/experimental";
import { displayPath, isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";
import { PURE_LIBRARIES, standIns, zxFollowsFolder } from "./libraries.ts";
import { parsers } from "./parsers.ts";

const BUILTIN = "\0builtin:";
const ON_FIRST_USE = "on-first-use";

/** The source of a stock hook, of its engines or of the libraries that come with them. */
export function isStock(id: string): boolean {
  return id.startsWith("\0") || ["hooks", "node_modules"].some((folder) => isInside(packagePath(folder), id));
}

/** `hookpack` is always this package's source. A library that the project lacks is this package's copy. */
const hookImports: Plugin = {
  name: "hook-imports",
  resolveId: {
    filter: { id: /^(hookpack|zod|zx|node-notifier)(\/|$)/ },
    async handler(id, importer, options) {
      const [name, subject = "api"] = id.split(/\/(.+)/);
      const manifest = packagePath("package.json");
      if (name !== "hookpack")
        return (await this.resolve(id, importer, options)) ?? this.resolve(id, manifest, options);
      const entryPoint = await this.resolve(`./hooks/lib/${subject}/index.ts`, manifest);
      return entryPoint ?? this.error(`${importer} imports "${id}", which is no part of hookpack.`);
    },
  },
};

export const isOwnFile = (file: string): boolean =>
  !isStock(file) && !file.includes("node_modules") && fs.existsSync(file);

/** Of a project's tsconfig.json, only its aliases count, and only for what is not found without them. */
const aliases: Plugin = {
  name: "aliases",
  resolveId: {
    filter: { id: /^(?!\.|node:)/ },
    async handler(id, importer, options) {
      if (!importer || !path.isAbsolute(importer) || !isOwnFile(importer)) return undefined;
      const found = await this.resolve(id, importer, options);
      if (found) return found;
      const extensions = [".ts", ".tsx", ".js", ".json"];
      const resolver = new ResolverFactory({
        tsconfig: "auto",
        extensions,
        extensionAlias: { ".js": extensions },
      });
      const target = resolver.resolveFileSync(importer, id).path;
      return target && this.resolve(target, importer, options);
    },
  },
};

/** Every event needs these two. As plain variables, their functions get short names in a bundle. */
const EAGER_BUILTINS: Record<string, object> = { "node:fs": fs, "node:path": path };

function builtinModule(name: string): string {
  const eager = Object.keys(EAGER_BUILTINS[name] ?? {}).sort();
  if (eager.length > 0) {
    const exported = eager.map((key) => `export const ${key} = /* @__PURE__ */ get("${key}");`);
    return `const get = (key) => require("${name}")[key];\n${exported.join("\n")}`;
  }
  if (name !== ON_FIRST_USE) return `module.exports = require("${BUILTIN}${ON_FIRST_USE}")("${name}");`;
  // An import copies a CommonJS module's own properties at once, but leaves those of its prototype alone.
  return `module.exports = (name) => Object.create(new Proxy({}, {
  get: (_, key) => key !== "__esModule" && require(name)[key],
}));`;
}

/**
 * Makes the `node:` imports of hookpack's sources load at their first use. The bundler would put them all
 * at the top of the file, where child_process, crypto, net and tty alone would cost every event about 8 ms.
 */
const builtins: Plugin = {
  name: "builtins",
  resolveId: {
    filter: { id: new RegExp(`^(node:|${BUILTIN})`) },
    handler(id, importer) {
      if (id.startsWith(BUILTIN)) return id;
      // The id of a made-up module would be read as a path in the working folder.
      const isOurs = importer && path.isAbsolute(importer) && isInside(packagePath("hooks"), importer);
      return isOurs ? { id: BUILTIN + id, moduleSideEffects: false } : undefined;
    },
  },
  load: {
    filter: { id: new RegExp(`^${BUILTIN}`) },
    handler: (id) => builtinModule(id.slice(BUILTIN.length)),
  },
};

function inputOptions({ plugins, ...options }: InputOptions): InputOptions {
  return {
    platform: "node",
    // A tsconfig.json above the package would make the output differ from one machine to the next.
    tsconfig: false,
    // jsonc-parser's CommonJS build requires its parts in a way that no bundler can follow.
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20" },
    // An entry point lists much that a hook does not use, and that must not bring its libraries along.
    treeshake: {
      moduleSideEffects: (id) =>
        isInside(packagePath("hooks/lib"), id) || PURE_LIBRARIES.test(id) ? false : undefined,
    },
    // Otherwise V8 compiles every module at the start, also those that the event never loads.
    optimization: { pifeForModuleWrappers: false },
    plugins: [hookImports, builtins, parsers, standIns, zxFollowsFolder, aliases, plugins],
    // Rolldown only warns of an import that it cannot find, and the bundle would then fail at its start.
    onLog(_level, log, report) {
      if (log.code === "UNRESOLVED_IMPORT") report("error", log);
    },
    ...options,
  };
}

/** CommonJS starts sooner than an ES module on Node 20, and text that is all ASCII is decoded faster. */
export const OUTPUT: OutputOptions = {
  format: "cjs",
  strict: true,
  charset: "ascii",
  comments: false,
  generatedCode: { symbols: false },
};

export const shown = (file: string): string => displayPath(process.cwd(), file);

function describeError({ id, loc, message }: RolldownError): string {
  // The rest of the message is a drawing of the lines around the fault.
  const [text] = stripVTControlCharacters(message)
    .replace(/^\[\w+\] (Error: )?/, "")
    .split("\n");
  return id && loc ? `${shown(id)}:${loc.line}:${loc.column + 1}: ${text}` : text!;
}

/** Builds in memory, by default as one chunk. `sources` also has the modules whose constants were all inlined. */
export async function generate(
  input: InputOptions,
  output: OutputOptions,
): Promise<{ chunks: OutputChunk[]; sources: string[] }> {
  const build = await rolldown(inputOptions(input));
  try {
    const files = (await build.generate({ codeSplitting: false, ...output })).output;
    return { chunks: files.filter((each) => each.type === "chunk"), sources: await build.watchFiles };
  } catch (error) {
    const { errors } = error as { errors?: RolldownError[] };
    throw errors ? new Error(errors.map(describeError).join("\n")) : error;
  } finally {
    await build.close();
  }
}
