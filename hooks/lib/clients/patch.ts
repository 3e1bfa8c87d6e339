/** The `apply_patch` tool of GPT models, as the Write, Edit and shell calls that would do the same. */
import { shellQuote } from "../system/command-line.ts";
import type { RawInput } from "./tools.ts";

const call = (tool_name: string, tool_input: RawInput): RawInput => ({ tool_name, tool_input });
const shell = (...words: string[]): RawInput => call("Bash", { command: words.map(shellQuote).join(" ") });

function side(hunk: string, mark: "+" | "-"): string {
  const lines = hunk.split(/\r?\n/).filter((line) => line.startsWith(mark) || line.startsWith(" "));
  return lines.map((line) => `${line.slice(1)}\n`).join("");
}

export function patchAsCalls(patch: string): RawInput[] {
  return patch.split(/^(?=\*\*\* (?:Add|Update|Delete) File: )/m).flatMap((section) => {
    const [, action, file_path] = /^\*\*\* (Add|Update|Delete) File: (.*\S)/.exec(section) ?? [];
    if (!file_path) return [];
    if (action === "Add") return [call("Write", { file_path, content: side(section, "+") })];
    if (action === "Delete") return [shell("rm", "--", file_path)];
    const edits = section
      .split(/^@@.*/m)
      .map((hunk) => ({ file_path, old_string: side(hunk, "-"), new_string: side(hunk, "+") }))
      .filter((edit) => edit.old_string !== edit.new_string)
      .map((edit) => call("Edit", edit));
    const newPath = /^\*\*\* Move to: (.*\S)/m.exec(section)?.[1];
    return newPath ? [...edits, shell("mv", "--", file_path, newPath)] : edits;
  });
}
