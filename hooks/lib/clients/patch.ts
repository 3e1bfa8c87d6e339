/** The `apply_patch` tool of GPT models, as the Write, Edit and shell calls that would do the same. */
import { deny, type Outcome } from "../api/outcomes.ts";
import { shellQuote } from "../system/command-line.ts";
import type { RawInput } from "./tools.ts";

export interface PatchedFile {
  action: string;
  path: string;
  movedTo?: string;
  /** Each hunk's lines, before and after. */
  hunks: { old_string: string; new_string: string }[];
}

export function patchedFiles(patch: string): PatchedFile[] {
  const files: PatchedFile[] = [];
  for (const line of patch.split(/\r?\n/)) {
    const file = files.at(-1);
    // A header may be indented, except where that makes it a line of context.
    const header = file?.action === "Update" ? line : line.trimStart();
    const [, action, path] = /^\*\*\* (Add|Update|Delete|Move) (?:File|to): (.*\S)/s.exec(header) ?? [];
    if (path && action !== "Move") files.push({ action: action!, path, hunks: [] });
    else if (file && path) file.movedTo = path;
    else if (file && /^(?:[-+ @]|$)/.test(line)) {
      if (line[0] === "@" || file.hunks.length === 0) file.hunks.push({ old_string: "", new_string: "" });
      const hunk = file.hunks.at(-1)!;
      if (!/^[+@]/.test(line)) hunk.old_string += `${line.slice(1)}\n`;
      if (!/^[-@]/.test(line)) hunk.new_string += `${line.slice(1)}\n`;
    }
  }
  return files;
}

const call = (tool_name: string, tool_input: RawInput): RawInput => ({ tool_name, tool_input });

export function shellCall(...words: string[]): RawInput {
  return call("Bash", { command: words.map(shellQuote).join(" ") });
}

export function patchAsCalls(patch: string): RawInput[] {
  const files = patchedFiles(patch);
  // The client might still make something of it.
  if (files.length === 0) throw new Error("the patch names no file");
  return files.flatMap(({ action, path, movedTo, hunks }) => {
    if (action === "Add") return [call("Write", { file_path: path, content: hunks[0]?.new_string })];
    if (action === "Delete") return [shellCall("rm", "--", path)];
    const editsOf = (file_path: string): RawInput[] =>
      hunks.flatMap((hunk) =>
        hunk.old_string === hunk.new_string ? [] : [call("Edit", { file_path, ...hunk })],
      );
    // The new text has to suit both names.
    return [
      ...editsOf(path),
      ...(movedTo ? [shellCall("mv", "--", path, movedTo), ...editsOf(movedTo)] : []),
    ];
  });
}

/** A patch, or a search of several folders, runs as it is or not at all. So a hook's change to a part has to stop it. */
export function forWholeCall(outcome: Outcome): Outcome {
  const { context = "", input, redirectTo } = outcome;
  if (!input && !redirectTo) return outcome;
  const advice = redirectTo
    ? `redirected. Name ${redirectTo} in it.`
    : `rewritten. Leave this change out of it, and make it in a call of its own: ${JSON.stringify(input)}`;
  return deny(`${context}\nThis call cannot be ${advice}`.trim());
}
