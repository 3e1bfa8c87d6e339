import { existsSync } from "node:fs";
import { join } from "node:path";
import { listField, textField } from "../pages/frontmatter.ts";
import { hasAnchors, type Link, wikilinkDestination } from "../pages/links.ts";
import { citationsOf, type Page } from "../pages/page.ts";
import { isMarkdown } from "../vault.ts";
import type { Fault } from "./lint.ts";
import type { Survey } from "./survey.ts";

/** People start reading at these, so nothing has to lead to them. */
const ENTRY_TYPES = ["overview", "handoff"];

/** The page's links, without those in `sources`, which are checked as citations. */
function linksOf(survey: Survey, page: Page): Link[] {
  const cited = citationsOf(page);
  const { links } = survey.outline(page.file);
  // A path may hold what looks like one, as app/[[...slug]]/page.tsx does.
  const isCited = (written: string): boolean =>
    cited.some(
      (entry) => entry.includes(written) || wikilinkDestination(entry) === wikilinkDestination(written),
    );
  return links.filter(({ start, written }) => start >= page.bodyStart || !isCited(written));
}

export function leadsNowhere(survey: Survey, link: Link, from: string): boolean {
  if (survey.linked(link, from)) return false;
  // A Markdown link may lead out of the vault, such as to the project's code.
  return link.written.startsWith("[[") || !existsSync(join(survey.vault.root, from, "..", link.target));
}

function problemOf(survey: Survey, link: Link, from: string): string | undefined {
  const file = survey.linked(link, from);
  if (!file) return leadsNowhere(survey, link, from) ? `${link.written} leads to no file` : undefined;
  const { anchors } = link;
  if (anchors.length === 0 || !isMarkdown(file) || hasAnchors(survey.outline(file), anchors))
    return undefined;
  return `${link.written}: ${file} has no such ${anchors[0]!.startsWith("^") ? "block" : "heading"}`;
}

export function brokenLinks(survey: Survey, page: Page): Fault[] {
  let line = 1;
  let counted = 0;
  return linksOf(survey, page).flatMap((link) => {
    const message = problemOf(survey, link, page.file);
    if (!message) return [];
    line += page.text.slice(counted, link.start).split("\n").length - 1;
    counted = link.start;
    const meant = survey.linked(link, page.file) ? undefined : survey.guess.likely(link.target);
    return [{ kind: "broken-link", file: page.file, line, message, hint: meant && `Is ${meant} meant?` }];
  });
}

/** The index lists every page, so it does not count as a way in. */
export function orphans(survey: Survey): Fault[] {
  const pages = survey.pages.filter(({ fields }) => textField(fields, "type") !== "handoff");
  if (pages.length < 2) return [];
  const reached = new Set<string | undefined>();
  for (const { file, fields } of survey.pages) {
    const named = [...listField(fields, "related"), ...listField(fields, "sources")];
    for (const link of [...survey.outline(file).links, ...named.map((target) => ({ target }))]) {
      const target = survey.linked(link, file);
      if (target !== file) reached.add(target);
    }
  }
  const overviews = pages.filter(({ fields }) => textField(fields, "type") === "overview");
  const hintFor = (file: string): string => {
    const scene = file.split("/").length > 2 ? file.split("/")[1] : survey.vault.scene;
    const overview = overviews.find((each) => each.file.startsWith(`wiki/${scene}/`)) ?? overviews[0];
    const place = overview?.file ?? `a new overview page, wiki/${scene}/overviews/overview.md`;
    return `Invent no link: if no page has a reason for one, list it on ${place}.`;
  };
  return pages
    .filter(({ file, fields }) => !reached.has(file) && !ENTRY_TYPES.includes(textField(fields, "type")))
    .map(({ file }) => ({ kind: "orphan", file, message: "no other page links here", hint: hintFor(file) }));
}
