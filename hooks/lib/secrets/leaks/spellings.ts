/** The forms in which programs print a known secret: as it is, escaped, in Base64, or in part. */
import { escapeRegex } from "../../system/text.ts";
import { looksRandom } from "../values.ts";

const MAX_PATTERN_LENGTH = 1000;
/** As in a URL, a URL inside a URL, a string literal and HTML. */
const ESCAPE = /%(?:25)?\w\w|\\u\w{4}|\\x\w\w|&#?\w{1,8};/;

const decode = (word: string): string => Buffer.from(word, "base64").toString();

/** A pattern for a run of signs, each of which may be encoded, doubled or put after a backslash. */
const anySpelling = (signs: string): string =>
  `(?:${ESCAPE.source}|[\\\\${signs.replace(/./gs, "\\$&")}]){${signs.length},${5 * signs.length}}`;

function whole(text: string, value: string): string[] {
  if (value.length > MAX_PATTERN_LENGTH) return text.includes(value) ? [value] : [];
  // Compiling is slow, so it waits until the value's longest stretch without signs is found.
  if (!text.includes(value.split(/\W/).sort((a, b) => b.length - a.length)[0]!)) return [];
  return text.match(new RegExp(`${escapeRegex(value)}|${value.replace(/\W+/g, anySpelling)}`, "g")) ?? [];
}

/** Makes a search for the stretches of the output that give a value away. */
export function spellingsIn(output: string): (value: string) => string[] {
  const words = [...new Set(output.match(/[\w+/-]{11}[\w+/-]*=*/g))];
  const decoded = words.map(decode).join("\n");
  return (value) => {
    const encoded = decoded.includes(value) ? words.filter((word) => decode(word).includes(value)) : [];
    // The parts of `image:tag` or a URL are names. Less than a third may be what many keys share, such as a JWT's header.
    const parts = value.includes(":") ? [] : words.filter((word) => value.includes(word));
    const telling = parts.filter((part) => looksRandom(part, Math.max(12, value.length / 3)));
    return [...whole(output, value), ...encoded, ...telling];
  };
}
