import type { Finding } from "../findings.ts";
import type { EventContext } from "../../api/hook.ts";
import { displayPath } from "../../system/paths.ts";
import { SYNTAX } from "./linter.ts";

// How typescript-eslint words a finding that only follows from a type error.
const FOLLOWS_FROM_TYPE_ERROR = /\berror`? type|\btype `?error\b|type that (?:could not|cannot) be resolved/;

/** Leaves out what the formatter or the compiler says in the same message. If it outlasts theirs, the gate tells it. */
export function withoutEchoes(findings: Finding[], { project, earlier }: EventContext<unknown>): Finding[] {
  const said = earlier.flatMap(({ outcome }) => (outcome?.context ?? outcome?.reason ?? "").split("\n"));
  return findings.filter(({ path, line, column, code, message }) => {
    const file = displayPath(project, path);
    // No two parsers place a syntax error alike.
    const starts =
      code === SYNTAX || FOLLOWS_FROM_TYPE_ERROR.test(message)
        ? [`${file}:`, `${file} was not formatted`]
        : [`${file}:${line}:${column} `];
    return !said.some((text) => starts.some((start) => text.startsWith(start)));
  });
}
