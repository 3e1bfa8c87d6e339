import { redactStrictly } from "./redact.ts";
import { oneLine, truncate } from "../system/text.ts";

/** Enough to hold whole any secret that begins in the part that is kept. */
const MARGIN = 16_384;

/** The start of a text, fit to show or store: one line, at most `most` long, with secrets removed. */
export function excerpt(text: string, most: number): string {
  return truncate(oneLine(redactStrictly(text.slice(0, most + MARGIN))), most);
}
