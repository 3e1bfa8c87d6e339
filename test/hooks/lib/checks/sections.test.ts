import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { formatInSections } from "../../../../hooks/lib/checks/format/sections.ts";

/** Code whose layout or meaning may depend on its neighbours, and halves of such code. */
const PIECES = [
  'import {a} from "a"',
  'with {type:"json"}',
  '"use strict";',
  "#!/usr/bin/env node",
  "const  b = {c:1, 'd-e':2};",
  "const t = `one;\n\nlet  two;\n\nthree`",
  "/* one;\n\nlet  two;\n\n*/",
  "/** Says why. */\nfunction  f( ){}",
  "// prettier-ignore",
  "// prettier-ignore\nconst  kept = [1,  2];",
  "const  alsoKept = [1,  2]; // prettier-ignore",
  "// a remark (apart)",
  "f(); // a remark (behind)",
  "f(); /* a remark */",
  "if (a) {b}",
  "if (a) b; // why (not)",
  "if (a)",
  "else {c}",
  "try {a} catch {}",
  "finally {b}",
  "do {a}",
  "while (b)",
  "x = (a)",
  "x = <div>one;\n\ntwo;\n\nthree</div>",
  "instanceof  B",
  "as  B",
  "(a || b).c()",
  "[1].map(f)",
  "`tagged`",
  "await (a)",
  "await  a",
  "for await (a of b);",
  "yield (a)",
  "@sealed()",
  "export class  C {}",
  "function g(a: string): void;",
  "function g(a)",
  "type  T = {a: 1}",
  "extends  U ? 1 : 2",
  "export {}",
  "label: {}",
  "{",
  "};",
  ";",
];
const GAPS = ["\n\n", "\n\n", "\n\n", "\n", "\n\n\n", ";\n\n", "\n \n"];

const outcome = (text) => text.catch((error) => `refused: ${error.message}`);

function counting() {
  const texts: string[] = [];
  return { texts, format: (text, options) => (texts.push(text), format(text, options)) };
}

test("sections give what Prettier makes of the whole text", async () => {
  const text = fc
    .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(...GAPS)), { minLength: 2, maxLength: 5 })
    .map((parts) => parts.flat().join(""));
  const options = fc.record({ filepath: fc.constantFrom("a.js", "a.tsx"), semi: fc.boolean() });
  const property = fc.asyncProperty(text, options, async (each, given) => {
    const inSections = formatInSections(format, each, given, JSON.stringify(given));
    expect(await outcome(inSections)).toBe(await outcome(format(each, given)));
  });
  await fc.assert(property, { seed: 1, numRuns: 1500 });
});

const THREE = "const  a = 1;\n\n/** Says why. */\nfunction  b() {\n}\n\nconst  c = 3;\n";

test("after an edit, Prettier gets only the section that changed", async () => {
  const options = { filepath: "a.ts" };
  await formatInSections(format, THREE, options, "edit");
  const prettier = counting();
  const edited = THREE.replace("b()", "b(x)");
  expect(await formatInSections(prettier.format, edited, options, "edit")).toBe(
    await format(edited, options),
  );
  expect(prettier.texts).toEqual(["/** Says why. */\nfunction  b(x) {\n}\n\n"]);
});

test("sections made with other options are not used", async () => {
  await formatInSections(format, THREE, { filepath: "a.ts" }, "semi");
  expect(await formatInSections(format, THREE, { filepath: "a.ts", semi: false }, "no semi")).not.toContain(
    ";",
  );
});

test.for([
  ["a plugin", { plugins: [{}] }, THREE],
  ["a pragma", { insertPragma: true }, THREE],
  ["another parser", { parser: "flow" }, THREE],
  ["CRLF in the options", { endOfLine: "crlf" }, THREE],
  ["CRLF in the text", {}, `${THREE}f()\r\n`],
  ["a byte order mark", {}, `\uFEFF${THREE}`],
  ["Flow", {}, `// @flow\n${THREE}`],
  ["an await that would hide a lone else", {}, `if (a) {b}\n\nelse {c}\nawait (a);\nexport {};\n`],
  ["two default exports, which it refuses", {}, "export default a;\n\nexport { b as default };\n"],
  ["a comment that it moves to the next statement", {}, "f()\n/* a\nb */;\n\ng();\n"],
  ["another language", { filepath: "a.md" }, THREE],
] as const)("Prettier gets the whole text with %s", async ([name, options, text]) => {
  const prettier = counting();
  await outcome(formatInSections(prettier.format, text, { filepath: "a.js", ...options } as any, name));
  expect(prettier.texts).toEqual([text]);
});
