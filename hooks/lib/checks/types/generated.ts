/** A framework writes its types only while it runs, so the agent's edits leave them out of date. */
import { dirname } from "node:path";
import { findPackage } from "../tools/find.ts";
import type { TypeFinding } from "./diagnostics.ts";

/** Such as `.next/types` and `.react-router/types`. */
const FRAMEWORK_TYPES = /\/\.[\w-]+\/(?:dev\/)?types\//;

/** The errors that a new route or auto-import gives until the command has run. Its program is named as its package. */
const GENERATORS: [command: string, sign: RegExp][] = [
  ["next typegen", /'(?:App|Layout)\w*Routes'|\bRouteImpl</],
  ["nuxt prepare", /^Cannot find name|does not exist on type '\w*ComponentPublicInstance/],
  ["react-router typegen", /\/\+types\//],
];

/** The generated files that import a route which has gone. None of their errors can be trusted. */
export function staleFiles(errors: TypeFinding[]): string[] {
  return errors.flatMap(({ path, code }) => (code === "TS2307" && FRAMEWORK_TYPES.test(path) ? path : []));
}

/** The command that may make one of the errors go away. */
export function generatorFor(errors: TypeFinding[]): string | undefined {
  return GENERATORS.find(([command, sign]) => {
    const error = errors.find(({ message }) => sign.test(message));
    return error && findPackage(command.split(" ")[0]!, dirname(error.path));
  })?.[0];
}
