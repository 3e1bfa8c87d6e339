import { join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { listSome } from "../../system/text.ts";
import { appendLog } from "../log.ts";
import { lineEndOf, readForEditing } from "../marked-block.ts";
import { type Page, parsePage } from "../pages/page.ts";
import type { Vault } from "../vault.ts";
import { plainText } from "../text.ts";
import { fillFields, quoteValues } from "./fix-frontmatter.ts";
import { citationFixer, linkFixer } from "./fix-references.ts";
import { isMisencoded } from "./frontmatter-faults.ts";
import { findFaults } from "./lint.ts";
import { surveyVault } from "./survey.ts";

/** Keeps the file's line ends and byte order mark. A page that someone has just saved is left to them. */
export function rewrite({ root }: Vault, page: Page, text: string): boolean {
  const path = join(root, page.file);
  const saved = readForEditing(path);
  if (saved === undefined || plainText(saved) !== page.text) return false;
  writeUserFile(path, (saved.startsWith("\uFEFF") ? "\uFEFF" : "") + text.replaceAll("\n", lineEndOf(saved)));
  return true;
}

/** Mends what takes no judgement, and returns the pages that it changed. */
export function fixVault(vault: Vault): string[] {
  const survey = surveyVault(vault);
  const faulty = new Set(findFaults(survey, "vault").map(({ file }) => file));
  const fixes = [quoteValues, fillFields, citationFixer(survey), linkFixer(survey)];
  const fixed: string[] = [];
  for (const page of survey.pages) {
    if (!faulty.has(page.file) || isMisencoded(vault, page)) continue;
    const { text } = fixes.reduce((draft, fix) => parsePage(page.file, fix(draft)), page);
    if (text !== page.text && rewrite(vault, page, text)) fixed.push(page.file);
  }
  if (fixed.length > 0) appendLog(vault, "lint", `mended ${listSome(fixed)}`);
  return fixed;
}
