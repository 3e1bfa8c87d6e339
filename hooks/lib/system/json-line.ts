/** A message as one line. JSON leaves U+2028 and U+2029 as they are, and readline in Node 24 ends a line at each. */
export function jsonLine(message: object): string {
  return `${JSON.stringify(message).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029")}\n`;
}
