const MAX_READ = 16_384;
const HERE_DOCUMENT = /(?<!<)(<<-?[ \t]*\\?(["']?)([\w.-]+)\2.*)\r?\n[^]*?(?:^[ \t]*\3\r?$|(?![^]))/gm;
const POWERSHELL_HERE_STRING = /@(["'])\r?\n[^]*?(?:^\1@|(?![^]))/gm;
const QUOTED = /\\.|'[^']*'?|"(?:[^"\\]|\\[^])*"?/g;
const PRINTED_TO_FILE =
  /\b(echo|printf) (?:'[^']*'|"(?:[^"\\]|\\[^])*"|[^'"\n;&|<>]){1,1024}?(?<!\s\d)(?=>>?(?![&>]| ?\/dev\/)|\| ?(?:sudo )?tee\b)/g;

/** A command without the text that it writes to files. Patterns do here, as the shell parser loads too slowly. */
export function withoutFileContents(command: string): string {
  let text = command.slice(0, MAX_READ);
  if (text.includes("\n")) {
    text = text
      .replace(HERE_DOCUMENT, "$1 …")
      .replace(POWERSHELL_HERE_STRING, "@$1…$1@")
      .replace(QUOTED, (quoted) => (quoted.includes("\n") ? `${quoted[0]}…${quoted[0]}` : quoted));
  }
  return text.includes("echo") || text.includes("printf") ? text.replace(PRINTED_TO_FILE, "$1 … ") : text;
}
