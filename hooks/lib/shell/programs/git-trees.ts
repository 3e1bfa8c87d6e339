/** The git subcommands that make or remove whole working trees. */
import { basename, dirname } from "node:path";
import { parseArguments } from "../arguments.ts";
import { covers, locate } from "../locate.ts";
import { isKnown } from "../words.ts";
import type { GitCall, Subcommands } from "./git.ts";

function submodule(git: GitCall): void {
  const { call } = git;
  const [verb, ...rest] = parseArguments(git.args, { ordered: true }).operands;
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

/** A checkout or a reset leaves submodules alone unless an option or a setting says otherwise. */
export function revertSubmodules(git: GitCall, pathspecs: string[]): void {
  const { has } = git;
  const settings = git.settings
    .filter((each) => /^submodule\.recurse\b/.test(each))
    .flatMap((each) => ["-c", each]);
  const isSet = (): boolean => git.ask(...settings, "config", "--bool", "submodule.recurse") === "true\n";
  if (has("--recurse-submodules") || (!has("--no-recurse-submodules") && isSet()))
    git.call.run(["git", "submodule", "update", "--force", "--", ...pathspecs], { cwd: git.folder });
}

/** A tracked folder that leaves the cone goes whole, with the ignored files in it. */
function sparseCheckout(git: GitCall): void {
  const { operands, has } = git;
  const [verb, ...cone] = operands;
  if ((verb !== "set" && verb !== "init") || has("--no-cone")) return;
  const kept = cone.map((word) => locate(git.folder, word));
  const leadsToCone = (folder: string): boolean => kept.some((each) => covers(folder, each));
  const root = git.root() ?? git.folder;
  const pathspecs = (git.ask("ls-tree", "-rdz", "--name-only", "--full-tree", "HEAD") ?? "")
    .split("\0")
    .map((name) => locate(root, name))
    .filter((folder) => folder !== root && !leadsToCone(folder) && !kept.includes(dirname(folder)))
    .filter((folder) => dirname(folder) === root || leadsToCone(dirname(folder)));
  if (pathspecs.length > 0)
    git.change({ action: "clean", pathspecs, folders: true, ignored: "only", excludes: [] });
}

function makeRepository({ call, folder }: GitCall, word: string): void {
  const top = locate(folder, word);
  if (isKnown(top)) call.makeFolder(`${top}/.git`);
}

export const TREE_SUBCOMMANDS: Subcommands = {
  submodule,
  "sparse-checkout": sparseCheckout,
  init: (git) => makeRepository(git, git.operands[0] ?? "."),
  clone: (git) => makeRepository(git, git.operands[1] ?? basename(git.operands[0] ?? "", ".git")),
  worktree(git) {
    const { operands, has, value } = git;
    const [verb, word, start = "HEAD"] = operands;
    if (word === undefined) return;
    if (has("-B")) git.change({ action: "move-branch", branch: value("-B"), to: start });
    if (verb === "add") makeRepository(git, word);
    const path = locate(git.folder, word);
    const isNew = git.call.kindOf(path) && !git.call.at(`${path}/.git`).origin;
    if (verb === "remove" && !isNew)
      git.change({ action: "remove-worktree", worktree: word, forced: has("-f --force") });
  },
};
