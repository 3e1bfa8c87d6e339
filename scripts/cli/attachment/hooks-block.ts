/** Edits the text of the frontmatter's `hooks` key. Its lines end in LF here. */
import { type Document, isCollection, isMap, isNode, isScalar, isSeq, parseDocument, stringify } from "yaml";
import { groupOf, type Wiring } from "../client/entries.ts";
import { findWirings } from "../client/settings.ts";
import type { JsonPath } from "../json/document.ts";

function isVacant(node: unknown): boolean {
  return isCollection(node) ? node.items.length === 0 : !node || (isScalar(node) && node.value === null);
}

/** Adds the members of `more`, a list or a map, to the one at `path`. */
function extend(block: string, path: string[], more: object): string {
  const node = parseDocument(block).getIn(path, true);
  if (!isNode(node) || (isVacant(node) && path.length === 1)) {
    const wrapped = { [path.at(-1)!]: more };
    return path.length > 1 ? extend(block, path.slice(0, -1), wrapped) : stringify(wrapped, { lineWidth: 0 });
  }
  const [start, end] = node.range!;
  const [before, json] = [block.slice(0, start), JSON.stringify(more)];
  if (isVacant(node)) return `${before.trimEnd()} ${json}${block.slice(end).replace(/^#/, " #")}`;
  if (!isCollection(node) || !(Array.isArray(more) ? isSeq(node) : isMap(node))) {
    throw new Error(`The frontmatter's ${path.join(".")} must be a ${Array.isArray(more) ? "list" : "map"}.`);
  }
  if (node.flow) return `${before}${json.slice(0, -1)}, ${block.slice(start + 1)}`;
  const margin = " ".repeat(start - before.lastIndexOf("\n") - 1);
  const lines = stringify(more, { lineWidth: 0 }).replace(/^(?=.)/gm, margin);
  const place = block.indexOf("\n", block.slice(0, end).trimEnd().length) + 1;
  return block.slice(0, place) + lines + block.slice(place);
}

export function withWirings(block: string, wirings: Wiring[]): string {
  return wirings.reduce((text, wiring) => extend(text, ["hooks", wiring.event], [groupOf(wiring)]), block);
}

/** Parents that this leaves empty go too, and so does a group without its entries. */
function remove(document: Document, path: JsonPath): void {
  document.deleteIn(path);
  const parent = path.slice(0, -1);
  const isGroup = typeof parent.at(-1) === "number";
  if (isGroup || (parent.length > 0 && isVacant(document.getIn(parent, true)))) remove(document, parent);
}

/**
 * Removes entries by rewriting the YAML, for a key that was edited since the attach. Comments and quotes
 * survive, spacing may not.
 */
export function withoutWirings(block: string, isOurs: (wiring: Wiring) => boolean): string {
  const document: Document = parseDocument(block);
  const ours = findWirings((document.toJS() ?? {}) as Record<string, unknown>).filter(isOurs);
  if (ours.length === 0) return block;
  for (const { path } of ours.reverse()) remove(document, path);
  return document.has("hooks") ? document.toString({ lineWidth: 0 }) : "";
}
