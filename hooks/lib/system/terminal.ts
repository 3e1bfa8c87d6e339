/** Text for a person at a terminal. */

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
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.map(([name, text]) => `  ${name.padEnd(width)}  ${wrap(text, width + 4)}`.trimEnd()).join("\n");
}
