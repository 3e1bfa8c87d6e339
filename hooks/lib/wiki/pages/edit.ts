/** Changes a page, and leaves the lines that are not concerned as they were written. */
import { join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { lineEndOf, readForEditing } from "../marked-block.ts";
import { plainText } from "../text.ts";
import type { Vault } from "../vault.ts";
import { type Fields, parseFields, yamlLines } from "./frontmatter.ts";
import type { Page } from "./page.ts";

export function withYaml({ text, yaml, bodyStart }: Page, fresh: string): string {
  if (yaml === undefined) return `---\n${fresh}---\n\n${text}`;
  return `---\n${fresh}---\n${text.slice(bodyStart)}`;
}

/** The page's text with these fields set. Undefined where added lines would break the YAML, as after `{ a: b }`. */
export function withFields(page: Page, fields: Fields): string | undefined {
  const yaml = page.yaml ?? "";
  const margin = /^ *(?=[^\s#])/m.exec(yaml)?.[0] ?? "";
  const keyLine = `^${margin}["']?(?:${Object.keys(fields).join("|")})["' ]*:.*\n`;
  const valueLines = `(?:${margin}(?:-| +[^\\s#]).*\n)*`;
  const kept = yaml.replace(new RegExp(keyLine + valueLines, "gm"), "");
  const fresh = kept + yamlLines(fields).replace(/^(?=.)/gm, margin);
  return parseFields(fresh).problem ? undefined : withYaml(page, fresh);
}

/** Keeps the file's line ends and byte order mark. Returns false, and writes nothing, if someone has just saved it. */
export function savePage({ root }: Vault, page: Page, text: string): boolean {
  const path = join(root, page.file);
  const saved = readForEditing(path);
  if (saved === undefined || plainText(saved) !== page.text) return false;
  writeUserFile(path, (saved.startsWith("\uFEFF") ? "\uFEFF" : "") + text.replaceAll("\n", lineEndOf(saved)));
  return true;
}
