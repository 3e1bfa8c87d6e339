import { TYPESCRIPT } from "./languages.ts";
import { NPMRC, own, type Project, tool } from "./project.ts";
import { bash, told } from "../steps.ts";

const ESLINT_CONFIG = `import js from "@eslint/js";
import ts from "typescript-eslint";

export default [{ ignores: ["**/dist", ".claude/worktrees"] }, js.configs.recommended, ...ts.configs.recommended];
`;

export function pnpmWorkspace(): Project {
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
      write("packages/core/src/label.ts", "export const label = (name: string)=> name.trim()\n"),
      told(/no-explicit-any/, edit("packages/core/src/label.ts", ": string", ": any")),
      edit("packages/core/src/label.ts", ": any", ": string"),
      bash("pnpm --filter @shop/core exec tsc -b"),
    ],
  };
}
