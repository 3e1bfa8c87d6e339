/** Needs ruff, pytest, gofmt, and cargo with rustfmt on PATH. */
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { formatBothWays, QUIET, toolProject } from "../support/tool-project.ts";

const UGLY_PYTHON = "import os\nx={ 'é':1 }\n";
const UGLY_RUST = "use std::fmt::{Write,self};\nasync fn  f( ){let x=1;}\n";

test.for([
  {
    name: "Ruff",
    setup: {
      "pyproject.toml": '[tool.ruff]\nexclude = ["generated"]\n',
      "app/ruff.toml": '[format]\nquote-style = "single"\n',
    },
    formatted: { "a.py": UGLY_PYTHON, "app/a.py": `\uFEFF${UGLY_PYTHON.replaceAll("\n", "\r\n")}` },
    left: { "generated/a.py": UGLY_PYTHON },
    command: ["ruff", "format"],
    broken: "b.py",
  },
  {
    name: "gofmt",
    setup: { "go.mod": "module a\n" },
    formatted: { "cmd/a.go": 'package a\nimport ("os"\n"fmt")\nfunc f( ){}\n' },
    left: {},
    command: ["gofmt", "-w", "."],
    broken: "b.go",
  },
  {
    name: "rustfmt",
    setup: {
      "Cargo.toml": '[workspace]\nmembers = ["a"]\n[workspace.package]\nedition = "2024"\n',
      "a/Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\nedition.workspace = true\n',
      "rustfmt.toml": "hard_tabs = true\n",
    },
    formatted: {
      "a/src/part.rs": UGLY_RUST.replaceAll("\n", "\r\n"),
      "a/src/lib.rs": `mod part;\nmod skipped;\n${UGLY_RUST}`,
    },
    left: { "a/src/skipped.rs": `#![rustfmt::skip]\n${UGLY_RUST}` },
    command: ["cargo", "--offline", "fmt"],
    broken: "a/src/b.rs",
  },
])(
  "$name's output is its CLI's, and a syntax error is told",
  async ({ setup, formatted, left, command, broken }) => {
    const project = toolProject(["format"], setup);
    Object.assign(project.space.env, { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup") });
    const { byHook, byTool, changed } = await formatBothWays(project, { ...formatted, ...left }, command);
    expect(byHook).toEqual(byTool);
    expect(changed).toEqual(Object.keys(formatted));
    expect((await project.agent.write(broken, "f( (")).context).toContain("it has a syntax error");
  },
);

test("Ruff does not format a project that has Black for that", async () => {
  const { space, agent } = toolProject(["format"], { "pyproject.toml": "[tool.ruff]\n[tool.black]\n" });
  expect((await agent.write("a.py", UGLY_PYTHON)).notice).toContain("uses Black, but it is not installed");
  expect(space.read("a.py")).toBe(UGLY_PYTHON);
});

test("the virtual environment's Ruff tells only new findings, and removes no import", async () => {
  const old = "import os\nprint(missing)\n";
  const { space, agent } = toolProject(["lint"], {
    "ruff.toml": 'fix = true\nexclude = ["generated"]\n[lint]\nselect = ["F"]\n',
    ".venv/pyvenv.cfg": "",
    "a.py": old,
  });
  mkdirSync(space.path(".venv/bin"));
  symlinkSync(execFileSync("which", ["ruff"], { encoding: "utf8" }).trim(), space.path(".venv/bin/ruff"));
  space.env.PATH = "/usr/bin:/bin";
  await agent.start();
  expect(await agent.write("generated/a.py", old)).toMatchObject(QUIET);
  const text = `import sys\n${old}print(other)\n`;
  expect((await agent.write("a.py", text)).context).toBe(
    "[lint] 1 new lint finding:\na.py:4:7 F821: Undefined name `other`",
  );
  expect((await agent.stop()).reason).toMatch(/2 new lint findings:\na\.py:1:8 F401/);
  expect(space.read("a.py")).toBe(text);
  expect(readdirSync(space.project)).not.toContain(".ruff_cache");
});

test("Ruff formats the agent's line at the file's own indentation", async () => {
  const text = "def f( a ):\n  if a:\n    x='x'\n    old\n  return a\n";
  const { space, agent } = toolProject(["format"], { "ruff.toml": "", "a.py": text });
  await agent.edit("a.py", "old", "y=[1,2]");
  expect(space.read("a.py")).toBe(text.replace("old", "y = [1, 2]"));
});

test("Ruff sorts the agent's imports and keeps the unused one", async () => {
  const { space, agent } = toolProject(["lint"], { "ruff.toml": '[lint]\nselect = ["F", "I"]\n' });
  expect(await agent.write("a.py", "import sys\nimport os\n\nprint(os)\n")).toMatchObject(QUIET);
  expect(space.read("a.py")).toBe("import os\nimport sys\n\nprint(os)\n");
});

test("of pytest's failures, only the new one holds the agent", async () => {
  const { agent } = toolProject(["test-gate"], {
    "pytest.ini": "",
    "a.py": "ONE = 1\n",
    "test_a.py": "from a import ONE\ndef test_red(): assert 0\ndef test_one(): assert ONE == 1\n",
  });
  await agent.edit("a.py", "= 1", "= 22");
  expect((await agent.stop()).reason).toContain("the others: test_a.py::test_one\n");
});

test("a Python package that was never installed fails without the agent's changes too", async () => {
  const { agent } = toolProject(["test-gate"], {
    "pytest.ini": "",
    "src/shop/__init__.py": "ONE = 1\n",
    "tests/test_a.py": "from shop import ONE\ndef test_one(): assert ONE == 1\n",
  });
  await agent.edit("src/shop/__init__.py", "= 1", "= 1  # one");
  expect(await agent.stop()).toMatchObject({
    decision: undefined,
    notice: expect.stringContaining("changes too: tests/test_a.py"),
  });
});
