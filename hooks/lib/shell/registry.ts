/** Finds the handler for a program. Those of the everyday programs are loaded at once, and the rest when needed. */
import type { Handler, Handlers } from "./call.ts";
import { names } from "./words.ts";
import files from "./programs/files.ts";
import filters from "./programs/filters.ts";
import find from "./programs/find.ts";
import git from "./programs/git.ts";
import packages from "./programs/packages.ts";
import recipes from "./programs/recipes.ts";
import text from "./programs/text.ts";
import wrappers from "./programs/wrappers.ts";

export interface LazyTable {
  /** The programs that it is loaded for. A table without `names` is loaded for any that no other table has. */
  names?: string[];
  load: () => Promise<{ default: Handlers }>;
}

export const LAZY_TABLES: LazyTable[] = [
  {
    names: names(
      "node nodejs tsx ts-node deno python py pypy ipython perl ruby php lua luajit Rscript R mongosh mongo",
    ),
    load: () => import("./languages/code/interpreters.ts"),
  },
  { names: names("pwsh powershell cmd robocopy"), load: () => import("./languages/powershell/shells.ts") },
  { load: () => import("./programs/others.ts") },
];

/** Programs with no handler, whose arguments are only text, or the names of files, tests, packages or processes. */
const ONLY_NAMES = names(`man tldr info help type whereis whatis apropos alias hash history less more bat wc
  diff cmp stat file du tree jq ag ack say logger cowsay figlet banner notify-send print write wall mail
  code vi vim nvim nano emacs open claude codex gemini aider llm ollama shellcheck shfmt prettier eslint tsc
  pytest unittest jest vitest mocha playwright rspec phpunit go ps pgrep pkill killall pidof lsof pm2 systemctl
  apt apt-get apt-cache aptitude dpkg apk dnf yum pacman zypper brew port snap pkg choco scoop winget pip pip3
  nvm pyenv ip route ufw defaults simctl stack coverage Remove-Migration`);

const handlers = new Map<string, Handler>();
let unloaded = LAZY_TABLES;

function register(table: Handlers): void {
  for (const [key, handler] of Object.entries(table))
    for (const name of names(key)) handlers.set(name, handler);
}

[files, filters, find, git, packages, recipes, text, wrappers].forEach(register);

export async function loadTable(table: LazyTable): Promise<void> {
  register((await table.load()).default);
  unloaded = unloaded.filter((each) => each !== table);
}

/** The handler, or the table that has to be loaded to tell. */
export function findHandler(name: string): Handler | LazyTable | undefined {
  const family = name.replace(/^(mkfs)\..*|^([a-z]+)[\d.]+$/, "$1$2");
  const handler = handlers.get(name) ?? handlers.get(family);
  if (handler || ONLY_NAMES.includes(name)) return handler;
  return unloaded.find((table) => table.names?.includes(family) ?? true);
}

/** The handler for a program that has none of its own. */
export function fallbackFor(name: string): Handler | undefined {
  return ONLY_NAMES.includes(name) ? undefined : handlers.get("(any)");
}
