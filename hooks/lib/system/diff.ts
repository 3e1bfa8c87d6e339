import { styleText } from "node:util";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";

const COLOURS = { "+": "green", "-": "red", "@": "cyan" } as const;
// Comparing costs the square of this.
const MAX_CHANGED_LINES = 5000;
// oxlint-disable-next-line no-control-regex
const CONTROL = /[\u0000-\u0008\u000b\u000c\u000e-\u001f\u007f-\u009f]|\r(?!\n|$)/g;

type Side = [name: string, content: Buffer | undefined];

/** Undefined content stands for no file. */
export function unifiedDiff([oldName, before]: Side, [newName, after]: Side): string {
  const patch = createTwoFilesPatch(
    before ? oldName : "/dev/null",
    after ? newName : "/dev/null",
    before?.toString() ?? "",
    after?.toString() ?? "",
    undefined,
    undefined,
    { context: 3, maxEditLength: MAX_CHANGED_LINES, headerOptions: FILE_HEADERS_ONLY },
  );
  return patch ?? `${newName}: more than ${MAX_CHANGED_LINES} lines differ\n`;
}

/** For printing. A terminal is shown control characters by name, since they could hide a line from review. */
export function paintDiff(patch: string): string {
  const named = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return (process.stdout.isTTY ? patch.replace(CONTROL, named) : patch)
    .replace(/\n$/, "")
    .replace(/^[-+@].*/gm, (line) => styleText(COLOURS[line[0] as keyof typeof COLOURS], line));
}
