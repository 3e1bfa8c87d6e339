/** Edits the text of the frontmatter's `hooks` key. */
import { type Document, isCollection, isMap, isScalar, isSeq, parseDocument } from "yaml";
import { groupOf, type Wiring } from "../client/entries.ts";
import { findWirings, removalPath, wiringChanges } from "../client/settings.ts";
import type { JsonPath } from "../json/document.ts";

export function blockValue(block: string): Record<string, unknown> {
  return (parseDocument(block).toJS() as Record<string, unknown> | null) ?? {};
}

function isVacant(node: unknown): boolean {
  return (
    node === undefined ||
    (isScalar(node) && node.value === null) ||
    (isCollection(node) && node.items.length === 0)
  );
}

function add(document: Document, wiring: Wiring): void {
  const path = ["hooks", wiring.event];
  if (isVacant(document.get("hooks", true))) document.set("hooks", document.createNode({}));
  if (!isMap(document.get("hooks"))) throw new Error("The frontmatter's hooks must be a map of events.");
  if (isVacant(document.getIn(path, true))) document.setIn(path, document.createNode([]));
  if (!isSeq(document.getIn(path)))
    throw new Error(`The frontmatter's hooks.${wiring.event} must be a list.`);
  document.addIn(path, document.createNode(groupOf(wiring)));
}

function remove(document: Document, path: JsonPath): void {
  document.deleteIn(path);
  const parent = path.slice(0, -1);
  if (parent.length > 0 && isVacant(document.getIn(parent, true))) remove(document, parent);
}

/** Makes `wanted` the only entries that `isOurs` accepts, in the indentation that the block has. */
export function rewireBlock(block: string, wanted: Wiring[], isOurs: (wiring: Wiring) => boolean): string {
  const changes = wiringChanges(findWirings(blockValue(block)).filter(isOurs), wanted);
  if (changes.add.length + changes.remove.length === 0) return block;
  const document: Document = parseDocument(block);
  for (const wiring of changes.add) add(document, wiring);
  for (const found of changes.remove) remove(document, removalPath(found));
  if (!document.has("hooks")) return "";
  const indent = /\n( +)[^\s#]/.exec(block)?.[1]?.length ?? 2;
  return document.toString({ lineWidth: 0, indent, indentSeq: !/^( +)\w+:\s*\n\1- /m.test(block) });
}
