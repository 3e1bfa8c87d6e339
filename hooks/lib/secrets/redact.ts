import { oneLine, truncate } from "../system/text.ts";
import { randomWords, type Span } from "./random-words.ts";
import { scan, type Suspect } from "./scan.ts";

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

/** A value that only says what belongs in its place. A word like `sample` among others may be part of a passphrase. */
const STAND_IN =
  /^(?:your(?:[-_ ][a-z]{1,12}){1,4}|(?:(?:your|my|the|some|example|dummy|change|me|here|api|access|secret|key|token|password|x)[-_ ]?)+)$/i;

/** For documents, whose examples have to stay readable: stand-ins are kept, and so is a salt made of words. */
export function redactDocument(text: string): string {
  function isExample({ kind, start, end, isReal }: Suspect): boolean {
    const value = text.slice(start, end);
    if (value.length > 60 || isReal()) return false;
    return STAND_IN.test(value) || (/salt$/i.test(kind) && /^[a-z._ -]+$/i.test(value));
  }
  return hide(
    text,
    scan(text).filter((each) => !isExample(each)),
  );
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
