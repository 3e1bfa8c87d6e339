import { expect, test } from "vitest";
import { terminalWidth, wrap } from "../../../../hooks/lib/system/text.ts";

test.for(["", "  ", "- "])("a long line that starts with %j goes on under its own text", (lead) => {
  const word = "x".repeat(terminalWidth() - 10);
  expect(wrap(`${lead}${word} ${word}`)).toBe(`${lead}${word}\n${" ".repeat(lead.length)}${word}`);
});
