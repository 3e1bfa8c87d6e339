import { oneLine, truncate } from "../system/text.ts";

export const shortLine = (text: string, most: number): string => truncate(oneLine(text), most);

/** macOS may store an accent apart from its letter. */
export const folded = (name: string): string => name.normalize("NFC").toLowerCase();

/** A file name that works on every system and in a link, in the title's own script. */
export function slugOf(title: string): string {
  const words = folded(title).match(/[\p{L}\p{N}\p{M}]+/gu);
  return words?.join("-") ?? "";
}

/** Text as it is compared and hashed, however an editor or git saved it. */
export function plainText(text: string): string {
  const unmarked = text.startsWith("\uFEFF") ? text.slice(1) : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}
