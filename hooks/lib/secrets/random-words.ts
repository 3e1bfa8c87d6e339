/** Finds the words that a generator made. In a command, such a word is a secret more often than not. */
import { mayNameSecret } from "./names.ts";

export interface Span {
  start: number;
  end: number;
}

const SHORTEST = 16;
const SHORTEST_NEAR_SECRET = 10;
/** How much of the line, on each side of a word, says what the word is. */
const REACH = 100;
/** Enough of a commit's hash to find the commit, and too little of a key to matter. */
const SHORT_HASH = 7;

const ARGUMENT = /[^\s"'`=:,;|<>()[\]{}\\?\u0080-\uffff]{10,}(?:==?(?![\w"'$]{2}))?/g;
const URL_PART = /[\w+-]{10,}=*/g;
const HEX = /^(?:0x)?[a-f\d-]+$/i;
const PATH = /^[.~$]\w*\.?\/|\.[a-z][a-z\d]{0,4}$/;
const HASH = /(?<![\w+-])[a-f\d][a-f\d-]{6,}(?![\w+-])/i;
const NAMES_HASH =
  /\w@$|(?<![a-z])(?:git|commits?|blob|tree|compare|sha\d*|md5|hash|digest|checksum|rev|ref|uuid|id)(?![a-z])/i;
const GIVES_ACCESS = /login|session|bearer/i;
/** The parts of a name in camel case or with separators. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;
const WORD = /^(?:(?=.{3})(?=.*[aeiouy])(?!.*[^aeiouy]{5})|(?:to|of|by|in|on|id|is)$)/i;
/** Short parts in one case, as in `S3_K8S_URL`. */
const SHORT_PARTS = /^(?:[a-z\d]{0,8}[-_/.])+[a-z\d]{0,8}$|^(?:[A-Z\d]{0,8}[-_/.])+[A-Z\d]{0,8}$/;

/** Names are mostly words. Generated text keeps changing between capitals, small letters and digits. */
function isGenerated(word: string, shortest: number): boolean {
  const sample = word.slice(0, 256).replace(/==?$/, "");
  if (sample.length < shortest || /^(?:sha\d+|GHSA)-/.test(sample) || SHORT_PARTS.test(sample)) return false;
  const joints = sample.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  if (HEX.test(sample)) return sample.length >= SHORTEST && joints >= 3;
  if (/[-_][a-f\d]{32}/.test(sample)) return true;
  const digitJoints = sample.match(/[a-z](?=\d)|\d(?=[a-z])/gi)?.length ?? 0;
  if (digitJoints >= Math.max(4, sample.length / 8) && /[a-z\d]{16}/i.test(sample)) return true;
  const letters = sample.match(PIECE) ?? [];
  const inWords = letters.filter((piece) => WORD.test(piece)).join("").length;
  return joints >= Math.max(3, sample.length / 8) && inWords < letters.join("").length * 0.75;
}

/** Base64 has slashes too, but no words or separators between them. */
function isPath(word: string): boolean {
  return PATH.test(word) || (word.includes("/") && /[-_.]|(?:^|\/)[a-z]{3,}\/(?!.*[+=])/.test(word));
}

function* spansIn(text: string, word: string, start: number): Generator<Span> {
  const end = start + word.length;
  const before = text
    .slice(Math.max(0, start - REACH), start)
    .split("\n")
    .at(-1)!;
  const after = text.slice(end, end + REACH).split("\n")[0]!;
  const isAboutSecret = (words: string): boolean => mayNameSecret(words) || GIVES_ACCESS.test(words);
  const hash = HASH.exec(word);
  if (hash) {
    const lead = before.split(/&&|[;|]/).at(-1) + word.slice(0, hash.index);
    if (NAMES_HASH.test(lead) && !isAboutSecret(lead)) return;
  }
  const isInUrl = word.startsWith("//") && before.endsWith(":");
  const isNearSecret = isAboutSecret(`${before} ${after}`);
  if (isInUrl) {
    for (const { 0: part, index } of word.matchAll(URL_PART)) {
      if (isGenerated(part, SHORTEST)) yield { start: start + index, end: start + index + part.length };
    }
  } else if (!isPath(word) && isGenerated(word, isNearSecret ? SHORTEST_NEAR_SECRET : SHORTEST)) {
    const mayBeCommit = /^[a-f\d]{40}$/.test(word) && !isNearSecret;
    yield { start: mayBeCommit ? start + SHORT_HASH : start, end };
  }
}

/** In order of position. Paths are left out, and so are hashes and ids that the words before them announce. */
export function randomWords(text: string): Span[] {
  return [...text.matchAll(ARGUMENT)].flatMap(({ 0: word, index }) => [
    ...spansIn(text, word.replace(/\.$/, ""), index),
  ]);
}
