import { oneLine, truncate } from "../system/text.ts";
import { randomWords, type Span } from "./random-words.ts";
import { scan } from "./scan.ts";

function hide(text: string, spans: Span[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end } of spans) {
    if (start >= copied) result += `${text.slice(copied, start)}[redacted]`;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}

/** The text with whatever may be a secret replaced, real-looking or not. Redact first, then truncate. */
export function redact(text: string): string {
  return hide(text, scan(text));
}

/** For commands and conversations that are stored or sent: any random-looking word is hidden as well. */
export function redactStrictly(text: string): string {
  const redacted = redact(text);
  return hide(redacted, randomWords(redacted));
}

/** Enough to hold whole any secret that begins in the part that is kept. */
const MARGIN = 16_384;

/** The start of a text, fit to show or store: one line, at most `most` long, with secrets removed. */
export function excerpt(text: string, most: number): string {
  return truncate(oneLine(redactStrictly(text.slice(0, most + MARGIN))), most);
}
