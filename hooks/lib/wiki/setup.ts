/** What installing makes. Nothing here writes, replaces a vault's file or removes one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileChange, SetupContext } from "../api/setup.ts";
import { CONVENTIONS } from "./conventions.ts";
import { readForEditing, withBlock, withoutBlock } from "./marked-block.ts";
import type { WikiOptions } from "./options.ts";
import { indexText } from "./pages/index-page.ts";
import {
  BASELINES_FILE,
  findVault,
  INDEX_FILE,
  isShared,
  LEDGER_FILE,
  LOG_FILE,
  namedVault,
  shown,
  type Vault,
} from "./vault.ts";

export function missingFiles({ root, project, scene }: Vault): Required<FileChange>[] {
  const files = {
    "AGENTS.md": CONVENTIONS,
    [INDEX_FILE]: indexText(undefined, []),
    [LOG_FILE]: "# Log\n",
    // Two branches that both add lines then merge without a conflict.
    ".gitattributes": [LOG_FILE, INDEX_FILE, LEDGER_FILE, BASELINES_FILE]
      .map((file) => `/${file} merge=union\n`)
      .join(""),
    // Or a project's `prettier --write .` would alter every source.
    "raw/.prettierrc": '{ "requirePragma": true }\n',
    // Biome would do the same, and it takes frontmatter for text and reflows it.
    ...(root !== project && { ".biome.json": '{ "root": false, "files": { "includes": ["!**"] } }\n' }),
    ...(!existsSync(join(root, "wiki")) && { [`wiki/${scene}/.gitkeep`]: "" }),
  };
  return Object.entries(files)
    .map(([file, content]) => ({ path: join(root, file), content }))
    .filter(({ path }) => !existsSync(path));
}

function pointer(vault: Vault, command: string): string {
  // A shared vault's place differs from one person to the next.
  const place = isShared(vault) ? `the folder that \`${command} status\` names` : `\`${shown(vault)}/\``;
  return [
    "## Project memory",
    `What this project has learned is kept as a wiki in ${place}. Search it before you work something out again, and read its AGENTS.md before you write to it.`,
    `Its commands: \`${command} search <words>\`, and likewise \`capture\`, \`distill\`, \`status\`, \`lint\`, \`index\` and \`log\`.`,
  ].join("\n\n");
}

export function install(context: SetupContext<WikiOptions>): FileChange[] {
  const existing = findVault(context);
  const vault = existing ?? namedVault(context);
  const files = missingFiles(vault);
  if (vault.root === context.project) return files;
  if (context.scope === "local") {
    // A local install shows nothing in `git status`.
    if (existing) return [];
    return isShared(vault) ? files : [{ path: join(vault.root, ".gitignore"), content: "*\n" }, ...files];
  }
  const path = join(context.project, "AGENTS.md");
  return [...files, { path, content: withBlock(readForEditing(path), pointer(vault, context.command)) }];
}

export function uninstall({ project, scope }: SetupContext<WikiOptions>): FileChange[] {
  const path = join(project, "AGENTS.md");
  const text = scope === "project" ? readForEditing(path) : undefined;
  return text === undefined ? [] : [{ path, content: withoutBlock(text) }];
}
