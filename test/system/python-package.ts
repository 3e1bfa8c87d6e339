import type { Language } from "../../scripts/bench/day/languages.ts";
import type { Project } from "../../scripts/bench/day/project.ts";
import { bash, told } from "../../scripts/bench/steps.ts";

const PYTHON: Language = {
  extension: "py",
  define: (name, result) => `\n\ndef ${name}(cents:int)->int:\n    return ${result}\n`,
  use: (name, module) => `from ${module} import ${name}\n`,
  test: (name, module, result) =>
    `${PYTHON.use(name, module)}\n\ndef test_${name}():\n    assert ${name}(100)==${result}\n`,
  comment: "#",
  lapse: { code: "breakpoint();", rule: "T100" },
  unknownName: "F821",
  unusedName: "F401",
  looseFile: /^$/,
};

const PYPROJECT = `[project]
name = "shop"
version = "0.1.0"

[dependency-groups]
dev = ["pytest", "ruff"]

[tool.ruff.lint]
select = ["E", "F", "B", "T10"]

[tool.pytest.ini_options]
pythonpath = ["src"]
testpaths = ["tests"]
`;

export function pythonPackage(): Project {
  return {
    name: "Python package",
    preset: "python-preset",
    language: PYTHON,
    files: {
      ".gitignore": "__pycache__\n.venv\n.env\n.claude/worktrees\n",
      "README.md": "# Shop\n",
      "pyproject.toml": PYPROJECT,
      "uv.lock": "version = 1\n",
      "src/core/__init__.py": "",
      "src/shop/__init__.py": "",
    },
    library: { folder: "src/core", module: (name) => `core.${name}` },
    app: { folder: "src/shop", module: (name) => `shop.${name}` },
    testFile: (name) => `tests/test_${name}.py`,
    legacy: `import os\n${PYTHON.define("rounded", "cents + 1")}\n\ndef older():\n    return missing\n`,
    manifest: "pyproject.toml",
    lockfile: "uv.lock",
    commands: {
      install: "python3 -m venv --without-pip .venv",
      format: "ruff format src tests",
      build: "python3 -m compileall -q src",
      lint: "ruff check .",
      test: "pytest -q",
      clean: "find . -name __pycache__ -type d -prune -exec rm -rf {} + && rm -rf .pytest_cache .ruff_cache",
    },
    speciality: ({ read, write, edit }) => [
      write("src/shop/stock.py", "def names(items):\n  return [ i['name'] for i in items ]\n"),
      told(/B006/, edit("src/shop/stock.py", "(items)", "(items=[])")),
      edit("src/shop/stock.py", "items=[]", "items=()"),
      told(/stock.py/, edit("src/shop/stock.py", "items=()):", "items=())")),
      read("src/shop/stock.py"),
      edit("src/shop/stock.py", "items=())", "items=()):"),
      bash("python3 -c \"import os; print(os.environ.get('VIRTUAL_ENV'))\""),
      bash("ruff check --fix src/shop/stock.py && ruff format --check src"),
    ],
  };
}
