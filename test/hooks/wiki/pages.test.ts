import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { withBlock, withoutBlock } from "../../../hooks/lib/wiki/marked-block.ts";
import { proseOf } from "../../../hooks/lib/wiki/pages/prose.ts";

const joined = (parts, maxLength, separator = "") =>
  fc.array(parts, { maxLength }).map((each) => each.join(separator));

function textOutsideCode(node) {
  return node.type === "text" ? node.value : (node.children ?? []).map(textOutsideCode).join(" ");
}

test("prose is what a CommonMark parser finds outside code", () => {
  const start = fc.constantFrom(
    "",
    "",
    "",
    "  ",
    "    ",
    "      ",
    "\t",
    "> ",
    "- ",
    "1. ",
    "  - ",
    "> - ",
    "# ",
  );
  const rest = fc.constantFrom(
    "",
    "",
    "W",
    "W",
    "```",
    "````",
    "~~~",
    "```js",
    "`W` W",
    "W ` W",
    "`` W ` W `` W",
    "\\`W`",
    "---",
  );
  // A list item with nothing in it has rules of its own, which are not followed.
  const line = fc.tuple(start, rest).filter((parts) => !/[-.] $/.test(parts.join("")));
  const lines = fc.array(line, { maxLength: 7 });
  const agrees = fc.property(lines, (parts) => {
    let count = 0;
    const markdown = parts.map((line) => line.join("").replace(/W/g, () => `w${count++}`)).join("\n");
    const prose = proseOf(markdown).text;
    expect(prose).toHaveLength(markdown.length);
    expect(prose.match(/w\d+/g), JSON.stringify(markdown)).toEqual(
      textOutsideCode(fromMarkdown(markdown)).match(/w\d+/g),
    );
  });
  fc.assert(agrees, { seed: 1, numRuns: 3000 });
});

test("a marked block can be rewritten, and taken out without a trace", () => {
  const file = fc.option(joined(fc.constantFrom("text", "\n", "\r\n", "\uFEFF"), 5), { nil: undefined });
  const roundTrip = fc.property(file, (text) => {
    const marked = withBlock(text, "one");
    expect(withBlock(withBlock(marked, "two"), "one")).toBe(marked);
    expect(withoutBlock(marked)).toBe(text);
  });
  fc.assert(roundTrip, { seed: 1, numRuns: 300 });
});
