export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}

/** "a, b, c and 4 more" */
export function listSome(items: readonly string[], most = 5): string {
  const shown = items.slice(0, most).join(", ");
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

export function truncate(text: string, most: number): string {
  if (text.length <= most) return text;
  // Half of a surrogate pair is not valid text, and the API refuses it.
  return `${text.slice(0, most - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

// oxlint-disable-next-line no-control-regex
const BLANK_OR_CONTROL = /[\s\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]+/g;

/** One line with no control characters, which a terminal would act on. */
export function oneLine(text: string): string {
  return text.replace(BLANK_OR_CONTROL, " ").trim();
}

export const escapeRegex = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

export function editDistance(from: string, to: string): number {
  let row = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let i = 0; i < from.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < to.length; j++) {
      next.push(Math.min(next[j]! + 1, row[j + 1]! + 1, row[j]! + (from[i] === to[j] ? 0 : 1)));
    }
    row = next;
  }
  return row[to.length]!;
}

/** ` Did you mean "x"?`, or nothing when no name is close. */
export function suggestion(typed: string, known: readonly string[]): string {
  const word = typed.toLowerCase().slice(0, 100);
  const [best] = known
    .map((name) => ({ name, distance: editDistance(word, name.toLowerCase()) }))
    .sort((a, b) => a.distance - b.distance);
  const isClose = best && best.distance <= Math.max(2, word.length / 4);
  const name = isClose
    ? best.name
    : word.length > 2 && known.find((each) => each.toLowerCase().startsWith(word));
  return name ? ` Did you mean "${name}"?` : "";
}
