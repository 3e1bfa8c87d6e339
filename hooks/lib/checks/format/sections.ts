/**
 * Prettier lays out each top-level statement of a script by itself. So a script is formatted in sections, and after
 * an edit only the section that changed takes any time.
 */
import type { Options } from "prettier";

type Format = (text: string, options: Options) => string | Promise<string>;

const SCRIPT = /\.[cm]?[jt]sx?$/;
/** A plugin may move statements, and a pragma speaks for the whole file. */
const WHOLE_FILE_OPTION = /plugins|parser|pragma|range/i;
const WHOLE_FILE_TEXT = /[\r\uFEFF]|@(?:no)?flow\b/;
/** TypeScript parses a module with a top-level `await (` twice, and then overlooks syntax errors. */
const AMBIGUOUS_AWAIT = /(?<![^.]\.|`|\bfor )\bawait\b(?! +\w)/;
/** A syntax error that no section has by itself. */
const TWO_DEFAULTS = /\b(?:export|as)\s+default\b[^]*\b(?:export|as)\s+default\b/;
/** Blank lines after an unindented line that could end a statement. A comment before its `;` may move to the next one. */
const GAP = /^(?![\s/*;#]|.*\*\/).*[;})\]'"`]\n\n+/gm;
/** A bracket, a quote or an operator might go on with the statement before. */
const WORD_AFTER_COMMENTS = /(?:\s|\/\/.*\n|\/\*(?:[^*]|\*(?!\/))*\*\/)*[a-z]/iy;
/** In characters, of both texts. */
const MAX_KEPT = 8 << 20;

const kept = new Map<string, string>();
let keptLength = 0;

function dependsOnWholeFile(text: string, options: Options): boolean {
  const isSet = ([name, value]: [string, unknown]): boolean =>
    WHOLE_FILE_OPTION.test(name) && (Array.isArray(value) ? value.length > 0 : value !== false);
  const { filepath = "", endOfLine = "lf" } = options;
  return (
    !SCRIPT.test(filepath) ||
    endOfLine !== "lf" ||
    Object.entries(options).some(isSet) ||
    WHOLE_FILE_TEXT.test(text) ||
    TWO_DEFAULTS.test(text) ||
    AMBIGUOUS_AWAIT.test(text)
  );
}

/** These cuts are guesses. One in the middle of a statement, a string or a comment leaves a section that does not parse. */
function sectionsOf(text: string): string[] {
  const cuts = Array.from(text.matchAll(GAP), (gap) => gap.index + gap[0].length).filter((cut) => {
    WORD_AFTER_COMMENTS.lastIndex = cut;
    return WORD_AFTER_COMMENTS.test(text);
  });
  return [0, ...cuts].map((from, index) => text.slice(from, cuts[index]));
}

function keep(key: string, formatted: string): string {
  if (keptLength > MAX_KEPT) {
    kept.clear();
    keptLength = 0;
  }
  keptLength += key.length + formatted.length;
  kept.set(key, formatted);
  return formatted;
}

/** What `format` makes of the text. `identity` tells one Prettier and its options from another. */
export async function formatInSections(
  format: Format,
  text: string,
  options: Options,
  identity: string,
): Promise<string> {
  const sections = dependsOnWholeFile(text, options) ? [] : sectionsOf(text);
  if (sections.length < 2) return format(text, options);
  try {
    const parts: string[] = [];
    for (const section of sections) {
      const key = identity + section;
      parts.push(kept.get(key) ?? keep(key, await format(section, options)));
    }
    return parts.join("\n");
  } catch {
    // Also for a real syntax error, whose message has to name its line in the file.
    return format(text, options);
  }
}
