import { truncate } from "../lib/text.ts";

/** Without control characters, so that a page cannot drive the terminal that shows it. */
export function oneLine(text: string, most: number): string {
  // oxlint-disable-next-line no-control-regex
  return truncate(text.replace(/[\s\0-\x1f\x7f-\x9f]+/g, " ").trim(), most);
}

/** The local date, as 2030-01-31. */
export function today(now = new Date()): string {
  return new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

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
