const MAX_READ = 16_384;
const HERE_DOCUMENT =
  /(?<!<)(<<-?[ \t]*\\?(["']?)(?!\d+\s*\))([\w.-]+)\2.*)\r?\n[^]*?(?:^\t*\3\r?$|(?![^]))/gm;
const POWERSHELL_HERE_STRING = /@(["'])\r?\n[^]*?(?:^\1@|(?![^]))/gm;
/** An escape or a comment is matched too, since an apostrophe in it opens no quote. */
const QUOTED = /\\.|(?<!\S)#.*|'[^']*'?|"(?:[^"\\]|\\[^])*"?/g;
const PRINTED_TO_FILE =
  /\b(echo|printf) (?:'[^']*'|"(?:[^"\\]|\\[^])*"|[^'"\n;&|<>]){1,1024}?(?<!\s\d)(?=>>?(?![&>]| ?\/dev\/)|\| ?(?:sudo )?tee\b)/g;

/** A command without the text that it writes to files. Patterns do here, as the shell parser loads too slowly. */
export function withoutFileContents(command: string): string {
  let text = command.slice(0, MAX_READ).trim();
  if (text.includes("\n")) {
    text = text
      .replace(HERE_DOCUMENT, "$1 …")
      .replace(POWERSHELL_HERE_STRING, "@$1…$1@")
      .replace(QUOTED, (quoted) => (quoted.includes("\n") ? `${quoted[0]}…${quoted[0]}` : quoted))
      .replace(/\\\r?\n/g, "")
      // The log keeps one line, in which two commands would read as one. The breaks stay for the search for secrets.
      .replace(/[\r\n]+/g, "\n↵\n");
  }
  return text.includes("echo") || text.includes("printf") ? text.replace(PRINTED_TO_FILE, "$1 … ") : text;
}
