/**
 * Functions of libraries that no stock hook calls. The bundler has to keep them, since they are methods or
 * belong to a CommonJS module. Each library is at an exact version, so its insides are known.
 */
import type { Plugin } from "rolldown";
import { Visitor } from "rolldown/utils";
import { escapeRegex } from "../../hooks/lib/system/text.ts";
import { packagePath } from "../cli/installed-package.ts";

/** By file in this package's node_modules. A test checks that no stock hook calls these. */
export const UNUSED_FUNCTIONS: Record<string, string[]> = {
  // It serves a comparison that ends with a callback.
  "diff/libesm/util/yield.js": ["enqueueTask"],
  "ignore/index.js": ["addPattern", "checkIgnore", "checkRegex", "checkSourceOf", "testLiteral"],
  // These are the asynchronous twins of `sync`, which is a property of each.
  "isexe/index.js": ["isexe"],
  "isexe/mode.js": ["isexe"],
  "isexe/windows.js": ["isexe"],
  "which/which.js": ["which"],
  "zod/v4/mini/schemas.js": ["brand", "parseAsync", "safeParse", "safeParseAsync"],
};

const NAMES_BY_ID = new Map(
  Object.entries(UNUSED_FUNCTIONS).map(([file, names]) => [packagePath("node_modules", file), names]),
);

interface Span {
  start: number;
  end: number;
}

/** Removes a method. Any other function is emptied, since it may still be exported. */
export const withoutUnusedFunctions: Plugin = {
  name: "without-unused-functions",
  transform: {
    filter: { id: Object.keys(UNUSED_FUNCTIONS).map((file) => new RegExp(`${escapeRegex(file)}$`)) },
    handler(code, id) {
      const names = NAMES_BY_ID.get(id) ?? [];
      const isUnused = (key: Span | null): boolean => !!key && names.includes(code.slice(key.start, key.end));
      let kept = code;
      const replace = ({ start, end }: Span, text: string): void => {
        kept = kept.slice(0, start) + text.padEnd(end - start) + kept.slice(end);
      };
      new Visitor({
        MethodDefinition(method) {
          if (isUnused(method.key)) replace(method, "");
        },
        Property({ method, key, start, end }) {
          if (method && isUnused(key)) replace({ start, end: code[end] === "," ? end + 1 : end }, "");
        },
        FunctionDeclaration({ id: name, body }) {
          if (body && isUnused(name)) replace(body, "{}");
        },
        VariableDeclarator({ id: name, init }) {
          if (init?.type === "ArrowFunctionExpression" && isUnused(name)) replace(init.body, "{}");
        },
      }).visit(this.parse(code));
      return kept;
    },
  },
};
