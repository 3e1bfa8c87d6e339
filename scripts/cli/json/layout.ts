/** New JSON is laid out like what is around it, and as Prettier would leave it. */
import { join } from "node:path";
import { readSmallText } from "../../../hooks/lib/system/files.ts";

export interface Layout {
  indent: string;
  lineEnd: string;
}

const PLAIN: Layout = { indent: "  ", lineEnd: "\n" };
const PRETTIER_WIDTH = 80;

export function layoutOf(text = "", fallback = PLAIN): Layout {
  return {
    indent: /\n([ \t]+)\S/.exec(text)?.[1] ?? fallback.indent,
    lineEnd: /\r?\n/.exec(text)?.[0] ?? fallback.lineEnd,
  };
}

/** For a file that has no layout yet: these files show what the project's formatter wants. */
export function projectLayout(project: string): Layout {
  return layoutOf(
    readSmallText(join(project, "tsconfig.json")) ?? readSmallText(join(project, "package.json")),
  );
}

/** An item of an array, or with a `key` a member of an object, for a line that starts with `margin`. */
export function renderMember(value: unknown, margin: string, layout: Layout, key?: string): string {
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  if (!(value instanceof Object)) return label + JSON.stringify(value);
  const isList = Array.isArray(value);
  const [open, close] = isList ? "[]" : "{}";
  const inner = margin + layout.indent;
  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => renderMember(member, inner, layout, isList ? undefined : name));
  const oneLine = `${label}${open}${members.join(", ")}${close}`;
  const isShortList =
    isList && !value.some((item) => item instanceof Object) && (margin + oneLine).length < PRETTIER_WIDTH;
  if (members.length === 0 || isShortList) return oneLine;
  const lines = members.map((member) => layout.lineEnd + inner + member);
  return `${label}${open}${lines.join(",")}${layout.lineEnd}${margin}${close}`;
}

export function renderJson(value: unknown, layout = PLAIN): string {
  return renderMember(value, "", layout) + layout.lineEnd;
}
