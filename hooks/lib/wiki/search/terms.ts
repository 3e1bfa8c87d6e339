/** A query as terms that are counted straight in the pages, so that there is no index to go out of date. */

export interface Term {
  /** What a match starts with. */
  stem: string;
  /** The word as it was typed, which counts for more. None in a script without spaces. */
  word?: string;
  weight: number;
}

// Thai, Lao, Burmese, Khmer, Japanese, Chinese, and Korean, whose particles join their word.
const UNSPACED =
  "\\u0E00-\\u0EFF\\u1000-\\u109F\\u1780-\\u17FF\\u3005\\u3040-\\u30FA\\u30FC-\\u30FF\\u3400-\\u9FFF\\uAC00-\\uD7AF\\u{20000}-\\u{323AF}";
const WORD = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+(?:\\+\\+|#)?`, "gu");
const LETTER = /[a-z\d\u00DF-\u052F]/;
const FILLER =
  /^(an?|and|are|at|be|by|did|do|does|for|from|how|i|in|is|it|of|on|or|our|that|the|this|to|was|we|what|when|where|which|who|why|with)$/;
const MAX_TERMS = 32;
const MAX_COUNTED = 12;
const OTHER_FORM = 0.5;

// Looking up the global for each page takes longer than the call.
const byteLength = Buffer.byteLength.bind(Buffer);

/** Letters that Unicode does not take apart. */
const PLAIN: Record<string, string> = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };

const withoutAccents = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036F]/g, "")
    .normalize("NFC")
    .toLowerCase()
    .replace(/[ßæœøłđıς]/g, (letter) => PLAIN[letter]!);

/** Without letter case, accents or full-width forms. */
export function searchable(text: string): string {
  // Normalising is slow, and ASCII, which has as many bytes as characters, needs none.
  const isAscii = byteLength(text) === text.length;
  return (isAscii ? text : text.replace(/[\u0080-\uFFFF].*/g, withoutAccents)).toLowerCase();
}

/** Enough of English endings for "caching" to find "cached". */
function withoutEnding(word: string): string {
  const stem = word.replace(/(?<=[a-z]{4})(?:ing|ed|ies|es|e|y)$|(?<=[a-z]{2}[^s])s$/, "");
  return stem === word ? word : stem.replace(/(?<=...)([b-df-hj-np-tv-z])\1$/, "$1");
}

/** Without spaces there are no words to go by. Overlapping pairs find them, and the whole run counts most. */
function unspacedTerms(run: string): Term[] {
  const letters = Array.from(run);
  const pairs = letters.length > 2 ? letters.slice(1).map((letter, index) => letters[index]! + letter) : [];
  return [{ stem: run, weight: 1 }, ...pairs.map((stem) => ({ stem, weight: 0.6 }))];
}

export function termsOf(query: string): Term[] {
  const matches = [...searchable(query.slice(0, 1000)).matchAll(WORD)];
  const runs = new Set(matches.flatMap(([, run]) => run ?? []));
  const words = [...new Set(matches.flatMap(([word, run]) => (run ? [] : word)))];
  const telling = words.filter((word) => !FILLER.test(word));
  return [
    ...(telling.length + runs.size > 0 ? telling : words).map((word) => ({
      stem: withoutEnding(word),
      word,
      weight: 1,
    })),
    ...[...runs].flatMap(unspacedTerms),
  ].slice(0, MAX_TERMS);
}

function worthAt(text: string, at: number, { word }: Term): number {
  if (!word) return 1;
  if (LETTER.test(text.charAt(at - 1))) return 0;
  if (text.startsWith(word, at) && !LETTER.test(text.charAt(at + word.length))) return 1;
  // "go" is no form of "golden", nor 40 of 404.
  return word.length < 3 || /\d$/.test(word) ? 0 : OTHER_FORM;
}

/** `text` has been through `searchable`. */
export function countIn(text: string, term: Term, from = 0): number {
  let count = 0;
  for (let at = from - 1; count < MAX_COUNTED && (at = text.indexOf(term.stem, at + 1)) >= 0;) {
    count += worthAt(text, at, term);
  }
  return count;
}
