/** Finds the handler for a program. */
import files from "./programs/files.ts";
import find from "./programs/find.ts";
import git from "./programs/git.ts";
import packages from "./programs/packages.ts";
import text from "./programs/text.ts";
import wrappers from "./programs/wrappers.ts";
import type { LazyTable, Handler, Handlers } from "./handler.ts";
import { LAZY_TABLES } from "./programs/tables.ts";
import { names } from "./words.ts";

const handlers = new Map<string, Handler>();
const unloaded = new Set(LAZY_TABLES);

function register(table: Handlers): void {
  for (const [key, handler] of Object.entries(table))
    for (const name of names(key)) handlers.set(name, handler);
}

[files, find, git, packages, text, wrappers].forEach(register);

export async function loadTable(table: LazyTable): Promise<void> {
  register((await table.load()).default);
  unloaded.delete(table);
}

/** The handler, or the table that has to be loaded for it. */
export function findHandler(name: string): Handler | LazyTable | undefined {
  const lookUp = (key: string): Handler | LazyTable | undefined =>
    handlers.get(key) ??
    [...unloaded].find((table) => table.names.includes(key) && names(table.names).includes(key));
  const family = /^(mkfs)\.|^([a-z]+)[\d.]+$/.exec(name);
  return lookUp(name) ?? (family ? lookUp(family[1] ?? family[2]!) : undefined);
}
