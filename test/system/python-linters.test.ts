/** Needs Ruff, flake8 and isort on PATH. */
import { chmodSync } from "node:fs";
import { expect, test } from "vitest";
import { ruff } from "../../hooks/lib/checks/lint/python.ts";
import { findProgram } from "../../hooks/lib/system/find-program.ts";
import { QUIET, toolProject } from "../support/tool-project.ts";
import { workspace } from "../support/workspace.ts";

const PATIENT = { ".claude/hookpack.json": { lint: { budgetMs: 60_000 } } };

test("isort sorts the agent's imports, and flake8 tells only of what is new", async () => {
  const { space, agent } = toolProject(["lint"], {
    ...PATIENT,
    ".flake8": "[flake8]\nmax-line-length = 30\n",
    "requirements-dev.txt": "isort==7.0.0\n",
    "old.py": "import os\n",
  });
  expect(await agent.write("new.py", "import sys\nimport os\n\nprint(os, sys)\n")).toMatchObject(QUIET);
  expect(space.read("new.py")).toBe("import os\nimport sys\n\nprint(os, sys)\n");
  await agent.edit("old.py", "os\n", "os\n\nprint('this line is a little too long')\n");
  expect((await agent.stop()).reason.match(/^\S+:\d+ \w+/gm)).toEqual(["old.py:3:31 E501"]);
});

test("settings that are left from before Ruff start neither", async () => {
  const { agent } = toolProject(["lint"], {
    ...PATIENT,
    ".flake8": "[flake8]\nmax-line-length = 5\n",
    "pyproject.toml": "[tool.isort]\n[tool.ruff.lint]\nselect = ['F']\n[tool.ruff.lint.flake8-bugbear]\n",
  });
  await agent.write("new.py", "import sys\nimport os\n\nprint(os, sys)\n");
  expect(await agent.stop()).toMatchObject(QUIET);
});

test("Ruff starts once for many texts, and finds what it finds in each alone", async () => {
  const text = "#!/usr/bin/env python\nimport app\nimport requests\nprint(nope)\n";
  const names = ["src/app/a.py", "src/app/-é b.py", "src/app/c.pyi", "tests/t.py", "tests/u.py", "made/m.py"];
  names.push("made/own/m.py", "own/o.py", "ignored/i.py", "build/b.py", "run.py");
  const space = workspace({
    ...Object.fromEntries(names.map((name) => [name, ""])),
    ".gitignore": "ignored\n",
    "pyproject.toml":
      "[tool.ruff]\nextend-exclude = ['made/*']\n[tool.ruff.lint]\nselect = ['F', 'I', 'EXE', 'INP']\nper-file-ignores = { 'tests/t.py' = ['F401'] }\n",
    "src/app/__init__.py": "",
    "own/ruff.toml": "extend = '../pyproject.toml'\nlint.ignore = ['F821']\n",
    "made/own/ruff.toml": "",
    ".venv/pyvenv.cfg": "",
    ".venv/bin/ruff": `#!/bin/sh\nprintf . >> "$0.starts"\nexec '${findProgram("ruff")}' "$@"\n`,
  });
  for (const name of ["run.py", ".venv/bin/ruff"]) chmodSync(space.path(name), 0o755);
  const sources = names.map((name) => ({ path: space.path(name), text }));
  sources.push({ path: space.path("gone/a.py"), text: "import os\n" });
  const lint = async (some) =>
    (await ruff.lint(some, space.project, { project: space.project } as any)).map((each) =>
      JSON.stringify(each),
    );
  const together = await lint(sources);
  expect(space.read(".venv/bin/ruff.starts")).toBe(".");
  const alone = await Promise.all(sources.map((source) => lint([source])));
  expect(together.sort()).toEqual(alone.flat().sort());
});
