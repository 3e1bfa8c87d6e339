import fc from "fast-check";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseFields } from "../../../hooks/lib/wiki/pages/frontmatter.ts";
import { withBlock, withoutBlock } from "../../../hooks/lib/wiki/marked-block.ts";
import { proseOf } from "../../../hooks/lib/wiki/pages/prose.ts";

const joined = (parts, maxLength, separator = "") =>
  fc.array(parts, { maxLength }).map((each) => each.join(separator));

function textOutsideCode(node) {
  return node.type === "text" ? node.value : (node.children ?? []).map(textOutsideCode).join(" ");
}

test("frontmatter is read as the YAML parser reads it", () => {
  const odd = fc.constantFrom(
    ...Array.from("ab1 :#-,[]{}&*!|>'\"%@`?\\é数\t\u0085\u00A0\u2028\uFEFF"),
    ": ",
    " #",
  );
  const value = joined(fc.oneof({ arbitrary: fc.constant("a"), weight: 2 }, odd), 4);
  const list = joined(
    fc
      .tuple(fc.constantFrom("  - ", "  - ", "- ", "    - ", "  "), value)
      .map((item) => `\n${item.join("")}`),
    2,
  );
  const key = fc.constantFrom("name", "b-c", "constructor", "null");
  const field = fc.tuple(
    key,
    fc.oneof(
      value.map((text) => ` ${text}`),
      list,
    ),
  );
  const agrees = (yaml) => {
    const { fields, problem } = parseFields(yaml);
    const read = () => parse(yaml, { schema: "failsafe", logLevel: "error" }) ?? {};
    if (problem) expect(read).toThrow();
    else expect(fields).toEqual(read());
  };
  fc.assert(
    fc.property(
      joined(
        field.map((parts) => `${parts.join(":")}\n`),
        2,
      ),
      agrees,
    ),
    { seed: 1, numRuns: 2000 },
  );
});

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

test("a marker that is quoted within a line marks nothing", () => {
  const quoting = "Leave `<!-- hookpack:wiki:start -->` to `<!-- hookpack:wiki:end -->` alone.\n";
  const marked = withBlock(quoting, `- [[page]]: ${quoting}`);
  expect(marked.startsWith(quoting)).toBe(true);
  expect(withBlock(marked, "one")).toBe(withBlock(quoting, "one"));
  expect(withoutBlock(marked)).toBe(quoting);
});
