/** Rolldown, set up the same way for every file that hookpack makes. */
import fs from "node:fs";
import path from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { InputOptions, OutputChunk, OutputOptions, Plugin, RolldownError } from "rolldown";
import { rolldown } from "rolldown";
import { ResolverFactory } from "rolldown/experimental";
import { displayPath, isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";
import { builtins } from "./builtins.ts";
import { PURE_LIBRARIES, standIns, zxFollowsFolder } from "./libraries.ts";
import { parsers } from "./parsers.ts";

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
