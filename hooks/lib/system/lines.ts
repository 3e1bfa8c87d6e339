import { closeSync, fstatSync, openSync, readSync } from "node:fs";

const CHUNK_BYTES = 1 << 20;
const NEWLINE = 10;

/** In a transcript, a line this long is an image or a tool's output. */
export const MAX_LINE_MB = 16;

/**
 * The lines in the last `tailBytes` of a file, one at a time, with undefined for one that is too long.
 * readline would hold such a line whole.
 */
export function* linesOf(path: string, tailBytes = Infinity): Generator<string | undefined> {
  const descriptor = openSync(path, "r");
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let parts: Buffer[] = [];
  let length = 0;
  const fits = (): boolean => length <= MAX_LINE_MB * 2 ** 20;
  try {
    let position = Math.max(0, fstatSync(descriptor).size - tailBytes);
    for (let size; (size = readSync(descriptor, chunk, 0, CHUNK_BYTES, position)) > 0; position += size) {
      let rest = chunk.subarray(0, size);
      for (let end; (end = rest.indexOf(NEWLINE)) >= 0; rest = rest.subarray(end + 1)) {
        const last = rest.subarray(0, end);
        yield fits() ? (length ? Buffer.concat([...parts, last]) : last).toString() : undefined;
        parts = [];
        length = 0;
      }
      length += rest.length;
      if (fits()) parts.push(Buffer.from(rest));
    }
    yield fits() ? Buffer.concat(parts).toString() : undefined;
  } finally {
    closeSync(descriptor);
  }
}
