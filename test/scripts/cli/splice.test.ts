import fc from "fast-check";
import { format } from "prettier";
import { expect, test } from "vitest";
import { findWirings, rewire, sameWiring } from "../../../scripts/cli/client/settings.ts";
import { parseJson } from "../../../scripts/cli/json/document.ts";
import { draftOf, removeValue, setValue } from "../../../scripts/cli/json/splice.ts";

const RUNS = { seed: 2, numRuns: 400 };
const event = fc.constantFrom("PreToolUse", "Stop", "SessionStart");
const entry = (prefix) =>
  fc.string({ unit: "grapheme", maxLength: 6 }).map((text) => ({ type: "command", command: prefix + text }));
const theirGroup = fc.record(
  { matcher: fc.string(), hooks: fc.array(entry("theirs "), { maxLength: 2 }) },
  { requiredKeys: ["hooks"] },
);
const theirHooks = fc.dictionary(event, fc.array(theirGroup, { maxLength: 2 }));
const otherKeys = fc.dictionary(fc.string({ maxLength: 4 }), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 });
const settingsValue = fc
  .tuple(otherKeys, fc.record({ hooks: theirHooks }, { requiredKeys: [] }), otherKeys)
  .map((parts) => Object.assign({}, ...parts));

const blank = fc.constantFrom("", " ", "\n", "\r\n", "\n\n  ", "\t", "\n    ");
const scattered = fc.tuple(settingsValue, fc.infiniteStream(blank)).map(([value, gaps]) => {
  const gap = () => gaps.next().value;
  return JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|[{}[\],:]/g, (token) => gap() + token + gap());
});
const tidy = fc
  .tuple(settingsValue, fc.constantFrom("", "  ", "    ", "\t"), fc.constantFrom("\n", "\r\n"), blank)
  .map(
    ([value, indent, lineEnd, tail]) => JSON.stringify(value, null, indent).replaceAll("\n", lineEnd) + tail,
  );
const settingsText = fc.option(
  fc
    .tuple(fc.constantFrom("", "\uFEFF"), fc.oneof(blank, tidy, tidy, scattered))
    .map((parts) => parts.join("")),
  { nil: undefined, freq: 20 },
);
const ours = fc.uniqueArray(
  fc.record({ event, matcher: fc.option(fc.string(), { nil: undefined }), entry: entry("ours ") }),
  {
    maxLength: 4,
    selector: (wiring) => wiring.entry.command,
  },
);

const isOurs = (wiring) => wiring.entry.command.startsWith("ours ");
// Each command starts from the text on disk and the blanks in the lock.
const install = ({ text, blanks }: any, wanted) =>
  rewire(draftOf(parseJson("settings.json", text), JSON.parse(JSON.stringify(blanks ?? {}))), wanted, isOurs);

test("any run of installs, then an uninstall, gives back the same bytes", () => {
  fc.assert(
    fc.property(settingsText, fc.array(ours, { maxLength: 3 }), (text, installs) => {
      const after = [...installs, []].reduce(install, { text } as any);
      expect([after.text, after.blanks]).toEqual([text, {}]);
    }),
    RUNS,
  );
});

test("an install adds exactly its entries, keeps all else, and changes nothing the second time", () => {
  const theirs = ({ value }) => findWirings(value).filter((wiring) => !isOurs(wiring));
  fc.assert(
    fc.property(settingsText, ours, (text, wanted: any[]) => {
      const before = parseJson("settings.json", text);
      const after = install({ text }, wanted);
      const found = findWirings(after.value).filter(isOurs);
      expect(found).toHaveLength(wanted.length);
      expect(wanted.every((wiring) => found.some((each) => sameWiring(each, wiring)))).toBe(true);
      expect(theirs(after)).toEqual(theirs(before));
      expect({ ...after.value, hooks: 0 }).toEqual({ ...before.value, hooks: 0 });
      expect(after.text?.startsWith("\uFEFF") ?? false).toBe(text?.startsWith("\uFEFF") ?? false);
      expect(install(after, wanted).text).toBe(after.text);
    }),
    RUNS,
  );
});

test("entries are still found after the client has rewritten the file", () => {
  fc.assert(
    fc.property(tidy, ours, (text, wanted) => {
      const installed = install({ text }, wanted);
      const rewritten = { ...installed, text: JSON.stringify({ ...installed.value, model: "x" }, null, 2) };
      expect(install(rewritten, wanted).text).toBe(rewritten.text);
      expect(install(rewritten, []).value).toEqual({ ...JSON.parse(text), model: "x" });
    }),
    RUNS,
  );
});

const sample = [
  { event: "Stop", entry: { type: "command", command: "ours a", args: ["b", "c"] } },
  { event: "PreToolUse", matcher: "Bash", entry: { type: "command", command: "ours b" } },
];

test.for([{}, { useTabs: true }, { tabWidth: 4, endOfLine: "crlf" }])(
  "new text is laid out like the file: %j",
  async (style) => {
    const options = { parser: "json", ...style } as const;
    const text = await format(
      JSON.stringify({ model: "x", hooks: { Stop: [{ hooks: [] }] } }, null, 1),
      options as object,
    );
    const after = install({ text }, sample).text!;
    expect(after).toBe(await format(after, options as object));
  },
);

test("an entry that the user moved into a group of their own leaves alone", () => {
  const hooks = [sample[0]!.entry, { type: "command", command: "theirs" }, sample[1]!.entry];
  const after = install({ text: JSON.stringify({ hooks: { Stop: [{ hooks }] } }) }, []);
  expect(after.value).toEqual({ hooks: { Stop: [{ hooks: [hooks[1]] }] } });
});

test("of two keys with one name, the one that counts is edited", () => {
  expect(findWirings(install({ text: '{"hooks": {}, "hooks": {"Stop": []}}' }, sample).value)).toHaveLength(
    2,
  );
});

test("values are set and removed at any depth", () => {
  const draft = draftOf(parseJson("x.json", '{ "a": [1, 22], "b": { "c": 1 } }'));
  expect(removeValue(draft, ["a", 1]).text).toBe('{ "a": [1], "b": { "c": 1 } }');
  expect(removeValue(draft, ["b", "c"]).text).toBe('{ "a": [1, 22] }');
  expect(setValue(draft, ["b", "c"], false).text).toBe('{ "a": [1, 22], "b": { "c": false } }');
});

test.for([
  ['{\n  // why\n  "a": 1\n}', /:2: .*a comment/],
  ['{\n  "a": [1,\n  ]\n}', /:2: .*a trailing comma/],
  ['{\r\n  "a": 1,\r\n}', /:2: .*a trailing comma/],
  ['{\n  "a": 1\n  "b": 2\n}', /:3: .*a missing comma/],
  ["{\n  'a': 1\n}", /:2: .*double quotes/],
  ['{\n  "a": "C:\\Users"\n}', /:2: .*backslash/],
  ['{\n  "a": {', /:2: .*missing }/],
  ["\n[]", /:2: this must be a JSON object/],
  ['{\n  "hooks": []\n}', /:2: hooks must be an object/],
  ['{ "hooks": {\n  "Stop": {} } }', /:2: hooks.Stop must be an array/],
] as const)("refuses %j", ([text, message]) => {
  expect(() => install({ text }, sample)).toThrow(message);
});

test.for([
  '// top\n{\n  // about a\n  "a": { "x": 1, }, // after a\n  /* "b": 2 */\n}\n',
  "{\n  // nothing yet\n}\n",
  "// top\r\n{}\r\n",
  "// top\n{\n}",
  "// only\n",
  "\uFEFF/* only */",
  '{\n  "notify": {\n    // quiet\n  },\n}',
])("options with comments are edited and restored: %j", (text) => {
  const path = ["notify", "enabled"];
  const off = setValue(draftOf(parseJson("hookpack.json", text)), path, false);
  expect(off.value).toMatchObject({ notify: { enabled: false } });
  expect(removeValue(off, path).text).toBe(text);
  expect(() => parseJson("settings.json", text)).toThrow("a comment");
});

test.for(["a", "b", "c"])("removing %s from options keeps every comment", (key) => {
  const text = '{\n  "a": 1, // one\n  // two\n  "b": 2,\n  // three\n  "c": 3\n}';
  const { [key]: _, ...rest } = { a: 1, b: 2, c: 3 };
  const after = removeValue(draftOf(parseJson("hookpack.local.json", text)), [key]);
  expect(after.value).toEqual(rest);
  expect(after.text).toMatch(/one[^]*two[^]*three/);
});

test("options that are all commented out take a value, and keep the comments", () => {
  const draft = draftOf(parseJson("hookpack.json", '// { "notify": {} }'));
  const { text, value } = setValue(draft, ["lint", "enabled"], false);
  expect(value).toEqual({ lint: { enabled: false } });
  expect(text).toMatch(/^\/\/ \{ "notify": \{\} \}\n\{/);
});

test("a comment that came after the value keeps its place, and so the object does", () => {
  const { text, blanks } = setValue(draftOf(parseJson("hookpack.json", "// old\n")), ["a"], 1);
  const edited = draftOf(parseJson("hookpack.json", `${text}\n// new\n`), blanks);
  expect(removeValue(edited, ["a"]).text).toBe("// old\n\n{}\n// new\n");
});

test.for(["hookpack.json", "/p/.gemini/settings.json"])(
  "a value leaves %s whatever comments surround it",
  (file) => {
    const gap = fc.constantFrom("", " ", "\n  ", "\r\n", " // note, too\n  ", " /* note,\n too */ ");
    const keys = fc.subarray(["a", "b", "c"], { minLength: 1 });
    const property = fc.property(keys, fc.nat(), fc.infiniteStream(gap), (names, pick, gaps) => {
      const objectOf = (some) => Object.fromEntries(some.map((name) => [name, 1]));
      const spaced = (token) => gaps.next().value + token + gaps.next().value;
      const text = JSON.stringify(objectOf(names)).replace(/[{},]/g, spaced);
      const leaving = names[pick % names.length]!;
      const after = removeValue(draftOf(parseJson(file, text)), [leaving]);
      expect(after.value).toEqual(objectOf(names.filter((name) => name !== leaving)));
      expect(after.text!.match(/note,\s+too/g)).toEqual(text.match(/note,\s+too/g));
    });
    fc.assert(property, RUNS);
  },
);
