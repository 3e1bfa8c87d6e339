/** Leaves out of a bundle what no use of it can reach, but the bundler cannot know that. */
import type { Plugin } from "rolldown";
import { Visitor } from "rolldown/utils";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";

/** What a bundle is for. The pack is the one from which the CLI runs the stock hooks. */
export type Use = "copy" | "install" | "pack";

/** The mod and the entries for Codex and Gemini CLI start only installs. */
const INSTALL_ONLY = /\/hooks\/lib\/(runtime\/resident|clients\/codex|clients\/gemini)\.ts$/;

const installOnly: Plugin = {
  name: "install-only",
  load: {
    filter: { id: INSTALL_ONLY },
    handler: (id) =>
      isInside(packagePath("hooks"), id)
        ? `throw new Error("a copied script does not serve this client. Run: hookpack install");`
        : undefined,
  },
};

/** The schema and the docs take the options' descriptions from the source, and only the CLI calls a `setup`. */
const cliOnly: Plugin = {
  name: "cli-only",
  transform: {
    filter: { code: ["z.describe(", "setup:"] },
    handler(code, id) {
      if (!isInside(packagePath("hooks"), id)) return undefined;
      let kept = code;
      const blank = (start: number, end: number): void => {
        kept = kept.slice(0, start).padEnd(end) + kept.slice(end);
      };
      new Visitor({
        CallExpression({ callee, arguments: [first, second], end }) {
          const describes = first && !second && code.startsWith("z.describe(", first.start);
          if (describes && callee.type === "MemberExpression") blank(callee.object.end, end);
        },
        ExportDefaultDeclaration({ declaration }) {
          const hook = declaration.type === "CallExpression" ? declaration.arguments[0] : undefined;
          if (hook?.type !== "ObjectExpression") return;
          for (const { start, end } of hook.properties)
            if (code.startsWith("setup:", start)) blank(start, end + Number(code[end] === ","));
        },
      }).visit(this.parse(code, { lang: "ts" }));
      return kept;
    },
  },
};

export const WITHOUT_UNUSED_PARTS: Record<Use, Plugin[]> = {
  copy: [cliOnly, installOnly],
  install: [cliOnly],
  pack: [],
};
