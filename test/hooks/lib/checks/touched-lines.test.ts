import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { limitToTouchedLines } from "../../../../hooks/lib/checks/format/touched-lines.ts";

const prettier = (text) => format(text, { parser: "typescript" }).catch(() => undefined);
const limited = async (before, edited, rewrite: any = prettier) =>
  limitToTouchedLines({ before, edited, whole: await rewrite(edited) }, rewrite);

test.for([
  {
    name: "a deletion changes nothing",
    before: "a( )\nb( )\nc( )\n",
    edited: "a( )\nc( )\n",
    result: "a( )\nc( )\n",
  },
  {
    name: "blank lines nearby stay",
    before: "a( )\n\n\n\nc( )",
    edited: "b( )\n\n\n\nc( )",
    result: "b();\n\n\n\nc( )",
  },
  {
    name: "mixed line ends stay",
    before: "a( )\r\nb( )\nc( )\r\n",
    edited: "a( )\r\nb( )\nc( )\r\nd( )\n",
    result: "a( )\r\nb( )\nc( )\r\nd();\r\n",
  },
  {
    name: "new levels use the file's tabs",
    before: "{\n\ta( )\n}\n",
    edited: "{\n\ta( )\nif(b){c()}\n}\n",
    result: "{\n\ta( )\n\tif (b) {\n\t\tc();\n\t}\n}\n",
  },
  {
    name: "a template's text stays",
    before: "{\n\ta( )\n}\n",
    edited: "{\n\ta( )\n\tb(`\n  c`)\n}\n",
    result: "{\n\ta( )\n\tb(`\n  c`)\n}\n",
  },
])("$name", async ({ before, edited, result }) => {
  expect(await limited(before, edited)).toBe(result);
});

test("a fix that changes a line's first word leaves the old lines around it", async () => {
  const fix = async (text) => text.replaceAll("var", "let");
  const result = await limited("f();\nvar a;\nvar c;\n", "f();\nvar a;\nvar b;\nvar c;\n", fix);
  expect(result).toBe("f();\nvar a;\nlet b;\nvar c;\n");
});

test("half of a move is dropped, and the other changes are kept", async () => {
  const sorted = async (text) => `${text.toUpperCase().trim().split("\n").sort().join("\n")}\n`;
  const result = await limited("b\nc\nd\ne\ng\n", "b\nc\na\nd\ne\nf\ng\n", sorted);
  expect(result).toBe("b\nc\na\nd\ne\nF\ng\n");
});

test.for([
  { at: 3, name: "a" },
  { at: 3, name: "c" },
  { at: 0, name: "e" },
  { at: 0, name: "z" },
])("import $name moves to its place in a file that has an old fault", async ({ at, name }) => {
  const imports = (names) => names.map((each) => `import { ${each} } from "${each}";\n`).join("");
  const fix = async (text) => `${imports(text.match(/\w(?=";)/g).sort())}\nconst old = 1;\n`;
  const file = (names) => `${imports(names)}\nlet old = 1;\n`;
  const old = ["b", "d", "f"];
  expect(await limited(file(old), file(old.toSpliced(at, 0, name)), fix)).toBe(file([...old, name].sort()));
});

test("any edit keeps the program and the other statements, and gets its own formatted", async () => {
  const kinds = [
    "f#( 'a' )",
    "let v#=x=>x",
    "if(a#){\n    b#( )\n}",
    "g#(\n    1,\n    2\n)",
    "//  c#\n",
    "t#=`\n x`",
  ];
  const statements = fc.array(fc.constantFrom(...kinds), { minLength: 1, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(statements, fc.nat(), fc.constantFrom("\n", "\r\n"), async (list, at, lineEnd) => {
      const lines = ["z( )", ...list].map((each, index) => `${each.replaceAll("#", `${index}`)}\n`);
      const text = (added) =>
        lines
          .toSpliced(at % (lines.length + 1), 0, added)
          .join("")
          .replaceAll("\n", lineEnd);
      expect(await limited(text(""), text("fresh( [1,2] )\n"))).toBe(text("fresh([1, 2]);\n"));
    }),
    { seed: 11, numRuns: 100 },
  );
});
