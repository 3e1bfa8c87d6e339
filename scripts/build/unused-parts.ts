/** Leaves out of a bundle what it can never reach, where the bundler cannot tell. */
import type { Plugin } from "rolldown";
import { Visitor } from "rolldown/utils";
import { isInside } from "../../hooks/lib/system/paths.ts";
import { packagePath } from "../cli/installed-package.ts";

/**
 * What a bundle is for. `agents` is an install that also serves Codex or Gemini CLI. The pack is the one from which
 * the CLI runs the stock hooks.
 */
export type Use = "copy" | "install" | "agents" | "pack";

export interface Needs {
  use: Use;
  /** Whether one of its hooks runs before a call. No other can ask the person. */
  asks: boolean;
}

const AGENTS_ONLY = ["clients/codex.ts", "clients/gemini.ts"];
const NOT_SERVED = `throw new Error("this script does not serve this client. Run: hookpack install --agents");`;

function replacing(files: string[], code: string): Plugin {
  const ids = files.map((file) => packagePath("hooks/lib", file));
  return {
    name: "replacing",
    load: {
      filter: { id: files.map((file) => new RegExp(`${file}$`)) },
      handler: (id) => (ids.includes(id) ? code : undefined),
    },
  };
}

/** The schema and the docs take the options' descriptions from the source. Only the CLI calls a hook's `setup`. */
const withoutCliParts: Plugin = {
  name: "without-cli-parts",
  transform: {
    filter: { code: ["z.describe(", "setup:"] },
    handler(code, id) {
      if (!isInside(packagePath("hooks"), id)) return undefined;
      let kept = code;
      const blank = (start: number, end: number): void => {
        kept = kept.slice(0, start).padEnd(end) + kept.slice(end);
      };
      const describers = new Set(code.match(/(?<=^const )\w+(?= = \(description: string\): z\.)/gm));
      new Visitor({
        CallExpression({ callee, arguments: [first, second], end }) {
          if (!first || second) return;
          if (callee.type === "Identifier" && describers.has(callee.name)) blank(callee.end + 1, end - 1);
          if (callee.type === "MemberExpression" && code.startsWith("z.describe(", first.start))
            blank(callee.object.end, end);
        },
        ExportDefaultDeclaration({ declaration }) {
          const hook = declaration.type === "CallExpression" ? declaration.arguments[0] : undefined;
          if (hook?.type !== "ObjectExpression") return;
          for (const { start, end } of hook.properties)
            if (code.startsWith("setup:", start)) blank(start, code[end] === "," ? end + 1 : end);
        },
      }).visit(this.parse(code, { lang: "ts" }));
      return kept;
    },
  },
};

export function withoutUnusedParts({ use, asks }: Needs): (Plugin | false)[] {
  return [
    use !== "pack" && withoutCliParts,
    (use === "copy" || use === "install") && replacing(AGENTS_ONLY, NOT_SERVED),
    // The mod starts only installs.
    use === "copy" && replacing(["runtime/resident.ts"], "export let reside;"),
    !asks && replacing(["runtime/approvals.ts"], "export function redeemCode() {}\nexport let settleAsks;"),
  ];
}
