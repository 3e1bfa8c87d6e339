import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { hasCode } from "../../system/errors.ts";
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

/** What the index and the list of pending sources need of a page. */
export interface Summary {
  name: string;
  description: string;
  citations: string[];
}

export const stemOf = (file: string): string => posix.basename(file).replace(/\.md$/i, "");

/** A file that went away since it was listed reads as empty. */
export function readPlainText(vault: Vault, file: string): string {
  try {
    return plainText(readFileSync(`${vault.root}/${file}`, "utf8"));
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
  };
}
