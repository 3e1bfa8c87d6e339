/** Three small shops. Their packages are links to this repository's, so that an install needs no network. */
import { delimiter, join, resolve } from "node:path";
import { fs, glob } from "zx";
import { type Language, PYTHON, TYPESCRIPT } from "./languages.ts";
import { bash, type FileTools, type Step, told } from "./steps.ts";

export interface Project {
  name: string;
  preset: string;
  language: Language;
  /** What it has beside the shop's own code. Objects are JSON. */
  files: Record<string, string | object>;
  /** The folders of the library and of the code that uses it, and how each is imported. */
  library: { folder: string; module: (name: string) => string };
  app: { folder: string; module: (name: string) => string };
  testFile: (name: string) => string;
  /** Old code, with faults that are not the agent's. */
  legacy: string;
  manifest: string;
  lockfile: string;
  commands: Record<"install" | "format" | "build" | "lint" | "test" | "clean", string>;
  /** Work that only this kind of project has. */
  speciality: (tools: FileTools) => Step[];
}

const tool = (name: string): string => fs.realpathSync(resolve("test/tools/node_modules", name));
const own = (name: string): string => fs.realpathSync(resolve("node_modules", name));
const NPMRC = "offline=true\nignore-scripts=true\naudit=false\nfund=false\nupdate-notifier=false\n";

/** Puts pnpm on PATH without the other test tools, of which one is an old client. */
export function addPnpm(folder: string, env: NodeJS.ProcessEnv): void {
  fs.ensureSymlinkSync(tool(".bin/pnpm"), join(folder, "bin/pnpm"));
  env.PATH = [join(folder, "bin"), env.PATH].join(delimiter);
}

function viteTemplate(): Record<string, string> {
  const cwd = tool("create-vite/template-react-ts");
  const read = (file: string): string => fs.readFileSync(resolve(cwd, file), "utf8");
  return Object.fromEntries(glob.sync("**", { cwd }).map((file) => [file.replace(/^_/, "."), read(file)]));
}

function viteApp(): Project {
  const template = viteTemplate();
  const manifest = JSON.parse(template["package.json"]!) as { scripts: object };
  const links = (find: typeof tool, ...names: string[]): object =>
    Object.fromEntries(names.map((name) => [name, `file:${find(name)}`]));
  return {
    name: "Vite app",
    preset: "typescript-preset",
    language: TYPESCRIPT,
    files: {
      ...template,
      ".gitignore": `${template[".gitignore"]}.env\n.claude/worktrees\n`,
      ".npmrc": NPMRC,
      ".prettierrc": { semi: false, singleQuote: true },
      // The React plugin only adds hot reloading, and cannot be installed beside Jest's Babel.
      "vite.config.ts": "import { defineConfig } from 'vite'\n\nexport default defineConfig({})\n",
      "package.json": {
        ...manifest,
        scripts: { ...manifest.scripts, test: "vitest" },
        dependencies: links(tool, "react", "react-dom"),
        devDependencies: {
          ...links(tool, "@types/node", "@types/react", "@types/react-dom"),
          ...links(own, "oxlint", "prettier", "vite", "vitest"),
          typescript: `file:${tool("typescript70")}`,
        },
      },
    },
    library: { folder: "src/lib", module: (name) => `../lib/${name}.ts` },
    app: { folder: "src/shop", module: (name) => `./${name}.ts` },
    testFile: (name) => `src/shop/${name}.test.ts`,
    legacy: `${TYPESCRIPT.define("rounded", "cents + 1")}debugger;\n`,
    manifest: "package.json",
    lockfile: "package-lock.json",
    commands: {
      install: "npm install",
      format: "npx prettier --write src",
      build: "npm run build",
      lint: "npm run lint",
      test: "npm test -- --run",
      clean: "rm -rf dist node_modules/.tmp node_modules/.vite",
    },
    speciality: ({ read, write, edit }) => [
      read("src/App.tsx"),
      write("src/Badge.tsx", "export function Badge({count}:{count:number}) { return <b>{count}</b> }\n"),
      edit("src/App.tsx", "import './App.css'", "import './App.css'\nimport {Badge} from './Badge.tsx'"),
      told(/src\/App.tsx:\S+ TS2322/, edit("src/App.tsx", "</h1>", '</h1><Badge count="1" />')),
      edit("src/App.tsx", 'count="1"', "count={count}"),
      told(/rules-of-hooks/, edit("src/App.tsx", "useState(0)", "useState(0)\nif (count) useState(1)")),
      edit("src/App.tsx", "  if (count) useState(1)\n", ""),
      write("src/badge.css", ".badge{color:red}\n"),
    ],
  };
}

const ESLINT_CONFIG = `import js from "@eslint/js";
import ts from "typescript-eslint";

export default [{ ignores: ["**/dist", ".claude/worktrees"] }, js.configs.recommended, ...ts.configs.recommended];
`;

function pnpmWorkspace(): Project {
  const member = (name: string, uses: string[]): Project["files"] => ({
    [`packages/${name}/package.json`]: {
      name: `@shop/${name}`,
      type: "module",
      exports: { "./*": { types: "./dist/*.d.ts", default: "./src/*.ts" } },
      dependencies: Object.fromEntries(uses.map((used) => [`@shop/${used}`, "workspace:*"])),
    },
    [`packages/${name}/tsconfig.json`]: {
      extends: "../../tsconfig.base.json",
      compilerOptions: { rootDir: "src", outDir: "dist" },
      include: ["src"],
      references: uses.map((used) => ({ path: `../${used}` })),
    },
  });
  const packages = {
    typescript: tool("typescript5"),
    ...Object.fromEntries(["eslint", "@eslint/js", "typescript-eslint"].map((name) => [name, tool(name)])),
    ...Object.fromEntries(["prettier", "vitest"].map((name) => [name, own(name)])),
  };
  return {
    name: "pnpm workspace",
    preset: "typescript-preset",
    language: TYPESCRIPT,
    files: {
      ".gitignore": "node_modules\ndist\n*.tsbuildinfo\n.env\n.claude/worktrees\n",
      ".npmrc": NPMRC,
      "README.md": "# Shop\n",
      "eslint.config.js": ESLINT_CONFIG,
      "pnpm-workspace.yaml": "packages:\n  - packages/*\n",
      "package.json": {
        name: "shop",
        private: true,
        type: "module",
        scripts: { build: "tsc -b", lint: "eslint packages", test: "vitest run src" },
        devDependencies: Object.fromEntries(
          Object.entries(packages).map(([name, folder]) => [name, `link:${folder}`]),
        ),
      },
      "tsconfig.base.json": {
        compilerOptions: {
          composite: true,
          strict: true,
          module: "preserve",
          skipLibCheck: true,
          target: "es2022",
        },
      },
      "tsconfig.json": { files: [], references: [{ path: "packages/core" }, { path: "packages/web" }] },
      ...member("core", []),
      ...member("web", ["core"]),
      "packages/core/src/item.ts": "export interface Item {\n  cents: number;\n}\n",
      "packages/web/src/stock.ts":
        'import type { Item } from "@shop/core/item";\n\nexport const pen: Item = { cents: 150 };\n',
    },
    library: { folder: "packages/core/src", module: (name) => `@shop/core/${name}` },
    app: { folder: "packages/web/src", module: (name) => `./${name}` },
    testFile: (name) => `packages/web/src/${name}.test.ts`,
    legacy: `${TYPESCRIPT.define("rounded", "cents + 1")}export const old: number = "1";\nexport const older = (row) => row;\ndebugger;\n`,
    manifest: "package.json",
    lockfile: "pnpm-lock.yaml",
    commands: {
      install: "pnpm install",
      format: "pnpm exec prettier --write packages",
      build: "pnpm build 2>&1 | tail",
      lint: "pnpm lint",
      test: "pnpm test",
      clean: "rm -rf packages/*/dist packages/*/*.tsbuildinfo",
    },
    speciality: ({ read, write, edit }) => [
      read("packages/core/src/item.ts"),
      told(
        /web\/src\/stock.ts:\S+ TS2741/,
        edit("packages/core/src/item.ts", "number;", "number; name: string"),
      ),
      read("packages/web/src/stock.ts"),
      edit("packages/web/src/stock.ts", "150", "150, name: 'Pen'"),
      write("packages/core/src/label.ts", "export const label = (name:string) => name.trim()\n"),
      told(/no-explicit-any/, edit("packages/core/src/label.ts", ": string", ": any")),
      edit("packages/core/src/label.ts", ": any", ": string"),
      bash("pnpm --filter @shop/core exec tsc -b"),
    ],
  };
}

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

function pythonPackage(): Project {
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

export const PROJECTS = { viteApp, pnpmWorkspace, pythonPackage };
