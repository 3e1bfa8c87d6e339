/** The git subcommands that make or remove whole working trees. */
import { basename } from "node:path";
import { parseArguments } from "../arguments.ts";
import { locate } from "../locate.ts";
import { isKnown } from "../words.ts";
import type { GitCall, Subcommands } from "./git.ts";

function submodule(git: GitCall): void {
  const { call } = git;
  const [verb, ...rest] = git.parse("", { ordered: true }).operands;
  const { operands, has } = parseArguments(rest, { ordered: verb === "foreach" });
  const root = git.root();
  const listed = call.readFile(`${root}/.gitmodules`)?.matchAll(/^\s*path\s*=\s*(.+?)\s*$/gm) ?? [];
  const all = Array.from(listed, ([, path]) => `${root}/${path}`).filter((folder) =>
    call.kindOf(`${folder}/.git`),
  );
  const chosen = all.filter(
    (folder) => operands.length === 0 || git.paths(operands).some((path) => folder.startsWith(path)),
  );
  if (verb === "foreach") for (const cwd of all) call.script(operands.join(" "), { cwd });
  else if (has("-f --force") && (verb === "deinit" || verb === "update")) {
    for (const cwd of chosen)
      call.script(verb === "deinit" ? "git checkout -f; git clean -fdx" : "git checkout -f", { cwd });
  }
}

function makeRepository({ call, folder }: GitCall, word: string): void {
  const top = locate(folder, word);
  if (isKnown(top)) call.makeFolder(`${top}/.git`);
}

export const TREE_SUBCOMMANDS: Subcommands = {
  submodule,
  init: (git) => makeRepository(git, git.parse("-b --initial-branch").operands[0] ?? "."),
  clone(git) {
    const valued = "-b -o -c -j --branch --depth --origin --filter --reference";
    const [url = "", word] = git.parse(valued).operands;
    makeRepository(git, word ?? basename(url, ".git"));
  },
  worktree(git) {
    const { operands, has, value } = git.parse("-b -B --reason");
    const [verb, word, start = "HEAD"] = operands;
    if (word === undefined) return;
    if (has("-B")) git.change({ action: "move-branch", branch: value("-B"), to: start });
    if (verb === "add") makeRepository(git, word);
    const path = locate(git.folder, word);
    const isNew = git.call.kindOf(path) && !git.call.origin(`${path}/.git`);
    if (verb === "remove" && !isNew)
      git.change({ action: "remove-worktree", worktree: word, forced: has("-f --force") });
  },
};
