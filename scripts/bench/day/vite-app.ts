import { resolve } from "node:path";
import { fs, glob } from "zx";
import { TYPESCRIPT } from "./languages.ts";
import { NPMRC, own, type Project, tool } from "./project.ts";
import { told } from "../steps.ts";

function viteTemplate(): Record<string, string> {
  const cwd = tool("create-vite/template-react-ts");
  const read = (file: string): string => fs.readFileSync(resolve(cwd, file), "utf8");
  return Object.fromEntries(glob.sync("**", { cwd }).map((file) => [file.replace(/^_/, "."), read(file)]));
}

export function viteApp(): Project {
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
      edit("src/App.tsx", "if (count) useState(1)", ""),
      write("src/badge.css", ".badge{color:red}\n"),
    ],
  };
}
