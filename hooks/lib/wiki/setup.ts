/** What installing makes. Nothing here writes, replaces a vault's file or removes one. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { FileChange, SetupContext } from "../api/hook.ts";
import { CONVENTIONS } from "./conventions.ts";
import { readForEditing, withBlock, withoutBlock } from "./marked-block.ts";
import { indexText } from "./pages/index-page.ts";
import {
  BASELINES_FILE,
  findVault,
  INDEX_FILE,
  isShared,
  LEDGER_FILE,
  LOG_FILE,
  namedVault,
  type Vault,
  type VaultSettings,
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

/** The vault's missing files, and the block in the project's AGENTS.md that `pointer` words. */
export function installVault(
  context: SetupContext<VaultSettings["options"]>,
  pointer: (vault: Vault) => string,
): FileChange[] {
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
  return [...files, { path, content: withBlock(readForEditing(path), pointer(vault)) }];
}

/** Takes the block out of AGENTS.md. The vault stays. */
export function removePointer({ project, scope }: SetupContext<unknown>): FileChange[] {
  const path = join(project, "AGENTS.md");
  const text = scope === "project" ? readForEditing(path) : undefined;
  return text === undefined ? [] : [{ path, content: withoutBlock(text) }];
}
