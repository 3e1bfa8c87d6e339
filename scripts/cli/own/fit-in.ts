/** Keeps the files that `new` writes from failing the project's own checks. */
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { FORMATTERS } from "../../../hooks/lib/checks/format/format-file.ts";
import { LINTERS } from "../../../hooks/lib/checks/lint/linters.ts";
import { findPackage, packageProgram, toolsInUse } from "../../../hooks/lib/checks/tools/find.ts";
import { firstPresent, scriptNames } from "../../../hooks/lib/checks/tools/known.ts";
import { ignoringErrors } from "../../../hooks/lib/system/errors.ts";
import type { Change } from "../changes.ts";
import { readJson, valueAt } from "../json/document.ts";
import { appendItem, changesOf, draftOf, setValue } from "../json/splice.ts";

export const OWN_FILES = ".claude/hooks/**";

const LIMIT_MS = 60_000;
/** By package. Linters come first, since a fix may need formatting. */
const REWRITING_FLAGS = {
  oxlint: ["--fix"],
  eslint: ["--fix"],
  "@biomejs/biome": ["check", "--write"],
  oxfmt: [],
  prettier: ["--write"],
};
const KNIP_CONFIGS = [
  "knip.json",
  "knip.jsonc",
  ".knip.json",
  ".knip.jsonc",
  ...scriptNames("knip"),
  ...scriptNames("knip.config"),
];

/** Has the project's linters and formatters rewrite the files. Returns the names of those that failed or still object. */
export function restyle(files: string[], project: string): string[] {
  return Object.entries(REWRITING_FLAGS).flatMap(([name, flags]) => {
    const known = [...LINTERS, ...FORMATTERS].filter(({ npmPackage }) => npmPackage === name);
    const use = toolsInUse(known, project, dirname(files[0]!)).next().value;
    if (!use) return [];
    const { tool, folder } = use;
    if (!findPackage(name, folder)) return tool.name;
    const [node, ...program] = packageProgram(tool, folder);
    const run = spawnSync(node!, [...program, ...flags, ...files], { cwd: folder, timeout: LIMIT_MS });
    return run.status === 0 ? [] : tool.name;
  });
}

/** Adds the hooks' folder to knip's `ignore`. Undefined where its config is not plain JSON. */
export function knipIgnoring(project: string): Change[] | undefined {
  const config = firstPresent(project, KNIP_CONFIGS);
  const document = ignoringErrors(() => readJson(config ?? join(project, "package.json")));
  if (!document) return undefined;
  const path = config ? ["ignore"] : ["knip", "ignore"];
  const old = valueAt(document, path) ?? [];
  if ([old].flat().includes(OWN_FILES)) return [];
  const draft = draftOf(document);
  if (typeof old === "string") return changesOf(setValue(draft, path, [old, OWN_FILES]));
  return changesOf(appendItem(draft, path, OWN_FILES));
}
