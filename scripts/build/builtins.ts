/**
 * Makes the `node:` imports of hookpack's sources load at their first use. The bundler would put them all
 * at the top of the file, where child_process, crypto, net and tty alone would cost every event about 8 ms.
 */
import { createRequire } from "node:module";
import { isAbsolute } from "node:path";
import type { Plugin } from "rolldown";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";

export const BUILTIN = "\0builtin:";
const LOADERS = `${BUILTIN}loaders`;

/** Every event needs these two. */
const EAGER = ["node:fs", "node:path"];

/** `onFirstUse` gives a stand-in for a function or a class. */
const LOADERS_CODE = `export const atOnce = (name, key) => require(name)[key];
export const onFirstUse = (name, key) => new Proxy(function () {}, {
  get: (_, property) => atOnce(name, key)[property],
  apply: (_, self, args) => atOnce(name, key)(...args),
  construct: (_, args) => new (atOnce(name, key))(...args),
});`;

/** Each export is a plain variable, so that it gets a short name in a bundle and is left out if unused. */
function builtinModule(name: string): string {
  const real = createRequire(packagePath("package.json"))(name) as Record<string, unknown>;
  const exports = Object.keys(real)
    .sort()
    .map((key) => {
      const loader = !EAGER.includes(name) && typeof real[key] === "function" ? "onFirstUse" : "atOnce";
      return `export const ${key} = /* @__PURE__ */ ${loader}(NAME, "${key}");`;
    });
  return [`import { atOnce, onFirstUse } from "${LOADERS}";`, `const NAME = "${name}";`, ...exports].join(
    "\n",
  );
}

export const builtins: Plugin = {
  name: "builtins",
  resolveId: {
    filter: { id: new RegExp(`^(node:|${BUILTIN})`) },
    handler(id, importer) {
      if (id === LOADERS) return id;
      // The id of a made-up module would be read as a path in the working folder.
      const isOurs = importer && isAbsolute(importer) && isInside(packagePath("hooks"), importer);
      return isOurs ? { id: BUILTIN + id, moduleSideEffects: false } : undefined;
    },
  },
  load: {
    filter: { id: new RegExp(`^${BUILTIN}`) },
    handler: (id) => (id === LOADERS ? LOADERS_CODE : builtinModule(id.slice(BUILTIN.length))),
  },
};
