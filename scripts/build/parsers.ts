/** The parsers that the engines use, each minified by itself. Each is at an exact version, so its insides are known. */
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";
import { fromText } from "./from-text.ts";
import { standIns } from "./libraries.ts";

/** The module to take, the `names` that the engines import, and the `types` of all that they pass or get. */
const PARSERS = {
  "jsonc-parser": { main: "lib/esm/impl/parser.js", names: "parse", types: [] },
  parse5: {
    main: "dist/index.js",
    names: "defaultTreeAdapter, parse",
    types: ["dist/tree-adapters/default.d.ts", "dist/tree-adapters/interface.d.ts"],
  },
  unbash: { main: "dist/parser.js", names: "forEachChild, parse", types: ["dist/types.d.ts"] },
  // Its build for Node is CommonJS, of which nothing can be left out.
  yaml: { main: "browser/dist/public-api.js", names: "parse, stringify", types: ["dist/options.d.ts"] },
};
export type Parser = keyof typeof PARSERS;

const COMPILED_ENUM = /var (\w+);\s*\(function \(\1\) \{(\s*\1\[[^]*?)\}\)\(\1 \|\| \(\1 = \{\}\)\);/g;
const COMPILED_MEMBER = /(?:\w+\[)?\w+\["(\w+)"\] = (-?\d+|"[^"]*")(?:\] = "\1")?;/g;
const OBJECT_ENUM = /const (Token|LexContext) = (\{[^}]+\});/g;

/** Rolldown inlines an enum's members, and leaves out an unused enum, only where it is written as one. */
const enums: Plugin = {
  name: "enums",
  transform(source) {
    const code = source
      .replace(
        COMPILED_ENUM,
        (_, name, body: string) => `enum ${name} {${body.replace(COMPILED_MEMBER, "$1 = $2,")}}`,
      )
      .replace(OBJECT_ENUM, (_, name, body: string) => `enum ${name} ${body.replaceAll(":", " =")}`);
    return code === source ? undefined : { code, moduleType: "ts" };
  },
};

/** What a parser never reaches here, with what takes its place. */
const UNUSED: [RegExp, string][] = [
  // No syntax tree of unbash's is ever written as JSON.
  [/\btoJSON\(\) \{\s*return \{\s*type: this\.type,[^}]*\};\s*\}/g, ""],
  // The wiki listens for none of parse5's error codes, gives each page a modern doctype, and drops pictures in SVG.
  [/\bERR\.\w+/g, "0"],
  [/(?<=const QUIRKS_MODE_PUBLIC_ID_PREFIXES = \[)[^\]]*/, ""],
  [/(?<=const (?:SVG|XML)_ATTRS_ADJUSTMENT_MAP = .{0,20}new Map\()[^;]*(?=\);)/g, ""],
  // Of yaml's schemas it takes only the failsafe and the core, with no other tags.
  [/\['(json|yaml11|yaml-1\.1)', schema\$\d\],?/g, ""],
  [/(?<=const (?:tagsByName|coreKnownTags) = \{)[^}]*/g, ""],
];

const withoutUnusedTables: Plugin = {
  name: "without-unused-tables",
  transform: (source) => UNUSED.reduce((code, [part, rest]) => code.replace(part, rest), source),
};

/** The place of unbash's lexer is private, but could not be renamed while it shares a name with that of a node. */
const lexerCursor: Plugin = {
  name: "lexer-cursor",
  transform: (source) =>
    source.replace(/^export class Lexer [^]*/m, (lexer) =>
      lexer.replace(/(?<=\bthis\.|\bscanner\.|^ {4})pos\b/gm, "cursor"),
    ),
};

const MEMBER = /(?<=\bthis\.)\w+|(?<=^\t(?:static |\*)?)\w+(?=\(.*\) \{$)|\b(?:getToken|on[A-Z])\w*/gm;
/** These are also members of built-in objects, or of a package that a parser imports. A test checks the first. */
const NOT_ONLY_OWN =
  "add buffer charAt constructor delete entries get has message name next parse pop push raw replace resolve set shift size source stack startsWith toJSON toString unshift value write";

/** The members of a parser's classes, scanner and visitor that no other code sees, and that are never looked up by a string. */
function privateNames(code: string, types: string): string[] {
  const strings = code.match(/(?<=")\w+(?=")/g) ?? [];
  const kept = new Set([...strings, ...`${types} ${NOT_ONLY_OWN}`.split(/\W+/)]);
  return [...new Set(code.match(MEMBER))].filter((name) => !kept.has(name));
}

/** Apart from the rest of a bundle, so that no property of any other module is renamed. */
export async function minifyParser(parser: Parser): Promise<{ code: string; renamed: string[] }> {
  const { main, names, types } = PARSERS[parser];
  const file = (path: string): string => packagePath("node_modules", parser, path);
  const { input, plugins } = fromText(`export { ${names} } from ${JSON.stringify(file(main))};`);
  const build = await rolldown({
    input,
    plugins: [plugins, standIns, withoutUnusedTables, lexerCursor, enums],
    tsconfig: false,
    external: /^entities\b/,
  });
  const [plain] = (await build.generate({ comments: false })).output;
  const renamed = privateNames(plain.code, types.map((path) => readFileSync(file(path), "utf8")).join());
  const include = new RegExp(`^(?:${renamed.join("|")})$`);
  const [{ code }] = (await build.generate({ minify: { mangleProps: { include } } })).output;
  await build.close();
  return { code, renamed };
}

/** As a file of the package, it has the package's licence and finds its dependencies. */
const MINIFIED = "minified-by-hookpack.js";
const minified: Record<string, Promise<{ code: string }>> = {};

export const parsers: Plugin = {
  name: "parsers",
  resolveId: {
    filter: { id: new RegExp(`^(${Object.keys(PARSERS).join("|")})$`) },
    handler: (parser, importer = "") =>
      isInside(packagePath("hooks/lib"), importer)
        ? packagePath("node_modules", parser, MINIFIED)
        : undefined,
  },
  load: {
    filter: { id: new RegExp(`node_modules.+\\W${MINIFIED}$`) },
    handler: async (id) => (await (minified[id] ??= minifyParser(basename(dirname(id)) as Parser))).code,
  },
};
