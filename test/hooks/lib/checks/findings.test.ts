import { expect, test } from "vitest";
import { listFindings, newFindings, placeIn } from "../../../../hooks/lib/checks/findings.ts";

/** A finding for each word that starts with `bad`. */
function findingsIn(files) {
  return Object.entries<string>(files).flatMap(([name, text]) =>
    text.split("\n").flatMap((line, index, lines) =>
      [...line.matchAll(/bad\w*/g)].map((match) => ({
        ...placeIn(lines, index + 1, match.index + 1, match.index + 1 + match[0].length),
        path: `/p/${name}`,
        code: "E1",
        message: "It is bad.",
      })),
    ),
  );
}

test.for([
  ["moved lines", { a: "x\ny\nuse(bad1, 'a');" }, []],
  ["a reformatted line", { a: 'use(\n  bad1,\n  "a",\n)' }, []],
  ["a renamed file", { b: "use(bad1, 'a');" }, []],
  ["a second copy above", { a: "use(bad1, 'a');\nx\ntop\nuse(bad1, 'a');\nend" }, [1]],
  ["a second copy in another file", { b: "use(bad1, 'a');", a: "x\nuse(bad1, 'a');" }, [1]],
  ["an indented copy just above", { a: "top\n  use(bad1, 'a');\nuse(bad1, 'a');" }, [2]],
  ["a copy beside a renamed file", { b: "use(bad1, 'a');", c: "top\nuse(bad1, 'a');\nend" }, [1]],
  ["one mended and another made", { a: "top\nuse(good, 'a');\nend\nconst other = bad2;" }, [4]],
])("%s", ([, files, lines]) => {
  const old = findingsIn({ a: "top\nuse(bad1, 'a');\nend" });
  expect(newFindings(old, findingsIn(files)).map(({ line }) => line)).toEqual(lines);
});

test("a long list is capped and still names every file", () => {
  const list = listFindings("/p", findingsIn({ a: "bad\n".repeat(30), b: "bad" })).split("\n");
  expect(list.slice(-3)).toEqual(["a:9:1 E1: It is bad.", "b:1:1 E1: It is bad.", "and 21 more"]);
});
