import { patchedFiles } from "../../clients/patch.ts";
import type { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../words.ts";

/** Edits the files that a unified diff names. Without a `file`, the diff is on standard input. */
export function applyPatch(call: Call, file: string | undefined, folder: string, stripped: number): void {
  const text = (file === undefined || file === "-" ? call.input(true) : call.readFile(file)) ?? UNKNOWN;
  const headers = text.matchAll(/^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/gm);
  const paths = Array.from(headers, ([, before, after]) => (after === "/dev/null" ? before! : after!));
  for (const path of paths) call.affect("edit", `${folder}/${path.split("/").slice(stripped).join("/")}`);
  if (paths.length === 0 && !isKnown(text)) call.affect("edit", `${folder}/${UNKNOWN}`);
}

/** Codex puts its patch tool on the PATH. The patch is the argument, or else on standard input. */
export function applyAgentPatch(call: Call): void {
  const patch = call.args[0] ?? call.input(true) ?? UNKNOWN;
  const files = patchedFiles(patch);
  for (const { action, path, movedTo, hunks } of files) {
    let text = action === "Update" ? (call.readFile(path) ?? "") : "";
    for (const { old_string: from, new_string: to } of hunks)
      text = from && text.includes(from) ? text.replace(from, () => to) : text + to;
    if (action === "Delete") call.affect("delete", path);
    else call.affect(action === "Add" ? "overwrite" : "edit", path, { text });
    if (!movedTo) continue;
    call.transfer("move", path, movedTo);
    call.affect("edit", movedTo, { text });
  }
  if (files.length === 0 && !isKnown(patch)) call.affect("edit", UNKNOWN);
}
