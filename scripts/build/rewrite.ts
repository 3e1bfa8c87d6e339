/** What is done to Rolldown's output before it ships. */

// What stands before a package's name depends on where the build ran.
const MODULE_MARKER = /^\/\/ (?:\.\.\/\S*?)?(node_modules\/)/gm;
// Rolldown names the imports that it hoists after their module.
const HOISTED_IMPORT =
  /^(?:let|const|var) ((?:node|require)_[\w$]+) = require\(("(?!node:(?:fs|path)")[^"]+")\);$/gm;
const ON_USE = `const onUse = (load) => {
	const proxy = new Proxy({}, {
		get: (_, key) => key === "__esModule" ? void 0 : load()[key],
		getPrototypeOf: () => proxy
	});
	return proxy;
};
`;

/**
 * Makes each import of a built-in or of another chunk wait for its first use. Each takes up to a few
 * milliseconds to load, and a quiet hook uses few. No module of ours does anything by being imported.
 */
function deferImports(code: string): string {
  const deferred = code.replace(HOISTED_IMPORT, (_, name: string, id: string) => {
    // After the first use the variable holds the module itself, unless Rolldown has put a wrapper there.
    const assignment = code.includes(`__toESM(${name}`) ? "" : `${name} = `;
    return `let ${name} = onUse(() => ${assignment}require(${id}));`;
  });
  return deferred === code ? code : ON_USE + deferred;
}

/** One character outside ASCII makes Node decode a whole file several times more slowly. */
function toAscii(code: string): string {
  return code.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

export function tuned(code: string): string {
  return toAscii(
    deferImports(code.replace(/^"use strict";\n/, "").replace(MODULE_MARKER, "// $1")),
  ).trimEnd();
}

/** The files land in other people's repositories, whose formatters and linters must pass over them. */
export function shield(code: string, notices: string): string {
  return [
    "// Built from hookpack's TypeScript (MIT licence). `hookpack copy --source` gives the sources.",
    // ESLint warns of a disable comment that hides nothing, so one rule is made to object to the block below.
    "/* eslint-disable */ /* eslint no-lone-blocks: 1 */",
    "// @ts-nocheck",
    "// biome-ignore-all lint: generated",
    "// biome-ignore-all format: generated",
    "// prettier-ignore",
    `{(function () {\n"use strict";\n${code}\n${toAscii(notices)}})();}\n`,
  ].join("\n");
}
