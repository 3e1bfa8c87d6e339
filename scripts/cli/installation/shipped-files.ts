/** The files that hookpack puts in place, by their paths from the folder above the scripts. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { backgroundPrelude, CALLS_FOLDER } from "../../../hooks/lib/state/background.ts";
import { statOf } from "../../../hooks/lib/system/files.ts";
import { toPosix } from "../../../hooks/lib/system/paths.ts";
import { optionsFileSchema } from "../../build/describe.ts";
import { OLD_NODE_EXIT } from "../../build/old-node.ts";
import type { Use } from "../../build/unused-parts.ts";
import type { CatalogHook } from "../../catalog.ts";
import { packagePath } from "../installed-package.ts";
import { bundleOf } from "./bundle-file.ts";
import { BUNDLE, LAUNCHER, LOADER, MANIFEST, OPTIONS_SCHEMA } from "./file-names.ts";

export interface ShippedFile {
  name: string;
  content: Buffer;
  mode?: number;
  /** The entries would fail with another text in this file, so nothing is changed unless it is. */
  required?: boolean;
  /** The file that it is made from, and whether variables in that were filled in. */
  source?: { path: string; isFilledIn: boolean };
}

export function shippedText(name: string, text: string): ShippedFile {
  return { name, content: Buffer.from(text) };
}

/**
 * Drops all comments but the first line. Then ends each line with ` #`, so that a comment swallows the
 * carriage return that a checkout on Windows may add.
 */
export function shippedShell(name: string, text: string): ShippedFile {
  return shippedText(name, text.replace(/(?<=\n)(?: *#.*)?\r?\n/g, "").replace(/\r?\n/g, " #\n"));
}

function launcher(): string {
  return readFileSync(packagePath("hooks/lib/runtime/launch.sh"), "utf8")
    .replace("{{background}}", () => backgroundPrelude("always"))
    .replace("{{followUp}}", () => backgroundPrelude("follow-up"))
    .replace("{{awaited}}", () => backgroundPrelude("awaited"))
    .replace("{{afterRecords}}", () => backgroundPrelude("after-records"))
    .replace("{{callsFolder}}", () => CALLS_FOLDER)
    .replaceAll("{{launcher}}", LAUNCHER)
    .replace("{{oldNode}}", String(OLD_NODE_EXIT));
}

/** In the order to write them: no file needs one that comes after it. */
export async function scriptFiles(
  folder: string,
  hooks: CatalogHook[],
  use: Use = "install",
): Promise<ShippedFile[]> {
  if (hooks.length === 0) return [];
  return [
    shippedText(MANIFEST, "{}\n"),
    { name: BUNDLE, content: await bundleOf(hooks, use), required: true },
    { name: LOADER, content: readFileSync(packagePath("dist/pack", LOADER)) },
    shippedShell(LAUNCHER, launcher()),
  ].map((file) => ({ ...file, name: `${folder}/${file.name}` }));
}

export function schemaFile(folder: string, hooks: CatalogHook[]): ShippedFile {
  const schema = optionsFileSchema(hooks);
  return shippedText(`${folder}/${OPTIONS_SCHEMA}`, `${JSON.stringify(schema)}\n`);
}

/** A copy of a Skill's file. If that is the SKILL.md, its text goes through `fillIn`. */
export function skillFile(
  name: string,
  source: { path: string; content: Buffer; mode?: number },
  fillIn: (text: string) => string,
): ShippedFile {
  const { path, mode } = source;
  const isPage = /^skills\/[^/]+\/SKILL\.md$/.test(name);
  const content = isPage ? Buffer.from(fillIn(source.content.toString())) : source.content;
  return { name, content, mode, source: { path, isFilledIn: !content.equals(source.content) } };
}

/** A Skill may be a repository of its own, and a copy with its `.git` could not be committed. */
const NO_PART_OF_SKILL = /(?:^|\/)(?:\.git|\.DS_Store|__pycache__)(?:\/|$)/;

/** `{{script:<hook>}}` in a SKILL.md becomes a command that runs from any folder. */
export function skillFiles(folder: string, sources: Record<string, string>, hooks: string[]): ShippedFile[] {
  const withCommands = (text: string, file: string): string =>
    text.replace(/\{\{script:([\w-]+)\}\}/g, (_, hook: string) => {
      if (!hooks.includes(hook)) throw new Error(`${file} runs ${hook}, which the preset does not install.`);
      // The client fills this in as it loads the Skill. The Bash tool has no variable for the project.
      return `node "\${CLAUDE_SKILL_DIR}/../../${folder}/${BUNDLE}" ${hook}`;
    });
  return Object.entries(sources).flatMap(([skill, top]) =>
    readdirSync(top, { recursive: true, encoding: "utf8" })
      .map(toPosix)
      .sort()
      .flatMap((name) => {
        const path = join(top, name);
        const stats = statOf(path);
        if (!stats?.isFile() || NO_PART_OF_SKILL.test(name)) return [];
        const source = { path, content: readFileSync(path), mode: stats.mode & 0o100 ? 0o755 : undefined };
        return skillFile(`skills/${skill}/${name}`, source, (text) => withCommands(text, path));
      }),
  );
}
