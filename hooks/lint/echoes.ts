import type { Finding } from "../lib/findings.ts";
import type { EventContext } from "../lib/hook.ts";
import { displayPath } from "../lib/paths.ts";
import { SYNTAX } from "./linter.ts";

/** Leaves out what the formatter or the compiler says in the same message. If it outlasts theirs, the gate tells it. */
export function withoutEchoes(findings: Finding[], { project, earlier }: EventContext<unknown>): Finding[] {
  const said = earlier.flatMap(({ outcome }) => (outcome?.context ?? outcome?.reason ?? "").split("\n"));
  return findings.filter(({ path, line, column, code }) => {
    const file = displayPath(project, path);
    // No two parsers place a syntax error alike.
    const starts = code === SYNTAX ? [`${file}:`, `${file} was not formatted`] : [`${file}:${line}:${column} `];
    return !said.some((text) => starts.some((start) => text.startsWith(start)));
  });
}
