import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { displayPath } from "../../../hooks/lib/paths.ts";
import { paint } from "../../../hooks/lib/terminal.ts";
import type { Change } from "./changes.ts";

const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;
// Comparing costs the square of this.
const MOST_CHANGED_LINES = 2000;

function coloured(line: string): string {
  const colour = COLOURS[line[0] as keyof typeof COLOURS];
  return colour ? paint(colour, line) : line;
}

/** A unified diff. Paths inside `project` are shown relative to it. */
export function diffOf({ path, before, after }: Change, project: string): string {
  const name = displayPath(project, path);
  const patch = createTwoFilesPatch(
    before ? name : "/dev/null",
    after ? name : "/dev/null",
    before?.toString() ?? "",
    after?.toString() ?? "",
    undefined,
    undefined,
    { context: 3, maxEditLength: MOST_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY },
  );
  if (patch === undefined) return `${name}: more than ${MOST_CHANGED_LINES} lines differ`;
  return patch.trimEnd().split("\n").map(coloured).join("\n");
}
