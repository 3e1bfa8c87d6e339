/** Needs flake8 and isort on PATH. */
import { expect, test } from "vitest";
import { QUIET, toolProject } from "../support/tool-project.ts";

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
