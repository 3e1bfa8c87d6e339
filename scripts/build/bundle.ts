/** Rolldown, set up the same way for every file that hookpack ships. */
import { resolve } from "node:path";
import { build, type OutputOptions, type Plugin } from "rolldown";
import { fs } from "zx";
import { licenceComment } from "./licences.ts";
import { NODE_CHECK, OLD_SYNTAX } from "./old-node.ts";
import { shield, tuned } from "./rewrite.ts";

export interface Built {
  name: string;
  fileName: string;
  isEntry: boolean;
  code: string;
  /** The chunks that it may load. */
  needs: string[];
  moduleIds: string[];
}

const ENTRY = "\0entry:";

function entryModules(entries: Record<string, string>): Plugin {
  return {
    name: "entries",
    resolveId: (id, importer) => {
      if (id.startsWith(ENTRY)) return id;
      return importer?.startsWith(ENTRY) && id.startsWith(".") ? resolve(id) : undefined;
    },
    load: (id) => (id.startsWith(ENTRY) ? entries[id.slice(ENTRY.length)] : undefined),
  };
}

/** `entries` maps each output's name to its source text, whose imports are relative to the repository. */
export async function bundle(
  entries: Record<string, string>,
  options: OutputOptions = {},
  target = "node20",
): Promise<Built[]> {
  const { output } = await build({
    input: Object.fromEntries(Object.keys(entries).map((name) => [name, ENTRY + name])),
    platform: "node",
    // jsonc-parser's CommonJS build requires its parts in a way that no bundler can follow.
    resolve: { mainFields: ["module", "main"] },
    transform: { target },
    preserveEntrySignatures: "allow-extension",
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    plugins: [entryModules(entries)],
    write: false,
    output: {
      format: "cjs",
      entryFileNames: "[name].cjs",
      hashCharacters: "hex",
      comments: false,
      ...options,
    },
  });
  return output
    .filter((file) => file.type === "chunk")
    .map(({ name, fileName, isEntry, code, imports, dynamicImports, modules }) => ({
      name,
      fileName,
      isEntry,
      code: tuned(code),
      needs: [...imports, ...dynamicImports].filter((file) => file.endsWith(".cjs")),
      moduleIds: Object.entries(modules).flatMap(([id, module]) => (module.renderedLength ? id : [])),
    }));
}

/** A file that starts a process, and first makes sure of its Node. */
export async function bundleStarter(name: string, source: string): Promise<Built> {
  const [built] = await bundle({ [name]: source }, {}, OLD_SYNTAX);
  return { ...built!, code: NODE_CHECK + built!.code };
}

export function writeChunks(folder: string, chunks: Built[]): void {
  for (const { fileName, code, moduleIds } of chunks) {
    fs.outputFileSync(`${folder}/${fileName}`, shield(code, licenceComment(moduleIds)));
  }
}
