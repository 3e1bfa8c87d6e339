/** Edits JSON text in place. Removing what was added gives back the same bytes. */
import type { Node } from "jsonc-parser";
import { faultAt, type JsonDocument, type JsonPath, nodeAt, parseJson, pathLabel } from "./document.ts";
import { type Layout, layoutOf, renderJson, renderMember } from "./layout.ts";

/**
 * What the text cannot tell once it is filled: which objects and arrays were there but empty, and how
 * they were written. The key "" stands for the whole file, and null for no file.
 */
export type Blanks = Record<string, string | null>;

export interface Draft extends JsonDocument {
  blanks: Blanks;
  layout: Layout;
}

export function draftOf(document: JsonDocument, blanks: Blanks = {}, fallback?: Layout): Draft {
  return { ...document, blanks, layout: layoutOf(document.text, fallback) };
}

const endOf = (node: Node): number => node.offset + node.length;

/** Between two values, a slash can only belong to a comment. */
const hasComment = (draft: Draft, start: number, end?: number): boolean =>
  draft.text?.slice(start, end).includes("/") ?? false;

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

function fillFile(draft: Draft, value: unknown): Draft {
  const mark = draft.text?.startsWith("\uFEFF") ? "\uFEFF" : "";
  return withText(remember(draft, [], draft.text ?? null), mark + renderJson(value, draft.layout));
}

/** Adds an item to the array at `path`, or with a `key` a member to the object there. */
function add(draft: Draft, path: JsonPath, key: string | undefined, value: unknown): Draft {
  const alone = key === undefined ? [value] : { [key]: value };
  const container = nodeAt(draft, path);
  const last = container?.children?.at(-1);
  if (path.length === 0 && !last && !hasComment(draft, 0)) return fillFile(draft, alone);
  if (!container) return add(draft, path.slice(0, -1), String(path.at(-1)), alone);
  const type = key === undefined ? "array" : "object";
  if (container.type !== type) throw faultAt(draft, path, `must be an ${type}.`);

  const text = draft.text!;
  if (!last && hasComment(draft, container.offset, endOf(container))) {
    const margin = marginAt(text, container.offset) + draft.layout.indent;
    const member = draft.layout.lineEnd + margin + renderMember(key, value, margin, draft.layout);
    return replace(draft, container.offset + 1, container.offset + 1, member);
  }
  if (!last) {
    const filled = renderMember(undefined, alone, marginAt(text, container.offset), draft.layout);
    const blank = text.slice(container.offset, endOf(container));
    return replace(remember(draft, path, blank), container.offset, endOf(container), filled);
  }
  const gap = text.slice(text.slice(0, last.offset).trimEnd().length, last.offset);
  const margin = marginAt(text, last.offset);
  const member = gap.includes("\n")
    ? draft.layout.lineEnd + margin + renderMember(key, value, margin, draft.layout)
    : gap + JSON.stringify(alone).slice(1, -1);
  return replace(draft, endOf(last), endOf(last), `,${member}`);
}

/** Missing parents are made. */
export function appendItem(draft: Draft, path: JsonPath, value: unknown): Draft {
  return add(draft, path, undefined, value);
}

/** Missing parents are made. */
export function setValue(draft: Draft, path: JsonPath, value: unknown): Draft {
  const node = nodeAt(draft, path);
  if (!node) return add(draft, path.slice(0, -1), String(path.at(-1)), value);
  const text = renderMember(undefined, value, marginAt(draft.text!, node.offset), draft.layout);
  return replace(draft, node.offset, endOf(node), text);
}

function empty(draft: Draft, path: JsonPath, container: Node): Draft {
  const { [pathLabel(path)]: blank, ...blanks } = draft.blanks;
  const isCommented = hasComment(draft, 0, container.offset) || hasComment(draft, endOf(container));
  if (blank === undefined || (path.length === 0 && isCommented)) {
    return path.length > 0
      ? removeValue(draft, path)
      : replace(draft, container.offset, endOf(container), "{}");
  }
  if (path.length === 0) return withText({ ...draft, blanks }, blank ?? undefined);
  return replace({ ...draft, blanks }, container.offset, endOf(container), blank!);
}

/** Parents that this leaves empty go too, unless they were blanks. */
export function removeValue(draft: Draft, path: JsonPath): Draft {
  const node = nodeAt(draft, path);
  if (!node) return draft;
  const member = node.parent!.type === "property" ? node.parent! : node;
  const siblings = member.parent!.children!;
  const index = siblings.indexOf(member);
  const [previous, next] = [siblings[index - 1], siblings[index + 1]];
  const parent = member.parent!;
  if (previous && !hasComment(draft, endOf(previous), member.offset))
    return replace(draft, endOf(previous), endOf(member), "");
  if (next && !hasComment(draft, endOf(member), next.offset))
    return replace(draft, member.offset, next.offset, "");
  const [start, end] = [parent.offset, endOf(parent)];
  if (
    !previous &&
    !next &&
    !hasComment(draft, start, member.offset) &&
    !hasComment(draft, endOf(member), end)
  )
    return empty(draft, path.slice(0, -1), parent);
  // The comments stay, and a file that has some may be left with a trailing comma.
  const comma = /^\s*,/.exec(draft.text!.slice(endOf(member)))?.[0] ?? "";
  const lineStart = /\r?\n[ \t]*$/.exec(draft.text!.slice(start, member.offset))?.[0] ?? "";
  return replace(draft, member.offset - lineStart.length, endOf(member) + comma.length, "");
}
