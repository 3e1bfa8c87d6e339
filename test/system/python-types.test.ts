/** Needs mypy, pyright and python3 on PATH. */
import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { toolProject } from "../support/tool-project.ts";

const FILES = {
  ".claude/hookpack.json": { typecheck: { budgetMs: 60_000 } },
  "src/shop/__init__.py": "",
  "src/shop/money.py": "def cents(euros: int) -> int:\n    return euros * 100\n",
  "src/shop/cart.py": 'from shop.money import cents\n\nold: int = ""\ntotal: int = cents(2)\n',
};

const errors = ({ context, reason }) => (context ?? reason ?? "").match(/^\S+:\d+:\d+ [\w-]+/gm) ?? [];

test.for([
  { name: "mypy", error: "src/shop/cart.py:4:14 call-arg", silencer: "# type: ignore" },
  { name: "pyright", error: "src/shop/cart.py:4:14 reportCallIssue", silencer: "# pyright: ignore" },
])("$name reports only new errors, and may not be silenced", async ({ name, error, silencer }) => {
  const { space, agent } = toolProject(["typecheck"], { ...FILES, "pyproject.toml": `[tool.${name}]\n` });
  expect(errors(await agent.edit("src/shop/money.py", "euros: int", "euros: int, rate: int"))).toEqual([
    error,
  ]);
  expect(errors(await agent.stop())).toEqual([error]);
  await agent.edit("src/shop/cart.py", "(2)", `(2)  ${silencer}`);
  expect(errors(await agent.stop())).toEqual(["src/shop/cart.py:4:24 suppression"]);
  expect(space.git("status", "--porcelain", "--ignored")).not.toMatch(/^[?!]/m);
});

test.for(["<<<<<<< HEAD", "||||||| base", "=======", ">>>>>>> topic"])(
  "mypy's error at %s is called a conflict marker",
  async (marker) => {
    // For a newer Python than its own, mypy blames any syntax error on the version.
    const config = '[tool.mypy]\npython_version = "3.14"\n';
    const { agent } = toolProject(["typecheck"], { ...FILES, "pyproject.toml": config });
    await agent.edit("src/shop/money.py", "100\n", `100\n${marker}\n`);
    expect((await agent.stop()).reason).toMatch(
      /money.py:3:\d+ syntax: A merge conflict marker is left here.\n/,
    );
  },
);

test("an old syntax error is said to stop mypy, and mending it does not make the old errors new", async () => {
  const { agent } = toolProject(["typecheck"], {
    ...FILES,
    "pyproject.toml": "[tool.mypy]\n",
    "src/shop/tax.py": "rate = (1\n",
  });
  const stopped = await agent.edit("src/shop/money.py", "100", "100 + 0");
  expect(JSON.stringify(stopped)).toContain("an old syntax error in tax.py stops mypy");
  await agent.edit("src/shop/tax.py", "(1", "1");
  expect((await agent.stop()).decision).toBeUndefined();
  await agent.edit("src/shop/tax.py", "rate = 1", 'rate: int = ""');
  expect(errors(await agent.stop())).toContain("src/shop/tax.py:1:13 assignment");
});

test("where one of two checkers is missing, the notice is about that one alone", async () => {
  const { space, agent } = toolProject(["typecheck"], {
    ...FILES,
    ".gitignore": ".venv\n",
    "pyproject.toml": "[tool.mypy]\n[tool.pyright]\n",
  });
  // A program that cannot start hides the pyright on PATH.
  space.write({ ".venv/pyvenv.cfg": "", ".venv/bin/pyright": "" });
  const answer = await agent.edit("src/shop/money.py", "euros: int", "euros: int, rate: int");
  expect(errors(answer)).toEqual(["src/shop/cart.py:4:14 call-arg"]);
  expect(answer.context).toContain("Not type-checked by pyright, because");
});

test.for([
  ["Makefile", "api:\n\tmypy src\nall:\n\tmypy src app\n"],
  [
    "noxfile.py",
    'session.install("mypy", ".")\nsession.run("mypy", "src")\nsession.run(\n  "mypy",\n  "src", "app",\n)\n',
  ],
])("mypy is called in the widest way that the %s has", async ([name, text]) => {
  const { agent } = toolProject(["typecheck"], {
    ...FILES,
    "pyproject.toml": "[tool.mypy]\n",
    [name]: text,
    "app/a.py": "a: int = 1\n",
  });
  await agent.write("unchecked.py", 'a: int = ""\n');
  await agent.edit("app/a.py", "1", '""');
  expect(errors(await agent.stop())).toEqual(["app/a.py:1:10 assignment"]);
});

test("mypy checks what the project's scripts give it, and sees the earlier text of an editable package", async () => {
  const { space, agent } = toolProject(["typecheck"], {
    ...FILES,
    ".gitignore": ".venv\n",
    "requirements-dev.txt": "mypy==1.0\n",
    Makefile: "types:\n\tmypy --strict app\n",
    "src/shop/py.typed": "",
    "app/main.py": "from shop.money import cents\n\ncents(2)\n",
  });
  execFileSync("python3", ["-m", "venv", "--without-pip", space.path(".venv")]);
  const packages = execFileSync(space.path(".venv/bin/python"), [
    "-c",
    "import site; print(site.getsitepackages()[0])",
  ]);
  space.write({
    [`${String(packages)
      .trim()
      .slice(space.project.length + 1)}/shop.pth`]: space.path("src"),
  });
  await agent.edit("src/shop/money.py", "euros: int", "euros: int, rate: int");
  await agent.write("app/loose.py", "def loose(x): ...\n");
  expect(errors(await agent.stop())).toEqual(["app/loose.py:1:1 no-untyped-def", "app/main.py:3:1 call-arg"]);
});

test.for([
  { limit: "", found: ["tests/test_money.py:3:1 call-arg"] },
  { limit: "    files: ^src/\n", found: [] },
  { limit: "    files: '^(src|tests)/' # all\n", found: ["tests/test_money.py:3:1 call-arg"] },
  { limit: "    exclude: tests/samples\n", found: ["tests/test_money.py:3:1 call-arg"] },
  { limit: "    exclude: |\n      (?x)^(\n        docs/.*|\n        tests/.*\n      )$\n", found: [] },
  {
    limit: "    files: >-\n      (?x)^(src|\n        tests)/\n",
    found: ["tests/test_money.py:3:1 call-arg"],
  },
])("mypy under pre-commit checks every file, unless it is limited: $limit", async ({ limit, found }) => {
  const { agent } = toolProject(["typecheck"], {
    ...FILES,
    ".pre-commit-config.yaml": `repos:\n- repo: local\n  hooks:\n  - id: mypy\n${limit}  - id: other\n    exclude: x\n`,
  });
  await agent.write("tests/test_money.py", "from shop.money import cents\n\ncents()\n");
  expect(errors(await agent.stop())).toEqual(found);
});

test.for([
  { args: "", found: [] },
  {
    args: "    args: [--strict]\n",
    found: ["tests/a.py:1:1 import-not-found", "tests/a.py:2:1 no-untyped-def"],
  },
])("mypy under pre-commit gets its arguments, or else the mirror's: $args", async ({ args, found }) => {
  const { agent } = toolProject(["typecheck"], {
    ...FILES,
    "build/lib/shop/__init__.py": "",
    ".pre-commit-config.yaml": `exclude: ^docs/\nrepos:\n- repo: https://github.com/pre-commit/mirrors-mypy\n  hooks:\n  - id: mypy\n${args}`,
  });
  await agent.write("docs/conf.py", 'a: int = ""\n');
  await agent.write("tests/a.py", "import nowhere\ndef f(): pass\n");
  const answer = await agent.stop();
  expect(errors(answer)).toEqual(found);
  expect(answer.notice).toBeUndefined();
});

test("a project that uses no checker is left alone", async () => {
  const { agent } = toolProject(["typecheck"], { ...FILES, "requirements.txt": "mypy-extensions\n" });
  expect((await agent.edit("src/shop/cart.py", "(2)", "()")).silent).toBe(true);
  expect((await agent.stop()).silent).toBe(true);
});
