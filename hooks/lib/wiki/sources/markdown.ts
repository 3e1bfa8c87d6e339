import { toMdast } from "hast-util-to-mdast";
import { gfmStrikethroughToMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { type Handle, toMarkdown } from "mdast-util-to-markdown";
import type { DefaultTreeAdapterTypes as Tree } from "parse5";
import { scan } from "../../secrets/scan.ts";

type Hast = Extract<Parameters<typeof toMdast>[0], { type: "element" | "text" }>;

const SWITCH = /^(checked|selected|disabled|multiple|hidden)$/;

/** Converts parse5's tree, with the few attributes that Markdown can show. hast-util-from-parse5 would add 27 kB. */
function hastOf(node: Tree.ChildNode): Hast {
  if (!("tagName" in node)) return { type: "text", value: "value" in node ? node.value : "" };
  const properties = node.attrs.map(({ name, value }) => {
    if (name === "class") return ["className", value.split(/\s+/)];
    if (name === "colspan" || name === "rowspan") return [name.replace("s", "S"), Number(value) || 1];
    return [name, SWITCH.test(name) || value];
  });
  const { tagName, childNodes } = node;
  return {
    type: "element",
    tagName,
    properties: Object.fromEntries(properties),
    children: childNodes.map(hastOf),
  };
}

/** The library turns a letter beside the marks into a character reference, which no search would find. */
function between(marks: string): Handle {
  return (node, _, state, info) => {
    const text = state.containerPhrasing(node, info);
    const words = text.trim();
    return words ? text.replace(words, () => marks + words + marks) : text;
  };
}

/** Text with a secret is not escaped: a backslash before its `_` would hide it from redaction. */
const escaped: Handle = ({ value }: { value: string }, _, state, info) =>
  scan(value).length > 0 ? value : state.safe(value, info);

export function markdownOf(element: Tree.Element): string {
  return toMarkdown(toMdast(hastOf(element), { document: true }), {
    bullet: "-",
    extensions: [gfmTableToMarkdown({ tablePipeAlign: false }), gfmStrikethroughToMarkdown()],
    handlers: { strong: between("**"), emphasis: between("*"), text: escaped },
  });
}
