/** Edits JSON text in place. Removing what was added gives back the same bytes. */
import type { Node } from "jsonc-parser";
import { type Change, changeBetween } from "../changes.ts";
import { faultAt, type JsonDocument, type JsonPath, nodeAt, parseJson, pathLabel } from "./document.ts";
import { type Layout, layoutOf, renderJson, renderMember } from "./layout.ts";

/**
 * The original text of each object or array that was empty before an edit, by its path, so that removing the
 * edit can restore it. The key "" stands for the whole file, and null for no file.
 */
export type Blanks = Record<string, string | null>;

export interface Draft extends JsonDocument {
  /** The text before any edit. */
  original: string | undefined;
  blanks: Blanks;
  layout: Layout;
}

export function draftOf(document: JsonDocument, blanks: Blanks = {}, fallback?: Layout): Draft {
  return { ...document, original: document.text, blanks, layout: layoutOf(document.text, fallback) };
}

export function changesOf({ file, original, text }: Draft): Change[] {
  return changeBetween(file, original, text);
}

const endOf = (node: Node): number => node.offset + node.length;

/** A gap is text between values, where a slash can only belong to a comment. */
const hasComment = (gap: string): boolean => gap.includes("/");
const withoutComma = (gap: string): string => gap.replace(/(\/\/.*|\/\*[^]*?\*\/)|,/g, "$1");

/** For a command that keeps no record: the file was not there, or held only the comments above its object. */
export function assumedBlanks({ text = "", root }: JsonDocument): Blanks {
  const above = root && endOf(root) === text.length ? text.slice(0, root.offset) : "";
  return { "": hasComment(above) ? above.replace(/\r?\n$/, "") : null };
}

function withText(draft: Draft, text: string | undefined): Draft {
  return { ...draft, ...parseJson(draft.file, text) };
}

function replace(draft: Draft, start: number, end: number, text: string): Draft {
  return withText(draft, draft.text!.slice(0, start) + text + draft.text!.slice(end));
}

function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))![0];
}

function remember(draft: Draft, path: JsonPath, blank: string | null): Draft {
  return { ...draft, blanks: { ...draft.blanks, [pathLabel(path)]: blank } };
}

/** Adds an item to the array at `path`, or with a `key` a member to the object there. Missing parents are made. */
export function appendItem(draft: Draft, path: JsonPath, value: unknown, key?: string): Draft {
  const { text = "", layout } = draft;
  const alone = key === undefined ? [value] : { [key]: value };
  const container = nodeAt(draft, path);
  const last = container?.children?.at(-1);
  if (path.length === 0 && !last && !hasComment(text)) {
    const mark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    return withText(remember(draft, [], draft.text ?? null), mark + renderJson(alone, layout));
  }
  // The file is all comments. `assumedBlanks` knows this object by the lack of a final line end.
  if (path.length === 0 && !container)
    return withText(remember(draft, [], text), text + layout.lineEnd + renderMember(alone, "", layout));
  if (!container) return setValue(draft, path, alone);
  const type = key === undefined ? "array" : "object";
  if (container.type !== type) throw faultAt(draft, path, `must be an ${type}.`);

  const onNewLine = (margin: string): string =>
    layout.lineEnd + margin + renderMember(value, margin, layout, key);
  if (last) {
    const gap = text.slice(text.slice(0, last.offset).trimEnd().length, last.offset);
    const member = gap.includes("\n")
      ? onNewLine(marginAt(text, last.offset))
      : gap + JSON.stringify(alone).slice(1, -1);
    return replace(draft, endOf(last), endOf(last), `,${member}`);
  }
  const [start, end, margin] = [container.offset, endOf(container), marginAt(text, container.offset)];
  const blank = text.slice(start, end);
  if (hasComment(blank)) return replace(draft, start + 1, start + 1, onNewLine(margin + layout.indent));
  return replace(remember(draft, path, blank), start, end, renderMember(alone, margin, layout));
}

/** Missing parents are made. */
export function setValue(draft: Draft, path: JsonPath, value: unknown): Draft {
  const node = nodeAt(draft, path);
  if (!node) return appendItem(draft, path.slice(0, -1), value, String(path.at(-1)));
  const text = renderMember(value, marginAt(draft.text!, node.offset), draft.layout);
  return replace(draft, node.offset, endOf(node), text);
}

/** For a container that loses its only member: it goes too, or becomes the blank that it was. */
function vacate(draft: Draft, path: JsonPath, container: Node): Draft {
  const { [pathLabel(path)]: blank, ...blanks } = draft.blanks;
  const [start, end] = [container.offset, endOf(container)];
  if (path.length > 0)
    return blank ? replace({ ...draft, blanks }, start, end, blank) : removeValue(draft, path);
  const comments = (draft.text!.slice(0, start) + draft.text!.slice(end)).trim();
  // The blank takes the whole file's place, unless that would lose a comment.
  if (blank !== undefined && (!comments || comments === blank?.trim()))
    return withText({ ...draft, blanks }, blank ?? undefined);
  return replace(draft, start, end, blank?.match(/^\{\s*\}$/)?.[0] ?? "{}");
}

/** Parents that this leaves empty go too, unless they were blanks. */
export function removeValue(draft: Draft, path: JsonPath): Draft {
  const node = nodeAt(draft, path);
  if (!node) return draft;
  const member = node.parent!.type === "property" ? node.parent! : node;
  const parent = member.parent!;
  const index = parent.children!.indexOf(member);
  const [previous, next] = [parent.children![index - 1], parent.children![index + 1]];
  const [start, end] = [previous ? endOf(previous) : parent.offset, next?.offset ?? endOf(parent)];
  const [before, after] = [draft.text!.slice(start, member.offset), draft.text!.slice(endOf(member), end)];
  if (previous && !hasComment(before)) return replace(draft, start, endOf(member), "");
  if (next && !hasComment(after)) return replace(draft, member.offset, end, "");
  if (!hasComment(before + after)) return vacate(draft, path.slice(0, -1), parent);
  // The comments stay. One comma goes: the one after the member, or else the one before it.
  const tail = withoutComma(after);
  const head = tail === after ? withoutComma(before) : before;
  // Moved up behind a comment, the rest of the member's line would become a part of it.
  const keepsLine = hasComment(before) && !/^[ \t]*\r?\n/.test(tail);
  return replace(draft, start, end, (keepsLine ? head : head.replace(/\r?\n[ \t]*$/, "")) + tail);
}
