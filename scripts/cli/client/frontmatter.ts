/**
 * The frontmatter of a Skill or an agent. Keys are cut out by their lines and read one at a time,
 * because the client accepts some that are not YAML, such as `argument-hint: [a] [b]`.
 */
import { type Document, parseDocument } from "yaml";
import { FileFault, lineAt, withFileFaults } from "../json/document.ts";

export interface Frontmatter {
  file: string;
  /** The whole file. */
  text: string;
  /** Where the lines between the two `---` start and end. */
  start: number;
  end: number;
}

type Block = Pick<Frontmatter, "start" | "end" | "text">;

export function findFrontmatter(file: string, text: string): Frontmatter | undefined {
  const [opening] = /^\uFEFF?---[ \t]*\r?\n/.exec(text) ?? [];
  if (!opening) return undefined;
  const length = text.slice(opening.length).search(/^---[ \t]*$/m);
  if (length < 0) throw new FileFault(file, 1, "the frontmatter has no closing ---.");
  return { file, text, start: opening.length, end: opening.length + length };
}

/** A top-level key with all of its lines. A missing key is an empty block at the end. */
export function blockOf({ text, start, end }: Frontmatter, key: string): Block {
  // Blank lines and comments belong to the key only while more of its value follows.
  const continued = String.raw`(?:(?:\r?\n|#.*\r?\n|[ \t]+\r?\n)*(?:[ \t]+\S|[-\]}]).*\r?\n)*`;
  const pattern = new RegExp(String.raw`^(["']?)${key}\1[ \t]*:.*\r?\n${continued}`, "m");
  const found = pattern.exec(text.slice(start, end));
  if (!found) return { start: end, end, text: "" };
  return { start: start + found.index, end: start + found.index + found[0].length, text: found[0] };
}

export function parseBlock({ file, text }: Frontmatter, block: Block): Document {
  const document = parseDocument(block.text, { prettyErrors: false });
  const [error] = document.errors;
  if (!error) return document;
  throw new FileFault(file, lineAt(text, block.start + error.pos[0]), `not valid YAML: ${error.message}.`);
}

export function frontmatterValue(frontmatter: Frontmatter, key: string): unknown {
  const document = parseBlock(frontmatter, blockOf(frontmatter, key));
  return (
    withFileFaults(frontmatter.file, (): unknown => document.toJS()) as Record<string, unknown> | null
  )?.[key];
}
