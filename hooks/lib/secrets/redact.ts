import { scan } from "./scan.ts";

/** The text with whatever may be a secret replaced, real-looking or not. Redact first, then truncate. */
export function redact(text: string): string {
  let result = "";
  let copied = 0;
  for (const { start, end } of scan(text)) {
    if (start >= copied) result += `${text.slice(copied, start)}[redacted]`;
    copied = Math.max(copied, end);
  }
  return result + text.slice(copied);
}
