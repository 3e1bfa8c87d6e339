/** Stand-ins for the parts of libraries that no bundle uses. Each is at an exact version, so its insides are known. */
import type { Plugin } from "rolldown";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";

const fileOf = (path: string): string => JSON.stringify(packagePath("node_modules", path));

/** By what is imported, and by which file or folder of this package's node_modules. */
const STAND_INS = [
  // These serve node-notifier's programs for macOS and Windows, which no bundle can carry.
  { id: "semver", from: "node-notifier", code: "exports.satisfies = () => false;" },
  { id: "is-wsl", from: "node-notifier", code: "module.exports = false;" },
  {
    id: "../lib/utils",
    from: "node-notifier/notifiers/notifysend.js",
    code: `export { clone, command, constructArgumentList, mapToNotifySend } from ${fileOf("node-notifier/lib/utils.js")};`,
  },
  // The shell analysis matches wildcards from a word's text.
  {
    id: "./glob.js",
    from: "unbash",
    code: "export const hasGlobCharacters = () => false, parseGlobParts = () => {};",
  },
  // Of arithmetic it needs only the commands inside, which Bash finds as it does in a heredoc.
  {
    id: "./arithmetic-parts.js",
    from: "unbash",
    code: `import { computeHereDocBodyParts } from ${fileOf("unbash/dist/parts.js")};
      import { MAX_SYNTAX_NESTING } from ${fileOf("unbash/dist/limits.js")};
      export function parseArithmeticWithParts(body, pos, source, outer, context, depth = outer) {
        const word = { type: "ArithmeticWord", pos, end: pos + body.length };
        if (depth <= MAX_SYNTAX_NESTING) word.parts = computeHereDocBodyParts(source, word, depth, context);
        return word;
      }`,
  },
  // These write reference links, whose labels need a table of entities. A converted web page has none.
  ...["./definition.js", "./image-reference.js", "./link-reference.js", "./util/association.js"].map(
    (id) => ({
      id,
      from: "mdast-util-to-markdown",
      code: "export let association, definition, imageReference, linkReference;",
    }),
  ),
  // The wiki takes these nodes out of a page before it converts it.
  ...["./comment.js", "./iframe.js", "./select.js"].map((id) => ({
    id,
    from: "hast-util-to-mdast",
    code: "export let comment, iframe, select;",
  })),
  { id: "@ungap/structured-clone", from: "hast-util-to-mdast", code: "export default structuredClone;" },
];
const STAND_IN = "\0stand-in:";

export const standIns: Plugin = {
  name: "stand-ins",
  resolveId: {
    filter: { id: new RegExp(`^(${STAND_INS.map(({ id }) => id).join("|")})$`) },
    handler(id, importer = "") {
      const { from } = STAND_INS.find((each) => each.id === id)!;
      // An own hook's copy of a library may be of any version, and is left alone.
      return isInside(packagePath("node_modules", from), importer) ? STAND_IN + id : undefined;
    },
  },
  load: {
    filter: { id: new RegExp(`^${STAND_IN}`) },
    handler: (id) => STAND_INS.find((each) => STAND_IN + each.id === id)!.code,
  },
  // Rolldown leaves out an unused export only in this spelling.
  transform: {
    filter: { id: /[\\/]node-notifier[\\/]lib[\\/]utils\.js$/ },
    handler: (code) => code.replaceAll("module.exports.", "exports."),
  },
};

/** zx notes the working folder as it loads, but the mod's process and a test's move on with each event. */
export const zxFollowsFolder: Plugin = {
  name: "zx-follows-folder",
  transform: {
    filter: { id: /[\\/]zx[\\/]build[\\/]core\.c?js$/ },
    handler: (code) => code.replace(/\[CWD\]: ([\w.]+\(\)),/, "get [CWD]() { return $1; }, set [CWD](_) {},"),
  },
};

/** These do not say that their modules only export, and jsonc-parser's formatter fills tables as it loads. */
export const PURE_LIBRARIES = /[\\/]node_modules[\\/](jsonc-parser|smol-toml)[\\/]/;
