import { readBytes } from "./files.ts";

const ENCODING_BY_MARK: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

/** The text that `tsc` sees: UTF-16 after that byte order mark, else UTF-8. */
export function sourceText(bytes: Buffer): string {
  return new TextDecoder(ENCODING_BY_MARK[bytes.toString("hex", 0, 2)]).decode(bytes);
}

export function readSource(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && sourceText(bytes);
}
