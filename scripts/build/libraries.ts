/** What keeps the libraries small in a bundle. Each is at an exact version, so its insides are known. */
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Plugin, rolldown } from "rolldown";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";

/** Names of unbash's own members that it may also use on an iterator, an array or a RegExp. */
const ALSO_BUILT_IN = ["next", "unshift", "source"];

/** An own hook's copy of a library may be of any version, and is left alone. */
const isOurCopy = (id: string): boolean => isInside(packagePath("node_modules"), id);

const COMPILED_ENUM = /var (\w+);\s*\(function \(\1\) \{(\s*\1\[[^]*?)\}\)\(\1 \|\| \(\1 = \{\}\)\);/g;
const COMPILED_MEMBER = /(?:\w+\[)?\w+\["(\w+)"\] = (-?\d+|"[^"]*")(?:\] = "\1")?;/g;
const OBJECT_ENUM = /const (Token|LexContext) = (\{[^}]+\});/g;

/** Rolldown inlines an enum's members, and leaves out an unused enum, only where it is written as one. */
const enums: Plugin = {
  name: "enums",
  transform: {
    filter: { id: /[\\/]node_modules[\\/](entities|jsonc-parser|parse5|unbash)[\\/]/ },
    handler(source, id) {
      const code = source
        .replace(
          COMPILED_ENUM,
          (_, name, body: string) => `enum ${name} {${body.replace(COMPILED_MEMBER, "$1 = $2,")}}`,
        )
        .replace(OBJECT_ENUM, (_, name, body: string) => `enum ${name} ${body.replaceAll(":", " =")}`);
      return isOurCopy(id) && code !== source ? { code, moduleType: "ts" } : undefined;
    },
  },
};

/** The members of unbash's classes, less the names that are public or built in. */
function privateNames(read: (file: string) => string): string[] {
  const published = new Set(read("types.d.ts").match(/\w+/g));
  const members = read("lexer.js") + read("parser.js");
  const names = new Set(members.match(/(?<=\bthis\.(?:tok\.)?)\w+/g));
  return [...names].filter((name) => !published.has(name) && !ALSO_BUILT_IN.includes(name));
}

/** Minified apart from the rest, so that no property of any other module is renamed. */
export async function minifiedUnbash(entry: string): Promise<string> {
  const read = (file: string): string => readFileSync(join(dirname(entry), file), "utf8");
  const include = new RegExp(`^(?:${privateNames(read).join("|")})$`);
  const build = await rolldown({ input: entry, tsconfig: false, plugins: [enums] });
  const { output } = await build.generate({ format: "esm", minify: { mangleProps: { include } } });
  await build.close();
  return output[0].code;
}

let unbashText: Promise<string> | undefined;

const unbash: Plugin = {
  name: "unbash",
  load: {
    filter: { id: /[\\/]unbash[\\/]dist[\\/]parser\.js$/ },
    handler: (id) => (isOurCopy(id) ? (unbashText ??= minifiedUnbash(id)) : undefined),
  },
};

const NOTIFIER_STAND_INS: Record<string, string> = {
  "\0semver": "exports.satisfies = () => false;",
  "\0../lib/utils": `export { clone, command, constructArgumentList, mapToNotifySend }
    from ${JSON.stringify(packagePath("node_modules/node-notifier/lib/utils.js"))};`,
};

/**
 * Most of node-notifier's helpers, and semver, serve its programs for macOS and Windows, which no bundle
 * can carry. Its Linux path gets only the helpers that it calls.
 */
const nodeNotifier: Plugin = {
  name: "node-notifier",
  resolveId: {
    filter: { id: /^(semver|\.\.\/lib\/utils)$/ },
    handler(id, importer = "") {
      if (!/[\\/]node-notifier[\\/]/.test(importer)) return undefined;
      return id === "semver" || (isOurCopy(importer) && importer.endsWith("notifysend.js"))
        ? `\0${id}`
        : undefined;
    },
  },
  load: { filter: { id: /^.(semver|\.\.\/lib\/utils)$/ }, handler: (id) => NOTIFIER_STAND_INS[id] },
  // Rolldown leaves out an unused export only in this spelling.
  transform: {
    filter: { id: /[\\/]node-notifier[\\/]lib[\\/]utils\.js$/ },
    handler: (code) => code.replaceAll("module.exports.", "exports."),
  },
};

/** The engines only call `parse`, and the package's main module would add three tables of names. */
const jsoncParser: Plugin = {
  name: "jsonc-parser",
  resolveId: {
    filter: { id: /^jsonc-parser$/ },
    handler(id, importer = "") {
      if (!isInside(packagePath("hooks/lib"), importer)) return undefined;
      return this.resolve(`${id}/lib/esm/impl/parser.js`, importer);
    },
  },
};

/** Only the labels of reference links need this table of entities, and a converted web page has none. */
const markdownWriter: Plugin = {
  name: "markdown-writer",
  load: {
    filter: { id: /[\\/]micromark-util-decode-string[\\/]index\.js$/ },
    handler: (id) => (isOurCopy(id) ? "export const decodeString = String;" : undefined),
  },
};

export const LIBRARY_PLUGINS = [enums, unbash, nodeNotifier, jsoncParser, markdownWriter];

/** These do not say that their modules only export, and jsonc-parser's formatter fills tables as it loads. */
export const PURE_LIBRARIES = /[\\/]node_modules[\\/](jsonc-parser|smol-toml)[\\/]/;
