/** Words, times and layout for people to read. */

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

export function terminalWidth(): number {
  return Math.min(process.stdout.columns || 80, 100);
}

/** An indented line or a list item goes on under its own text. */
function breakLine(line: string, room: number): string[] {
  if (line.length <= room) return [line];
  const lead = /^ *(?:- )?/.exec(line)![0];
  const piece = new RegExp(`(\\S.{0,${Math.max(20, room - lead.length) - 1}}|\\S+)(?: +|$)`, "g");
  const pieces = line.slice(lead.length).match(piece) ?? [];
  return pieces.map((each, index) => (index === 0 ? lead : " ".repeat(lead.length)) + each);
}

/** Breaks text between words, for a cursor that stands at column `indent`. Later lines start there too. */
export function wrap(text: string, indent = 0): string {
  return text
    .split("\n")
    .flatMap((line) => breakLine(line, terminalWidth() - indent))
    .map((each) => each.trimEnd())
    .join(`\n${" ".repeat(indent)}`);
}

/** An indented list of names, each with its text beside it. */
export function columns(rows: readonly (readonly [string, string])[]): string {
  const width = rows.reduce((most, [name]) => Math.max(most, name.length), 0);
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${wrap(text, width + 4)}`.trimEnd()).join("\n");
}

/** The date in the local time zone, as 2030-01-31. */
export function localDay(time: string | number = Date.now()): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 10);
}

export function duration(ms: number): string {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}
