/** Finds the row for a program. */
import files from "./programs/files.ts";
import find from "./programs/find.ts";
import git from "./programs/git.ts";
import packages from "./programs/packages.ts";
import text from "./programs/text.ts";
import wrappers from "./programs/wrappers.ts";
import type { LazyTable, Tool, ToolTable } from "./tool.ts";
import { LAZY_TABLES } from "./programs/tables.ts";
import { names } from "./words.ts";

const rows = new Map<string, Tool>();
const unloaded = new Set(LAZY_TABLES);

function register(table: ToolTable): void {
  for (const [key, tool] of Object.entries(table)) for (const name of names(key)) rows.set(name, tool);
}

[files, find, git, packages, text, wrappers].forEach(register);

export async function loadTable(table: LazyTable): Promise<void> {
  register((await table.load()).default);
  unloaded.delete(table);
}

/** The row, or the table that has to be loaded for it. */
export function findTool(name: string): Tool | LazyTable | undefined {
  const lookUp = (key: string): Tool | LazyTable | undefined =>
    rows.get(key) ??
    [...unloaded].find((table) => table.names.includes(key) && names(table.names).includes(key));
  const family = /^(mkfs)\.|^([a-z]+)[\d.]+$/.exec(name);
  return lookUp(name) ?? (family ? lookUp(family[1] ?? family[2]!) : undefined);
}
