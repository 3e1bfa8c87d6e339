/** What format must leave as it was. */
import { chownSync, linkSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { byPerson } from "../../support/agent.ts";
import { bash, batch, before, edit } from "../../../hooks/lib/testing/payloads.ts";
import { QUIET, toolProject } from "../../support/tool-project.ts";

const project = (files = {}, options = {}) =>
  toolProject(["format"], { ".prettierrc": {}, ...files }, ["prettier"], options);
const crlf = (text) => text.replaceAll("\n", "\r\n");
const CONFLICT = "<<<<<<< HEAD\n*  ours\n=======\n*  theirs\n>>>>>>> topic\n";

test.for(["a.md", "a.html", "a.vue"])("%s keeps its conflict markers through an edit", async (file) => {
  const { space, agent } = project({ ".claude/hookpack.json": { format: { wholeFiles: true } } });
  expect(await agent.write(file, CONFLICT)).toMatchObject(QUIET);
  await agent.stop();
  expect(space.read(file)).toBe(CONFLICT);
});

test("a conflicting stash pop is left alone", async () => {
  const { space, agent } = project({ "a.md": "*  one\n" });
  space.write({ "a.md": "*  two\n" });
  space.git("stash");
  space.write({ "a.md": "*  three\n" });
  space.git("commit", "-am", "three");
  await agent.start();
  await agent.shell("git stash pop || true");
  const conflicted = space.read("a.md");
  expect(conflicted).toContain(">>>>>>> ");
  expect(await agent.stop()).toMatchObject(QUIET);
  expect(space.read("a.md")).toBe(conflicted);
});

test("what a test run, a program or the person wrote is left alone", async () => {
  const golden = '{"a":1}\n';
  const { space, agent } = project({
    "package.json": { scripts: { test: "node t.cjs && echo '{\"a\":1}' > script.json" } },
    "t.cjs": `const text = ${JSON.stringify(golden)}; fs = require("fs"); fs.writeFileSync("golden.json", text); process.stdout.write(text);`,
  });
  await agent.start();
  await agent.shell("echo '[ ]' > golden.json; echo '[ ]' > own.json");
  await agent.shell("npm test; node t.cjs mine.json > out.json", () =>
    byPerson(() => space.write({ "mine.json": golden })),
  );
  expect(await agent.stop()).toMatchObject(QUIET);
  for (const file of ["golden.json", "script.json", "out.json", "mine.json"])
    expect(space.read(file), file).toBe(golden);
  expect(space.read("own.json")).toBe("[]\n");
});

test.for([
  ["git mv lib/a.js b.js && sed -i s/two/own/ b.js", "b.js", "one( )\nown();\n"],
  ["mv lib mid && mv mid src && sed -i s/two/own/ src/a.js", "src/a.js", "one( )\nown();\n"],
  ["cp lib/a.js tidy.js && echo 'own( )' >> tidy.js", "tidy.js", "one( )\ntwo( )\nown();\n"],
  ["git show HEAD:lib/a.js > b.js && sed -i s/two/own/ b.js", "b.js", "one( )\nown( )\n"],
  ["echo '// own' > b.js; git show HEAD:lib/a.js >> b.js", "b.js", "// own\none( )\ntwo( )\n"],
  ["touch b.js; echo 'own( )' >> b.js; echo >> b.js", "b.js", "own();\n"],
])("what the same command moved, copied or printed into a file stays: %s", async ([command, file, text]) => {
  const { space, agent } = project({ "lib/a.js": "one( )\ntwo( )\n", "tidy.js": "tidy();\n" });
  await agent.shell(command);
  expect(await agent.stop()).toMatchObject(QUIET);
  expect(space.read(file)).toBe(text);
});

test.for([
  ["a.yaml", "name: {{ .Values.name }}\n"],
  ["a.md", "---\ntitle: {{ title }}\n---\n"],
  ["a.html", `{% load ${"a".repeat(66)} %}\n{% block title %}Home{% endblock %}\n`],
])("%s keeps its template tags", async ([file, text]) => {
  const { space, agent } = project();
  expect(await agent.write(file, text)).toMatchObject(QUIET);
  expect(space.read(file)).toBe(text);
});

test("a file whose template tags are safe is formatted", async () => {
  const { space, agent } = project();
  await agent.write("a.yaml", "name:   ${{ matrix.name }}\n");
  expect(space.read("a.yaml")).toBe("name: ${{ matrix.name }}\n");
});

test("a save while an edit of the same file waits stays, and the agent's line is formatted", async () => {
  const { space, agent } = project({ "a.ts": "a();\nb();\nc();\n" });
  const call = { ...edit(space.path("a.ts"), "c()", "d( )"), id: "1" };
  await agent.emit(before(call));
  space.write({ "a.ts": "mine( );\nb();\nd( );\n" });
  await agent.emit(batch(call));
  expect(space.read("a.ts")).toBe("mine( );\nb();\nd();\n");
});

test.for(["sed -i 's/c()/d( )/' a.ts", "echo 'd( )' >> a.ts"])(
  "a save while `%s` runs stays, also through the agent's next edit",
  async (command) => {
    const { space, agent } = project({ "a.ts": "a();\nb();\nc();\n" });
    const save = () => space.write({ "a.ts": space.read("a.ts").replace("a()", "mine( )") });
    await agent.shell(command, () => byPerson(save));
    if (command.startsWith("echo")) await agent.edit("a.ts", "b()", "e( )");
    expect(await agent.stop()).toMatchObject(QUIET);
    expect(space.read("a.ts")).toMatch(/^mine\( \);\n[be]\(\);\n/);
  },
);

test("a save during a command that was then interrupted is left alone", async () => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  await agent.emit(before({ ...bash("sed -i s/a/b/ a.ts"), id: "1" }));
  space.write({ "a.ts": "mine( )\n" });
  await agent.prompt();
  await agent.stop();
  expect(space.read("a.ts")).toBe("mine( )\n");
});

const LEGACY = "function f( a ) {\n    var x = 'x'\n    var y = 'y'\n    return x\n}\n";
const CASES = [
  {
    name: "never formatted",
    file: "a.js",
    text: LEGACY,
    from: "var y = 'y'",
    to: "var z=[1,2]",
    tidy: "var z = [1, 2];",
  },
  {
    name: "CRLF and a BOM",
    file: "a.ts",
    text: `\uFEFF${crlf("a();\nb();\nc();\n")}`,
    from: "b();",
    to: "if(b){d()}",
    tidy: crlf("if (b) {\n  d();\n}"),
  },
  {
    name: "Markdown",
    file: "a.md",
    text: "Title\n=====\n\n* one\n* two\n\nold\n\n__strong__\n",
    from: "old",
    to: "*new*",
    tidy: "_new_",
  },
  {
    name: "YAML",
    file: "a.yml",
    text: "a:\n    b:   'x'\n    c: old\n",
    from: "c: old",
    to: "c:   [1,2]",
    tidy: "c: [1, 2]",
  },
];

test.for(CASES)("only the agent's lines change: $name", async ({ file, text, from, to, tidy }) => {
  const { space, agent } = project({ [file]: text });
  const expected = text.replace(from, tidy);
  expect(await agent.edit(file, from, to)).toMatchObject(QUIET);
  expect(space.read(file)).toBe(expected);

  space.write({ [file]: text });
  await agent.write(file, text.replace(from, to));
  expect(space.read(file)).toBe(expected);

  space.write({ [file]: text });
  await agent.shell(`sed -i "s/${from}/${to}/" ${file}`);
  await agent.stop();
  expect(space.read(file)).toBe(expected);
});

test.for([{}, { events: ["PostToolBatch"] }])("the person's uncommitted lines stay: %j", async (options) => {
  const { space, agent } = project({ "a.md": "one\n\ntwo\n" }, options);
  space.write({ "a.md": "*mine*\n\ntwo\n" });
  await agent.edit("a.md", "two", "*new*");
  expect(space.read("a.md")).toBe("*mine*\n\n_new_\n");
});

test("a formatted file stays wholly formatted, even through a syntax error", async () => {
  const { space, agent } = project({ "a.ts": "a();\nb();\nc();\n" });
  await agent.edit("a.ts", "a();", "if (x) {\na();");
  await agent.edit("a.ts", "c();", "c();\n}");
  expect(space.read("a.ts")).toBe("if (x) {\n  a();\n  b();\n  c();\n}\n");
});

test("wholeFiles formats every line", async () => {
  const options = { format: { wholeFiles: true } };
  const { space, agent } = project({ "a.ts": "a( )\r\nb( )\r\n", ".claude/hookpack.json": options });
  await agent.edit("a.ts", "b", "c");
  expect(space.read("a.ts")).toBe("a();\nc();\n");
});

test.for([
  ["sed -i 's/a()/b( )/' a.ts", "git commit -am b"],
  ["sed -i 's/a()/b( )/' a.ts && git add a.ts", "git -C . commit -m b"],
])("the commit is formatted and the tree clean: %s", async (commands) => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  await agent.start();
  for (const command of commands) await agent.shell(command);
  expect(await agent.stop()).toMatchObject(QUIET);
  expect(space.git("show", "HEAD:a.ts")).toBe("b();\n");
  expect(space.git("status", "--porcelain")).toBe("");
});

test("an edit in the commit's own batch is formatted first", async () => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  const change = { ...edit(space.path("a.ts"), "a()", "b( )"), id: "1" };
  const commit = { ...bash("git commit -am b"), id: "2" };
  await agent.emit(before(change));
  space.write({ "a.ts": "b( );\n" });
  await agent.emit(before(commit));
  space.git("commit", "-am", "b");
  expect(await agent.emit(batch(change, commit))).toMatchObject(QUIET);
  expect([space.git("show", "HEAD:a.ts"), space.read("a.ts")]).toEqual(["b();\n", "b();\n"]);
});

test("a file that one command wrote and committed stays, and the person is told", async () => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  await agent.shell("sed -i 's/a()/b( )/' a.ts && git commit -am b");
  expect((await agent.stop()).notice).toContain("a.ts was not formatted: it is already committed.");
  expect(space.git("status", "--porcelain")).toBe("");
  expect(await agent.stop()).toMatchObject(QUIET);
});

test("hard links stay joined", async () => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  linkSync(space.path("a.ts"), space.path("twin.ts"));
  await agent.edit("a.ts", "a()", "b(     )");
  expect(["a.ts", "twin.ts"].map(space.read)).toEqual(["b();\n", "b();\n"]);
  expect(statSync(space.path("a.ts")).nlink).toBe(2);
});

test.runIf(process.getuid?.() === 0)("the owner stays", async () => {
  const { space, agent } = project({ "a.ts": "a();\n" });
  chownSync(space.path("a.ts"), 1234, 5678);
  await agent.edit("a.ts", "a()", "b( )");
  expect(space.read("a.ts")).toBe("b();\n");
  expect(statSync(space.path("a.ts"))).toMatchObject({ uid: 1234, gid: 5678 });
});

test("no secret is stored with an earlier text", async () => {
  const mine = '{\n  "password":"very-private",\n  "a": 1\n}\n';
  const { space, agent } = project({ ".env": "KEY=very-private\n", "a.json": mine });
  const state = join(space.home, "state");
  Object.assign(space.env, { HOOKPACK_STATE_DIR: state });
  await agent.shell("cp .env copy.txt; echo A=1 | tee -a .env copy.txt; sed -i 's/ 1/2/' a.json");
  const stored = readdirSync(state, { recursive: true })
    .map((name) => join(state, String(name)))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, "utf8"));
  expect(stored.join()).toContain(".env");
  expect(stored.join()).not.toContain("very-private");
  await agent.stop();
  expect(space.read("a.json")).toBe(mine.replace("1", "2"));
});
