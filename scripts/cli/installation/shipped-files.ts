/** The files that hookpack puts in place, by their paths from the folder above the scripts. */
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { toPosix } from "../../../hooks/lib/system/paths.ts";
import type { CatalogHook } from "../../catalog.ts";
import { packagePath, readCatalog } from "../installed-package.ts";
import { LAUNCHER } from "./entry-command.ts";

export interface ShippedFile {
  name: string;
  content: Buffer;
  mode?: number;
}

/** Not `.json`, so that no formatter has an opinion on it. */
export const OPTIONS_SCHEMA = "options.schema";

const GIT_ATTRIBUTES = "* text eol=lf linguist-generated\n";
const GIT_IGNORE = `# No rule further up may keep a part of this folder from a commit.
!lib/
!*.cjs
!hookpack.lock
!${LAUNCHER}
!.git*
`;

const TSCONFIG = `// Type-aware ESLint fails on a file that belongs to no TypeScript project.
// biome-ignore-all format: generated
// prettier-ignore
{ "compilerOptions": { "allowJs": true, "noEmit": true, "strict": true, "types": [] } }
`;

export function shippedText(name: string, text: string): ShippedFile {
  return { name, content: Buffer.from(text) };
}

export function isChunk(name: string): boolean {
  return /\/lib\/[^/]+\.cjs$/.test(name);
}

/** In the order to write them: a script never loads a chunk that is not there yet. */
export function scriptFiles(folder: string, hooks: CatalogHook[]): ShippedFile[] {
  if (hooks.length === 0) return [];
  const file = (name: string, content: Buffer): ShippedFile => ({ name: `${folder}/${name}`, content });
  const names = new Set([...hooks.flatMap(({ packFiles }) => packFiles), ...readCatalog().runnerFiles]);
  const code = [...names].map((name) => file(name, readFileSync(packagePath("dist/pack", name))));
  return [
    file(".gitattributes", Buffer.from(GIT_ATTRIBUTES)),
    file(".gitignore", Buffer.from(GIT_IGNORE)),
    file("tsconfig.json", Buffer.from(TSCONFIG)),
    file("eslint.config.cjs", readFileSync(packagePath("dist/pack/eslint.config.cjs"))),
    file("LICENSE", readFileSync(packagePath("LICENSE"))),
    ...code.sort((a, b) => Number(isChunk(b.name)) - Number(isChunk(a.name))),
  ];
}

export function schemaFile(folder: string): ShippedFile {
  return {
    name: `${folder}/${OPTIONS_SCHEMA}`,
    content: readFileSync(packagePath("dist/options.schema.json")),
  };
}

/** `{{script:<hook>}}` in a SKILL.md becomes a command that runs from any folder. */
export function skillFiles(folder: string, sources: Record<string, string>, hooks: string[]): ShippedFile[] {
  const withCommands = (file: string): string =>
    readFileSync(file, "utf8").replace(/\{\{script:([\w-]+)\}\}/g, (_, hook: string) => {
      if (!hooks.includes(hook)) throw new Error(`${file} runs ${hook}, which the preset does not install.`);
      // The client fills this in as it loads the Skill. The Bash tool has no variable for the project.
      return `node "\${CLAUDE_SKILL_DIR}/../../${folder}/${hook}.cjs"`;
    });
  return Object.entries(sources).flatMap(([skill, source]) =>
    readdirSync(source, { recursive: true, encoding: "utf8" })
      .sort()
      .flatMap((name) => {
        const file = join(source, name);
        const stats = statSync(file);
        if (!stats.isFile()) return [];
        const content = name === "SKILL.md" ? Buffer.from(withCommands(file)) : readFileSync(file);
        return {
          name: `skills/${skill}/${toPosix(name)}`,
          content,
          mode: stats.mode & 0o100 ? 0o755 : undefined,
        };
      }),
  );
}
