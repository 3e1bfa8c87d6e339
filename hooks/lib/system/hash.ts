import { createHash } from "node:crypto";

const hex = (half: number): string => (half >>> 0).toString(16).padStart(8, "0");

/** A 64-bit name for a text. Not for content checks, but free of node:crypto's load time. */
export function shortHash(text: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high << 5) | (high >>> 27), 0x85ebca6b) ^ unit;
  }
  // Not through an array, whose changing kind of numbers has V8 discard this code at every call.
  return hex(high) + hex(low);
}

/** Stands in for a text that may be a secret: 28 bits are enough to compare by, and cannot hold a token. */
export function fingerprint(text: string): string {
  return shortHash(text).slice(-7);
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

/** The same for a text whichever line ends git checked it out with. */
export function textHash(bytes: Buffer): string {
  return sha256(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}
