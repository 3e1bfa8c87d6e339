import { isUtf8 } from "node:buffer";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { textField } from "../pages/frontmatter.ts";
import { declaredName, type Page } from "../pages/page.ts";
import type { Vault } from "../vault.ts";
import type { Fault } from "./lint.ts";

/** `sources` may be left out, as memex does. */
const REQUIRED = ["name", "description", "type", "scene"] as const;

export type RequiredField = (typeof REQUIRED)[number];

export function missingFields(page: Page): RequiredField[] {
  return REQUIRED.filter((key) => !(key === "name" ? declaredName(page) : textField(page.fields, key)));
}

export function isMisencoded({ root }: Vault, { file, text }: Page): boolean {
  return text.includes("\0") || (text.includes("\uFFFD") && !isUtf8(readFileSync(join(root, file))));
}

export function isUnclosed({ yaml, text }: Page): boolean {
  return yaml === undefined && /^\s*---[ \t]*\n[\w-]+:/.test(text);
}

function holdsOnlyText(value: unknown): boolean {
  return Array.isArray(value) ? value.every(holdsOnlyText) : typeof value !== "object" || value === null;
}

function problemsOf(vault: Vault, page: Page): string[] {
  if (isMisencoded(vault, page)) return ["the file is not UTF-8 text: save it as UTF-8"];
  if (isUnclosed(page)) return ["its closing --- is missing"];
  if (page.yaml === undefined) return ["the page has none"];
  if (page.problem && page.yaml.includes("\u00A0")) return ["not valid YAML: it has no-break spaces"];
  if (page.problem) return [`not valid YAML: ${page.problem}`];
  const missing = missingFields(page).map(
    (key) => `${key} ${page.fields[key] ? "must be text" : "is missing"}`,
  );
  return holdsOnlyText(page.fields.sources) ? missing : [...missing, "sources must be a list of paths"];
}

export function frontmatterFaults(vault: Vault, page: Page): Fault[] {
  const { file } = page;
  return problemsOf(vault, page).map((message) => ({ kind: "frontmatter", file, line: 1, message }));
}
