import { UsageError } from "../../system/errors.ts";
import { listSome } from "../../system/text.ts";
import { appendLog } from "../log.ts";
import { savePage, withFields } from "../pages/edit.ts";
import type { Page } from "../pages/page.ts";
import { fileNamed, type Vault } from "../vault.ts";
import { type Fault, findFaults, lint } from "./lint.ts";
import { surveyVault } from "./survey.ts";

/** Stamps each page with `reviewed`, which takes its baseline anew. Returns the faults that they still have. */
export function reviewPages(vault: Vault, names: string[]): { reviewed: string[]; faults: Fault[] } {
  const survey = surveyVault(vault);
  const byFile = new Map(survey.pages.map((page) => [page.file, page]));
  const pageNamed = (name: string): Page => {
    const page = byFile.get(fileNamed(vault, name, byFile) ?? survey.linked({ target: name }, "") ?? "");
    if (!page) throw new UsageError(`${name} is not a page of the vault.`);
    if (page.yaml === undefined || page.problem) throw new Error(`Mend the frontmatter of ${name} first.`);
    return page;
  };
  const pages = [...new Set(names.map(pageNamed))];
  const stamped = pages.map((page) => {
    const text = withFields(page, { reviewed: new Date().toISOString() });
    if (!text) throw new Error(`Write the frontmatter of ${page.file} as \`key: value\` lines first.`);
    return { page, text };
  });
  // Records from 0.1.0 lack `reviewed`. This lint adds the old value, so that the next sees it change.
  findFaults(survey, "vault");
  for (const { page, text } of stamped)
    if (!savePage(vault, page, text)) throw new Error(`${page.file} has just been changed.`);
  const reviewed = pages.map(({ file }) => file);
  appendLog(vault, "review", listSome(reviewed));
  return { reviewed, faults: lint(vault, "vault").filter(({ file }) => reviewed.includes(file)) };
}
