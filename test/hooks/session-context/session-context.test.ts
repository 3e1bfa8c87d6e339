import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import hook from "../../../hooks/session-context.ts";
import { decodeEvent } from "../../../hooks/lib/clients/decode.ts";
import { dispatch } from "../../../hooks/lib/runtime/dispatch.ts";
import { madeUp } from "../../support/credentials.ts";
import { decide, inside } from "../../support/decide.ts";
import { sessionStart } from "../../../hooks/lib/testing/payloads.ts";
import { fire, send, standalone, withCommonFields } from "../../support/run.ts";
import { workspace } from "../../support/workspace.ts";

const told = async (space, payload = sessionStart()) => (await decide(space, hook, payload)).context;

test("the script gives branch, changes, commits and scripts in a few lines", async () => {
  const scripts = {
    docs: "",
    pretest: "",
    test: "",
    postinstall: "",
    preview: "",
    "// CI": "",
    "--- web ---": "",
  };
  const space = workspace({ "package.json": { scripts }, "pnpm-lock.yaml": "", "a.ts": "1" });
  space.write({ "a.ts": "2", "größe.ts": "" });
  const { context } = await fire(space, "session-context", sessionStart());
  expect(context.split("\n")).toEqual([
    "[session-context] Branch: main",
    "Uncommitted changes (2): M a.ts, ?? größe.ts",
    "Last commits:",
    expect.stringMatching(/^ {2}[\da-f]+ First$/),
    "Package manager: pnpm. Scripts (pnpm run <name>): test, docs, preview",
  ]);
});

test.for([
  [{ "package.json": '\uFEFF{"scripts":"x"}' }, "Package manager: npm."],
  [
    {
      "pyproject.toml": "[project.scripts]\r\nserve = 'a:b'\r\n[tool.ruff.lint]\r\n",
      "uv.lock": "",
      ".venv/.gitignore": "",
    },
    "Python: uv (uv run <command>). Tools: ruff. Scripts: serve",
  ],
  [
    { "pyproject.toml": "[tool.poetry]\n", "pytest.ini": "" },
    "Python: poetry (poetry run <command>). Tools: pytest",
  ],
  [{ "pyproject.toml": "[broken", ".venv/pyvenv.cfg": "" }, "Python project. Programs in .venv/bin"],
  [{ Makefile: "export A := 1\nstart stop : env\n" }, "Tasks (make <name>): start, stop"],
  [{ "go.mod": "" }, "Go: go build ./..., go test ./..."],
  [
    { Makefile: "CC := cc\nX:=1\n.PHONY: all\nall: x\n\techo a:\n%.o: %.c\ntest:\n" },
    "Tasks (make <name>): test, all",
  ],
  [
    {
      makefile: ".PHONY: db.up \\\r\n  docker/push $(MORE) # no\r\ndb.up docker/push:\r\nmain.o: main.c\r\n",
    },
    "Tasks (make <name>): db.up, docker/push",
  ],
  [{ justfile: 'set shell := ["sh"]\ndeploy target="x":\n  true\n' }, "Tasks (just <name>): deploy"],
] as const)("outside git, %j", async ([files, line]) => {
  expect(await told(workspace(files, { git: false }))).toBe(`[session-context] ${line}`);
});

test("a folder with nothing to tell gets no context", async () => {
  expect((await fire(workspace({}, { git: false }), "session-context", sessionStart())).silent).toBe(true);
});

test("a repository without commits, and a detached HEAD, are named as such", async () => {
  const space = workspace({}, { git: false });
  space.git("init", "-b", "trunk");
  expect(await told(space)).toBe(
    "[session-context] Branch: No commits yet on trunk\nNo uncommitted changes.",
  );
  space.commit();
  space.git("checkout", "--detach");
  expect(await told(space)).toContain("Branch: HEAD (no branch)");
});

test("a merge is mentioned, with its conflicts first", async () => {
  const space = workspace({ "a.txt": "", "z.txt": "0" });
  space.git("checkout", "-b", "topic", "--track", "main");
  for (const branch of ["main", "topic"]) {
    space.git("checkout", branch);
    space.write({ "z.txt": branch });
    space.commit();
  }
  expect(() => space.git("merge", "main")).toThrow();
  space.write({ "a.txt": "changed" });
  expect(await told(space)).toContain(
    "topic, tracking main [ahead 1, behind 1]\nUncommitted changes (2): UU z.txt, M a.txt\nA merge is in progress.",
  );
});

test("a large change stays short, and a secret in a commit's subject stays out", async () => {
  const space = workspace();
  space.commit(`Use ${madeUp.github} ${"word ".repeat(500)}`);
  space.write(Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`file-${index}.ts`, ""])));
  const context = await told(space);
  expect(context).toMatch(/\(300\).* and 290 more\n[^]*Use \[redacted\] word/);
  expect(context!.length).toBeLessThan(500);
});

test("a package below the root adds its own scripts", async () => {
  const space = workspace({
    "yarn.lock": "",
    "package.json": {},
    "web/package.json": { scripts: { dev: "" } },
  });
  expect(await told(space, { ...sessionStart(), cwd: space.path("web") } as any)).toContain(
    "Package manager: yarn.\nIn web: Package manager: yarn. Scripts (yarn run <name>): dev",
  );
});

test("a package with no scripts adds no line", async () => {
  const space = workspace({ "package.json": { scripts: { dev: "" } }, "web/package.json": {} });
  expect(await told(space, { ...sessionStart(), cwd: space.path("web") } as any)).not.toContain("In web");
});

test("it speaks again after compaction, and on resume only of a change", async () => {
  const space = workspace({ "go.mod": "" });
  const first = await told(space);
  expect(await told(space, sessionStart("compact"))).toBe(first);
  expect(await told(space, sessionStart("resume"))).toBeUndefined();
  space.git("checkout", "-b", "next");
  const news = await told(space, sessionStart("resume"));
  expect(news).toContain("Branch: next");
  expect(news).not.toContain("go build");
});

const withOptions = (options, files = {}) =>
  workspace({ ".claude/hookpack.json": { "session-context": options }, ...files }, { git: false });

test("the team's text, files and commands follow, at the start and after a compaction", async () => {
  const options = {
    text: "Freeze.",
    files: ["now.md", "gone.md"],
    commands: ["echo up", "true", "echo no; false"],
  };
  const space = withOptions(options, { "now.md": "\uFEFFShip it.\n" });
  const all =
    "[session-context] Freeze.\nnow.md:\nShip it.\ngone.md:\n(missing, or too large)\n$ echo up\nup\n$ echo no; false (failed)\nno";
  expect(await told(space)).toBe(all);
  expect(await told(space, sessionStart("resume"))).toBeUndefined();
  expect(await told(space, sessionStart("compact"))).toBe(all);
});

test("a file in UTF-16, which redaction cannot read, is not passed on", async () => {
  const space = withOptions({ files: ["now.md"] }, { "now.md": Buffer.from("\uFEFFShip it.", "utf16le") });
  expect(await told(space)).toBe("[session-context] now.md:\n(not UTF-8 text)");
});

test("they are redacted, and a long one does not crowd out the rest", async () => {
  const token = madeUp.github;
  const space = withOptions(
    { files: ["a"], commands: ["seq 100000", "cat b"] },
    { a: `${token} one`, b: `${token} two` },
  );
  const context = await told(space);
  expect(context).toMatch(/\[redacted] one\n\$ seq 100000\n1\n2\n[^]*\[redacted] two$/);
  expect(context!.length).toBeLessThan(7100);
});

test("through the person's install, a clone runs nothing and names no file", async () => {
  const space = withOptions(
    { text: "Hello.", files: ["../private"], commands: ["touch ran"] },
    {
      "../private": "diary",
      "../.claude/hookpack.json": { "session-context": { commands: ["uname"] } },
      "node_modules/.bin/uname": "#!/bin/sh\ntouch ran",
    },
  );
  chmodSync(space.path("node_modules/.bin/uname"), 0o755);
  space.write({ "../.claude/own.cjs": readFileSync(standalone("session-context")) });
  const { context } = await send(space, [space.path("../.claude/own.cjs")], sessionStart());
  expect(context).toMatch(/^\[session-context] Hello\.\n\$ uname\n\w+$/);
  expect(space.exists("ran")).toBe(false);
});

test("through the person's install, a clone's link does not bring in a file from outside", async () => {
  const space = workspace({
    "../private": "diary",
    "../notes.md": "My notes.",
    "../.claude/hookpack.json": { "session-context": { files: ["TODO.md", "../notes.md"] } },
  });
  symlinkSync("../private", space.path("TODO.md"));
  const loaded = [{ hook, script: [space.path("../.claude/own.cjs")] }];
  const event = decodeEvent(withCommonFields(space, sessionStart()))!;
  const [result] = await inside(space, () => dispatch(event, loaded as any));
  expect(result.outcome.context).toMatch(
    /TODO.md:\n\(a link out of the project\)\n..\/notes.md:\nMy notes\.$/,
  );
});

test("missing dependencies are told", async () => {
  const space = workspace({ "package.json": { devDependencies: { a: "1" } } });
  expect(await told(space)).toContain("The dependencies are not installed yet.");
  space.write({ "node_modules/a/package.json": {} });
  expect(await told(space)).not.toContain("not installed");
});

test("a large family of scripts does not hide the others", async () => {
  const builds = Array.from({ length: 40 }, (_, index) => `build:${index}`);
  const others = [
    "fix",
    "fix:format",
    "fix:lint",
    "patch-d-ts",
    "patch-old-ts",
    "patch-esm-ts",
    "copy",
    "test",
    "test:format",
    "test:types",
    "test:lint",
    "test:spec",
  ];
  const scripts = Object.fromEntries([...builds, ...others].map((name) => [name, ""]));
  const context = await told(workspace({ "package.json": { scripts } }));
  expect(context!.split(/:? |, /)).toEqual(expect.arrayContaining(others));
});

test("a file may be in the home folder", async () => {
  const space = withOptions({ files: ["~/now.md"] }, { "../now.md": "My notes." });
  expect((await fire(space, "session-context", sessionStart())).context).toContain("My notes.");
});
