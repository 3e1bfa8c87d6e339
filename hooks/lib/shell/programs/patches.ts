import type { Call } from "../handler.ts";
import { isKnown, UNKNOWN } from "../words.ts";

/** Edits the files that a unified diff names. Without a `file`, the diff is on standard input. */
export function applyPatch(call: Call, file: string | undefined, folder: string, stripped: number): void {
  const text = (file === undefined || file === "-" ? call.input(true) : call.readFile(file)) ?? UNKNOWN;
  const headers = text.matchAll(/^--- ([^\t\r\n]+).*\r?\n\+\+\+ ([^\t\r\n]+)/gm);
  const paths = Array.from(headers, ([, before, after]) => (after === "/dev/null" ? before! : after!));
  for (const path of paths) call.affect("edit", `${folder}/${path.split("/").slice(stripped).join("/")}`);
  if (paths.length === 0 && !isKnown(text)) call.affect("edit", `${folder}/${UNKNOWN}`);
}
