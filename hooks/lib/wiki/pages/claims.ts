/** What a page says, apart from its frontmatter, its layout and its links to other pages. */
import { sha256 } from "../../system/hash.ts";
import { findFrontmatter } from "./frontmatter.ts";

const LINK = /\[\[([^[\]\n]+)\]\]|\[([^[\]\n]*)\]\([^()\n]*\)/g;
const POINTING_WORDS = /\b(?:see|also|and|related|pages?|(?:back-?)?links?|linked|from|further|reading)\b/g;
const HEADING = /^#{1,6} /;

/** Nothing but links, and words that lead up to them: "See also [[a]] and [[b]]." */
function onlyPoints(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text.replace(LINK, "").replace(POINTING_WORDS, ""));
}

function withoutPointers(line: string): string {
  const pointsAway = (text: string): boolean => text.search(LINK) >= 0 && onlyPoints(text);
  return line
    .replace(/(?<!\])\([^()]*\)/g, (aside) => (pointsAway(aside) ? "" : aside))
    .split(/(?<=[.!?。])\s/)
    .filter((sentence) => !pointsAway(sentence))
    .join("");
}

/** A link within a sentence counts as the words that a reader sees. */
function asWords(_: string, wikilink: string | undefined, label: string): string {
  return wikilink?.replace(/^.*\||^.*\/|#[^|]*$/g, "") ?? label;
}

function sectionClaims(section: string): string {
  const lines = section.split("\n");
  const heading = HEADING.test(section) ? lines.shift()! : "";
  // Under "Related", a link often has a few words on where it leads.
  const isLinkList = /\p{L}/u.test(heading) && onlyPoints(heading);
  const kept = lines.filter((line) => !(isLinkList && line.search(LINK) >= 0));
  const text = kept.map(withoutPointers).join("").trim();
  return text && heading + text;
}

export function claimsHash(text: string): string {
  const sections = text
    .slice(findFrontmatter(text).bodyStart)
    .toLowerCase()
    .split(/^(?=#{1,6} )/m);
  const claims = sections.map(sectionClaims).join("").replace(LINK, asWords);
  return sha256(claims.replace(/[\s*_]|-(?!\d)/g, ""));
}
