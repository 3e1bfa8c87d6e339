/** The links that a page makes and the places in it that can be linked to, as Obsidian reads them. */
import { unescape } from "node:querystring";
import { slugOf } from "../text.ts";
import type { Page } from "./page.ts";
import { proseOf } from "./prose.ts";

export interface Link {
  /** As it stands in the page, from `start` on. */
  written: string;
  start: number;
  /** Empty for a link within the page. */
  target: string;
  /** Headings, each within the one before, or one `^block`. */
  anchors: string[];
}

export interface Outline {
  links: Link[];
  /** Where among the page's headings each one stands. */
  headings: Map<string, number[]>;
  blocks: Set<string>;
}

const LINK =
  /\[\[([^[\]\n]+)\]\]|\[[^[\]]*\]\( *(<[^<>\n]+>|(?:[^\s()[\]]|\([^\s()]*\))+)(?: +"[^"\n]*")? *\)/g;
const BLOCK_ID = /(?<!\S)\^[a-z\d-]+(?= *$)/gim;
export const ADDRESS = /^(?:[a-z][a-z\d+.-]+:(?!\d+(?:-\d+)?$)|\/\/)/i;

/** The part of `[[target#anchor|label]]` before the label. In a table its bar is written `\|`. */
export function wikilinkDestination(written: string): string {
  return written.replace(/^!?\[\[|\]\]$/g, "").split(/\\?\|/, 1)[0]!;
}

export function outlineOf({ text, bodyStart }: Page): Outline {
  const prose = proseOf(text.slice(bodyStart));
  const links: Link[] = [];
  for (const match of (text.slice(0, bodyStart) + prose.text).matchAll(LINK)) {
    // A link to a heading may hold code, which the prose lacks.
    const written = text.slice(match.index, match.index + match[0].length);
    const address = match[2]?.replace(/^<|>$/g, "");
    if (address && ADDRESS.test(address)) continue;
    const parts = address
      ? address.split("#").map((part) => unescape(part))
      : wikilinkDestination(written).split("#");
    const [target = "", ...anchors] = parts.map((part) => part.trim());
    links.push({ written, start: match.index, target, anchors: anchors.filter(Boolean) });
  }
  const blocks = prose.text.includes("^") ? prose.text.toLowerCase().match(BLOCK_ID) : undefined;
  return { links, headings: placesOf(prose.headings), blocks: new Set(blocks) };
}

/** Obsidian drops punctuation to compare headings. Dropping spaces and emoji too lets `#a-github-slug` match. */
function headingKey(heading: string): string {
  return slugOf(heading).replace(/-|\uFE0F/g, "");
}

function placesOf(headings: string[]): Outline["headings"] {
  const places: Outline["headings"] = new Map();
  headings.map(headingKey).forEach((key, place) => {
    const count = places.get(key)?.push(place);
    // GitHub calls the second "Notes" `#notes-1`.
    places.set(count ? key + (count - 1) : key, [place]);
  });
  return places;
}

export function hasAnchors({ headings, blocks }: Outline, anchors: string[]): boolean {
  if (anchors[0]?.startsWith("^")) return blocks.has(anchors[0].toLowerCase());
  let reached = -1;
  for (const anchor of anchors) {
    reached = headings.get(headingKey(anchor))?.find((place) => place > reached) ?? Infinity;
  }
  return reached < Infinity;
}
