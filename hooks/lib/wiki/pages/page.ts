import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { hasCode } from "../../system/errors.ts";
import { sha256 } from "../../system/hash.ts";
import type { Vault } from "../vault.ts";
import { plainText } from "../text.ts";
import {
  type Fields,
  findFrontmatter,
  type Frontmatter,
  listField,
  parseFields,
  textField,
} from "./frontmatter.ts";

export interface Page extends Frontmatter {
  file: string;
  text: string;
  fields: Fields;
  /** Why the frontmatter could not be read. */
  problem?: string;
}

/** What the index and the lists of pending sources and stale pages need of a page. */
export interface Summary {
  name: string;
  description: string;
  citations: string[];
  hash: string;
  reviewed: string;
  /** Its frontmatter is missing or broken. */
  unreadable?: true;
}

export const hashPrefix = (hash: string): string => hash.slice(0, 16);
export const stemOf = (file: string): string => posix.basename(file).replace(/\.md$/i, "");

// Shared, since `readFileSync(path, "utf8")` makes a new options object for every file.
const AS_TEXT = { encoding: "utf8" } as const;

/** A file that went away since it was listed reads as empty. */
export function readPlainText(vault: Vault, file: string): string {
  try {
    return plainText(readFileSync(`${vault.root}/${file}`, AS_TEXT));
  } catch (error) {
    if (hasCode(error, "ENOENT")) return "";
    throw error;
  }
}

export function parsePage(file: string, text: string): Page {
  const { yaml, bodyStart } = findFrontmatter(text);
  const { fields, problem } = parseFields(yaml ?? "");
  return { file, text, yaml, bodyStart, fields, problem };
}

export function readPage(vault: Vault, file: string): Page {
  return parsePage(file, readPlainText(vault, file));
}

/** memex's own templates use both keys. */
export function declaredName({ fields }: Page): string {
  return textField(fields, "name") || textField(fields, "title");
}

export function aliasesOf({ fields }: Page): string[] {
  // Older versions of Obsidian wrote `alias`, and a list as one text with commas.
  return ["aliases", "alias"].flatMap((key) =>
    Array.isArray(fields[key])
      ? listField(fields, key)
      : (textField(fields, key).match(/[^,\s][^,]*/g) ?? []),
  );
}

/** memex's pages about one source name it by `source-url` alone. */
export function citationsOf({ fields }: Page): string[] {
  const address = textField(fields, "source-url");
  return [...listField(fields, "sources"), ...(address.includes("://") ? [address] : [])];
}

export function summarise(page: Page): Summary {
  return {
    name: declaredName(page) || stemOf(page.file),
    description: textField(page.fields, "description"),
    citations: citationsOf(page),
    hash: hashPrefix(sha256(page.text)),
    reviewed: textField(page.fields, "reviewed"),
    unreadable: page.problem || page.yaml === undefined ? true : undefined,
  };
}
