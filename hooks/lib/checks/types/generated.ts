/** A framework writes types for its routes only while it runs, so the agent's edits leave them out of date. */
import { dirname } from "node:path";
import { foldersUp, scriptsIn } from "../tools/find.ts";
import type { TypeFinding } from "./diagnostics.ts";

const GENERATES = /\w[ :-](?:typegen|codegen|generate|types|prepare)\b/;
const NEXT_ROUTE_TYPE = /'(?:App|Layout)\w*Routes'|\bRouteImpl</;
/** Such as `.next/types` and `.react-router/types`. */
const FRAMEWORK_TYPES = /\/\.[\w-]+\/(?:dev\/)?types\//;

/** The generated files that import a route which has gone. None of their errors can be trusted. */
export function staleFiles(errors: TypeFinding[]): string[] {
  return errors.flatMap(({ path, code }) => (code === "TS2307" && FRAMEWORK_TYPES.test(path) ? path : []));
}

/** What a package script runs before `tsc` to write types, as in `react-router typegen && tsc`. */
export function generatorFor(project: string, errors: TypeFinding[]): string | undefined {
  if (errors.length === 0) return;
  for (const script of scriptsIn(...foldersUp(project, dirname(errors[0]!.path))).split("\n")) {
    const [before, after] = script.split(/&& *tsc\b/);
    const step = after !== undefined && before!.split("&&").find((each) => GENERATES.test(each));
    if (step) return step.trim();
  }
  // Next.js does it as part of its build, so few projects have such a script.
  if (errors.some(({ message }) => NEXT_ROUTE_TYPE.test(message))) return "next typegen";
}
