/** Rolldown, set up the same way for every file that hookpack ships. */
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build, type OutputChunk, type OutputOptions, type Plugin } from "rolldown";
import { licenceComment } from "./licences.ts";

const ENTRY = "\0entry:";
// What stands before a package's name depends on where the build ran.
const MODULE_MARKER = /^\/\/ (?:\.\.\/\S*?)?(node_modules\/)/gm;

// Each of these takes up to a few milliseconds to load, and a quiet hook uses none of them.
const TOP_LEVEL_BUILTIN = /^((?:let|const|var) [\w$]+ = )require\(("(?:node:)?(?!fs"|path")[a-z_/]+")\);$/gm;
const LAZY_REQUIRE = `const requireOnUse = (id) => {
	const proxy = new Proxy({}, {
		get: (_, key) => key === "__esModule" ? void 0 : require(id)[key],
		getPrototypeOf: () => proxy
	});
	return proxy;
};
`;

function deferBuiltins(code: string): string {
  // Rolldown names the imports that it hoists after their module.
  const deferred = code.replace(TOP_LEVEL_BUILTIN, (line, declaration: string, id: string) =>
    /^\w+ node_/.test(declaration) ? `${declaration}requireOnUse(${id});` : line,
  );
  return deferred === code ? code : LAZY_REQUIRE + deferred;
}

/** The files land in other people's repositories, whose formatters and linters must pass over them. */
function shield(code: string, notices: string): string {
  return [
    "// Built from hookpack's TypeScript (MIT licence). `hookpack copy --source` gives the sources.",
    // ESLint warns of a disable comment that hides nothing, so one rule is made to object to the block below.
    "/* eslint-disable */ /* eslint no-lone-blocks: 1 */",
    "// @ts-nocheck",
    "// biome-ignore-all lint: generated",
    "// biome-ignore-all format: generated",
    "// prettier-ignore",
    `{(function () {\n"use strict";\n${code.replace(/^"use strict";\n/, "").trimEnd()}\n${notices}})();}\n`,
  ].join("\n");
}

function shipping(entries: Record<string, string>, { shebang, codeSplitting }: BundleOptions): Plugin {
  const ownLicence = `hookpack\n\n${readFileSync("LICENSE", "utf8").trim()}`;
  return {
    name: "shipping",
    resolveId: (id, importer) => {
      if (id.startsWith(ENTRY)) return id;
      return importer?.startsWith(ENTRY) && id.startsWith(".") ? resolve(id) : undefined;
    },
    load: (id) => (id.startsWith(ENTRY) ? entries[id.slice(ENTRY.length)] : undefined),
    // Not in renderChunk, after which Rolldown prints the code again and drops these comments.
    generateBundle(_, files) {
      for (const chunk of Object.values(files)) {
        if (chunk.type !== "chunk") continue;
        const used = Object.entries(chunk.modules).flatMap(([id, module]) =>
          module.renderedLength ? id : [],
        );
        const notices = licenceComment(used, codeSplitting === false ? [ownLicence] : []);
        const body = shield(deferBuiltins(chunk.code.replace(MODULE_MARKER, "// $1")), notices);
        chunk.code = shebang && chunk.isEntry ? `#!/usr/bin/env node\n${body}` : body;
      }
    },
  };
}

export interface BundleOptions extends OutputOptions {
  shebang?: boolean;
}

/** `entries` maps each output's name to its source text, whose imports are relative to the repository. */
export async function bundle(
  entries: Record<string, string>,
  options: BundleOptions,
): Promise<OutputChunk[]> {
  const { shebang: _, ...output } = options;
  const result = await build({
    input: Object.fromEntries(Object.keys(entries).map((name) => [name, ENTRY + name])),
    platform: "node",
    // jsonc-parser's CommonJS build requires its parts in a way that no bundler can follow.
    resolve: { mainFields: ["module", "main"] },
    transform: { target: "node20" },
    checks: { ineffectiveDynamicImport: false, pluginTimings: false },
    plugins: [shipping(entries, options)],
    output: { format: "cjs", entryFileNames: "[name].cjs", comments: false, ...output },
  });
  return result.output.filter((file) => file.type === "chunk");
}
