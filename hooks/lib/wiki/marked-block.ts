/** A part of someone else's Markdown file that is ours to rewrite. The rest keeps every byte. */
import { isUtf8 } from "node:buffer";
import { readBytes } from "../system/files.ts";

const START = "<!-- hookpack:wiki:start -->";
const END = "<!-- hookpack:wiki:end -->";

/** A file's text with its byte order mark. One that would not survive being written back is refused. */
export function readForEditing(path: string): string | undefined {
  const bytes = readBytes(path);
  if (bytes && !isUtf8(bytes)) throw new Error(`${path} is not UTF-8. Save it as UTF-8, then try again.`);
  return bytes?.toString();
}

export const lineEndOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");

/** Only a marker on a line of its own counts. Within a sentence or an index line, it is being quoted. */
function lastMarker(text: string, marker: string): number {
  const alone = new RegExp(`${marker}(?<=^\\uFEFF?[ \\t]*${marker})(?=[ \\t]*$)`, "gm");
  return [...text.matchAll(alone)].at(-1)?.index ?? -1;
}

function around(text: string): [before: string, after: string] | undefined {
  const end = lastMarker(text, END);
  const start = end < 0 ? -1 : lastMarker(text.slice(0, end), START);
  return start < 0 ? undefined : [text.slice(0, start), text.slice(end + END.length)];
}

export function withBlock(text: string | undefined, content: string): string {
  const lineEnd = lineEndOf(text ?? "");
  const block = [START, content, END].join("\n\n").replaceAll("\n", lineEnd);
  if (text === undefined) return block + lineEnd;
  const [before, after] = around(text) ?? [text + lineEnd, lineEnd];
  return before + block + after;
}

/** Undoes `withBlock`. Undefined when the file was made for the block and holds nothing else. */
export function withoutBlock(text: string): string | undefined {
  const [before, after] = around(text) ?? [];
  if (before === undefined || after === undefined) return text;
  const rest = after.replace(/^\r?\n/, "");
  if (rest) return before + rest.replace(/^\r?\n/, "");
  return before ? before.replace(/\r?\n$/, "") : undefined;
}
