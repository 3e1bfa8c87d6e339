import { fromParse5 } from "hast-util-from-parse5";
import { toMdast } from "hast-util-to-mdast";
import { gfmStrikethroughToMarkdown } from "mdast-util-gfm-strikethrough";
import { gfmTableToMarkdown } from "mdast-util-gfm-table";
import { type Handle, toMarkdown } from "mdast-util-to-markdown";
import type { DefaultTreeAdapterTypes as Tree } from "parse5";

/** The library turns a letter beside the marks into a character reference, which no search would find. */
function between(marks: string): Handle {
  return (node, _, state, info) => {
    const text = state.containerPhrasing(node, info);
    const words = text.trim();
    return words ? text.replace(words, () => marks + words + marks) : text;
  };
}

export function markdownOf(element: Tree.Element): string {
  return toMarkdown(toMdast(fromParse5(element), { document: true }), {
    bullet: "-",
    extensions: [gfmTableToMarkdown({ tablePipeAlign: false }), gfmStrikethroughToMarkdown()],
    handlers: { strong: between("**"), emphasis: between("*") },
  });
}
