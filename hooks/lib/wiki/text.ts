import { oneLine, truncate } from "../system/text.ts";

export const shortLine = (text: string, most: number): string => truncate(oneLine(text), most);

/** A file name that works on every system and in a link, in the title's own script. */
export function slugOf(title: string): string {
  const words = title
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return words?.join("-") ?? "";
}

/** Text as it is compared and hashed, however an editor or git saved it. */
export function plainText(text: string): string {
  const unmarked = text.startsWith("\uFEFF") ? text.slice(1) : text;
  return unmarked.includes("\r") ? unmarked.replace(/\r\n?/g, "\n") : unmarked;
}
