import { redact } from "./secrets/redact.ts";
import { truncate } from "./text.ts";

/** Enough to hold whole any secret that begins in the part that is kept. */
const MARGIN = 16_384;
// oxlint-disable-next-line no-control-regex
const BLANK_OR_CONTROL = /[\s\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]+/g;

/** One line with no control characters, which a terminal would act on. */
export function oneLine(text: string): string {
  return text.replace(BLANK_OR_CONTROL, " ").trim();
}

/** The start of a text, fit to show or store: one line, at most `most` long, with secrets removed. */
export function excerpt(text: string, most: number): string {
  return truncate(oneLine(redact(text.slice(0, most + MARGIN))), most);
}
