import { ignoringErrors } from "./errors.ts";
import { readText } from "./files.ts";

/** As the project wrote it, so nothing about a value's type is certain. */
export interface Table {
  [key: string]: Table | undefined;
}

/** A TOML file's top table, or undefined without the file. One that does not parse counts as empty. */
export async function readToml(path: string): Promise<Table | undefined> {
  const text = readText(path);
  if (text === undefined) return undefined;
  const { parse } = await import("smol-toml");
  return ignoringErrors(() => parse(text) as Table) ?? {};
}

// Listing keys needs no values, and so not the 11 kB of a parser.
const PART = /[\w-]+|"[^"\n]*"|'[^'\n]*'/g;
const KEY = `(?:${PART.source})(?: *\\. *(?:${PART.source}))*`;
const STRING_OR_COMMENT = /"""(?:\\[^]|[^\\])*?"{3,5}|'''[^]*?'{3,5}|("(?:\\.|[^"\\\n])*"?|'[^'\n]*')|#.*/g;
const LINE = new RegExp(`^[ \t]*(?:\\[\\[? *(${KEY}) *\\]\\]?[ \t]*$|(${KEY})[ \t]*= *(\\{.*)?)`, "gm");
const INLINE_KEY = new RegExp(`[{,] *(${KEY}) *=`, "g");

const partsOf = (key: string): string[] => key.match(PART)!.map((part) => part.replace(/^["']|["']$/g, ""));

/** The names directly below a table such as `project.scripts`. Inline tables are read one level deep. */
export function tomlKeys(text: string, wanted: string): string[] {
  let table: string[] = [];
  const paths = [...text.replace(STRING_OR_COMMENT, "$1").matchAll(LINE)].flatMap(
    ([, header, key, inline = ""]) => {
      if (header) return [(table = partsOf(header))];
      const path = [...table, ...partsOf(key!)];
      return [path, ...Array.from(inline.matchAll(INLINE_KEY), ([, inner]) => [...path, ...partsOf(inner!)])];
    },
  );
  const above = partsOf(wanted);
  const below = paths.filter((path) => above.every((part, index) => path[index] === part));
  return [...new Set(below.flatMap((path) => path[above.length] ?? []))];
}
