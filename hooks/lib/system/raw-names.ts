/**
 * File names that are not UTF-8. Node reads such a name as text that no longer finds the file, so here
 * each of its bytes above 127 is carried as a private-use character, and turned back for the disk.
 */
import { isUtf8 } from "node:buffer";

const FIRST = 0x10_ff00;
const RAW_BYTE = /([\u{10FF80}-\u{10FFFF}])/u;

export function hasRawBytes(path: string): boolean {
  return RAW_BYTE.test(path);
}

/** Decodes a name, a path or a NUL-separated list of paths. */
export function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString("latin1").replace(/[^/\0]+/g, (name) => {
    const own = Buffer.from(name, "latin1");
    if (isUtf8(own)) return own.toString();
    return name.replace(/[\x80-\xff]/g, (byte) => String.fromCodePoint(FIRST + byte.charCodeAt(0)));
  });
}

/** The path as `node:fs` needs it. */
export function diskPath(path: string): string | Buffer {
  if (!hasRawBytes(path)) return path;
  const parts = path.split(RAW_BYTE);
  return Buffer.concat(
    parts.map((part, index) => (index % 2 ? Buffer.of(part.codePointAt(0)! - FIRST) : Buffer.from(part))),
  );
}

/** Shows each raw byte as `\xe9`. */
export function showRawBytes(text: string): string {
  return text.replace(
    new RegExp(RAW_BYTE, "gu"),
    (byte) => `\\x${(byte.codePointAt(0)! - FIRST).toString(16)}`,
  );
}
