import { UNKNOWN } from "../../words.ts";

const MAX_WORDS = 10_000;
const MAX_LENGTH = 4096;
const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([a-z])\.\.([a-z]))(?:\.\.-?(\d+))?$/i;

function range(body: string): string[] | undefined {
  const [, from, to, fromLetter, toLetter, stride] = RANGE.exec(body) ?? [];
  if (from === undefined && fromLetter === undefined) return undefined;
  const first = fromLetter?.charCodeAt(0) ?? Number(from);
  const last = toLetter?.charCodeAt(0) ?? Number(to);
  const step = (Number(stride) || 1) * (last < first ? -1 : 1);
  const length = Math.floor((last - first) / step) + 1;
  if (!(length <= MAX_WORDS)) return [UNKNOWN];
  const width = /^0\d/.test(from ?? "") || /^0\d/.test(to ?? "") ? Math.max(from!.length, to!.length) : 0;
  return Array.from({ length }, (_, index) => first + index * step).map((value) =>
    fromLetter ? String.fromCharCode(value) : String(value).padStart(width, "0"),
  );
}

/** The word with its first outermost group expanded, if it has one. */
function expandOnce(word: string): string[] | undefined {
  const open: number[][] = [];
  let first: { start: number; end: number; choices: string[] } | undefined;
  for (let index = 0; index < word.length; index++) {
    const character = word[index];
    if (character === "\\") index++;
    else if (character === "{") open.push([index]);
    else if (character === ",") open.at(-1)?.push(index);
    else if (character === "}" && open.length > 0) {
      const marks = open.pop()!;
      const parts = marks.map((mark, each) => word.slice(mark + 1, marks[each + 1] ?? index));
      const choices = parts.length > 1 ? parts : range(parts[0]!);
      if (choices && (!first || marks[0]! < first.start))
        first = { start: marks[0]!, end: index + 1, choices };
    }
  }
  return first?.choices.map((choice) => word.slice(0, first.start) + choice + word.slice(first.end));
}

/** `a{b,c}` and `{1..3}`, in a word whose quoted characters have backslashes. */
export function expandBraces(word: string): string[] {
  if (!word.includes("{")) return [word];
  const words: string[] = [];
  const pending = [word];
  let work = 0;
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    work += next.length + 20;
    if (word.length > MAX_LENGTH || work > MAX_WORDS * 100)
      return [word.slice(0, word.indexOf("{")) + UNKNOWN];
    const choices = expandOnce(next);
    if (choices) pending.push(...choices.reverse());
    else words.push(next);
  }
  return words;
}
