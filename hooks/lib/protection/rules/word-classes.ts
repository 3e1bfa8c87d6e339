/**
 * JavaScript's `\b` and `\w` know only ASCII, and the `u` flag that `\p{L}` needs refuses many a common pattern.
 * So they are spelled out with the other characters that the text at hand holds.
 */
const LETTER = /^(?!\p{Variation_Selector})[\p{L}\p{Mn}\p{Mc}\p{Nd}]/u;
/** No space marks where a word ends in these scripts, so it may end anywhere. */
const UNSPACED =
  /[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}\p{sc=Thai}\p{sc=Laoo}\p{sc=Khmr}\p{sc=Mymr}]/u;

/** The pattern, with `\b`, `\B`, `\w` and `\W` made right for every script in `texts`. */
export function forScriptsIn(texts: string[], pattern: string): string {
  const found = /\\[bw]/i.test(pattern) ? [...new Set(texts.join("").replace(/\p{ASCII}+/gu, ""))] : [];
  // Without the flag, a class cannot hold a surrogate pair.
  const isLetter = (each: string): boolean => each.length === 1 && LETTER.test(each);
  const letters = found.filter(isLetter);
  if (letters.length === 0) return pattern;
  // With a class at both ends, a `-` beside them makes no range.
  const word = `\\w${letters.join("")}\\w`;
  const rest = `\\s\\0-/:-@[-^\`{-\\x7f${found.filter((each) => !isLetter(each)).join("")}\\s`;
  const unspaced = `[${letters.filter((each) => UNSPACED.test(each)).join("")}]`;
  const edge = `(?<=[${word}])(?![${word}])|(?<![${word}])(?=[${word}])|(?<=${unspaced})|(?=${unspaced})`;
  const inside: Record<string, string> = { "\\w": word, "\\W": rest };
  const outside: Record<string, string> = {
    "\\w": `[${word}]`,
    "\\W": `[^${word}]`,
    "\\b": `(?=${edge})`,
    "\\B": `(?!${edge})`,
  };
  return pattern.replace(
    /\\.|\[(?:\\.|[^\\\]])*\]/gs,
    (token) => outside[token] ?? token.replace(/\\./gs, (escape) => inside[escape] ?? escape),
  );
}
