/** Follows the checked-out branch along a command line, to tell which branches its git commands change. */
import { basename, resolve } from "node:path";
import { currentBranch, repositoryRoot } from "../../project/repository.ts";
import type { Analysis } from "../../shell/analysis.ts";
import { type GitLine, gitLine } from "../../shell/git-line.ts";
import { patternMatcher } from "../../shell/patterns.ts";
import { isKnown } from "../../shell/words.ts";
import { git } from "../../system/git.ts";
import { ancestors, realPath } from "../../system/paths.ts";

/** A working tree of the project's repository. It has no `branch` on a detached HEAD. */
interface Tree {
  root: string;
  /** Git's answer. A loop asks the same many times. */
  ask: (...args: string[]) => string[];
  branch?: string;
  previous?: string;
  /** The branches that the command line has made so far. */
  made: string[];
  hasFetched?: boolean;
}

const ADDS_COMMITS = ["commit", "cherry-pick", "revert", "am"];
const TAKES_COMMITS = ["merge", "rebase", "pull"];
const MOVES_HEAD = ["switch", "checkout", "branch", "fetch", "worktree", "init", "clone"];

const ask = (root: string, ...args: string[]): string[] => git(root, args)?.split("\n").filter(Boolean) ?? [];
const shortName = (ref: string): string => ref.replace(/^(?:refs\/)?heads\//, "");
const branchesOf = (tree: Tree): string[] => [
  ...tree.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"),
  ...tree.made,
];

function openTree(root: string): Tree {
  const answers = new Map<string, string[]>();
  function askOnce(...args: string[]): string[] {
    const key = args.join("\0");
    return answers.get(key) ?? answers.set(key, ask(root, ...args)).get(key)!;
  }
  return { root, ask: askOnce, branch: currentBranch(root), made: [] };
}

/** The branch after `git switch` or `git checkout`. One that would fail leaves it as it is. */
function branchAfter({ verb, operands, dashes, has, value }: GitLine, tree: Tree): string | undefined {
  const [target] = operands;
  const made = value("-b -c --create --orphan");
  if (made) return branchesOf(tree).includes(made) ? tree.branch : made;
  if (has("-B -C --force-create")) return value("-B -C --force-create");
  if (has("-d --detach")) return undefined;
  const takesFiles = verb === "checkout" && (operands.length > 1 || dashes === 0 || has("-p --patch"));
  if (!target || takesFiles || target === "HEAD") return tree.branch;
  if (target === "-" || target === "@{-1}")
    return tree.previous ?? tree.ask("rev-parse", "--abbrev-ref", "@{-1}")[0];
  if (has("-t --track")) return target.replace(/^[^/]*\//, "");
  if (!isKnown(target) || branchesOf(tree).includes(target)) return target;
  if (tree.ask("for-each-ref", `refs/remotes/*/${target}`).length > 0) return target;
  if (tree.ask("rev-parse", "--verify", "--quiet", `${target}^{commit}`).length > 0)
    return verb === "checkout" ? undefined : tree.branch;
  return tree.hasFetched && tree.ask("ls-files", "--", target).length === 0 ? target : tree.branch;
}

function pushedBranches({ operands, has, settings }: GitLine, tree: Tree): string[] {
  if (has("-n --dry-run")) return [];
  if (has("--all --branches --mirror")) return branchesOf(tree);
  const config = (key: string): string[] =>
    tree.ask(...settings.filter(isKnown).flatMap((each) => ["-c", each]), "config", "--get-all", key);
  const mode = config("push.default").at(-1);
  const [remote = "origin", ...given] = operands;
  if (given.length === 0 && has("--tags")) return [];
  const refspecs = given.length > 0 || !isKnown(remote) ? given : config(`remote.${remote}.push`);
  const byDefault = mode === "matching" ? ":" : tree.branch;
  return (refspecs.length > 0 ? refspecs : [byDefault ?? ""]).flatMap((refspec) => {
    const [source = "", target] = refspec.replace(/^\+/, "").split(":").map(shortName);
    if (target === "" || source.includes("*"))
      return branchesOf(tree).filter((branch) => patternMatcher(source || "*")(branch));
    if (target) return target;
    if (source === "HEAD" || source === "@" || source.startsWith("\0")) return tree.branch ?? [];
    const goesUpstream = (mode === "upstream" || mode === "tracking") && isKnown(source);
    return shortName((goesUpstream && config(`branch.${source}.merge`)[0]) || source);
  });
}

/** Catching up with the branch's own remote side is no change to it. */
function changedLocally({ verb, operands, has }: GitLine, tree: Tree): string | undefined {
  if (has("--dry-run --abort --quit") || (/^(?:cherry-pick|revert)$/.test(verb) && has("-n --no-commit")))
    return undefined;
  if (ADDS_COMMITS.includes(verb)) return tree.branch;
  const branch = (verb === "rebase" && operands[1]) || tree.branch;
  const sources = verb === "pull" ? operands.slice(1) : operands.slice(0, verb === "rebase" ? 1 : undefined);
  const isOwn = (source: string): boolean =>
    /^(?:@\{u(?:pstream)?\}|FETCH_HEAD)$/.test(source) ||
    source === branch ||
    tree.ask("remote").some((remote) => source === `${remote}/${branch}`);
  return sources.every(isOwn) ? undefined : branch;
}

/** Takes note of what the command does to the branches and working trees that later commands find. */
function follow(line: GitLine, tree: Tree, trees: Map<string, Tree | undefined>): void {
  const { verb, folder, operands, options, has, value } = line;
  const [first, second, third] = operands;
  if (verb === "switch" || verb === "checkout") {
    const branch = branchAfter(line, tree);
    if (branch !== tree.branch) Object.assign(tree, { branch, previous: tree.branch });
    if (branch) tree.made.push(branch);
  } else if (verb === "branch" && first) {
    if (has("-m -M --move") && (!second || first === tree.branch)) tree.branch = second ?? first;
    else if (options.length === 0 || has("-f -t --force --track")) tree.made.push(first);
  } else if (verb === "worktree" && first === "add" && second) {
    const branch = has("-d --detach") ? undefined : (value("-b -B") ?? third ?? basename(second));
    trees.set(resolve(folder, second), { ...tree, branch });
  } else if (verb === "init" && resolve(folder, first ?? ".") !== tree.root)
    trees.set(resolve(folder, first ?? "."), undefined);
  else if (verb === "clone") trees.set(resolve(folder, second ?? basename(first ?? "", ".git")), undefined);
  tree.hasFetched ||= verb === "fetch" || verb === "pull";
}

/** The branches of the project's repository that match `patterns` and would be committed, merged or pushed to. */
export function branchChanges(
  { commands }: Analysis,
  project: string,
  patterns: string[],
): { verb: string; branch: string }[] {
  const lines = commands.flatMap((command) => {
    if (command.remote || command.words.includes("--help")) return [];
    if (command.name === "git") return gitLine(command);
    const checksOut = command.name === "gh" && command.words.slice(1, 3).join(" ") === "pr checkout";
    return checksOut ? gitLine({ words: ["git", "switch", "--detach"], cwd: command.cwd }) : [];
  });
  const changing = ["push", ...ADDS_COMMITS, ...TAKES_COMMITS];
  if (patterns.length === 0 || !lines.some(({ verb }) => changing.includes(verb))) return [];

  const repositoryOf = (root: string): string =>
    realPath(resolve(root, ask(root, "rev-parse", "--git-common-dir")[0] ?? "."));
  const trees = new Map<string, Tree | undefined>();
  function treeAt(folder: string): Tree | undefined {
    // A folder that only running the command would tell is taken for the project.
    const root = isKnown(folder) ? repositoryRoot(folder) : project;
    const known = ancestors(resolve(folder)).find((each) => trees.has(each) || each === root) ?? root;
    if (known && root && !trees.has(known)) {
      const isOurs = root === project || repositoryOf(root) === repositoryOf(project);
      trees.set(root, isOurs ? openTree(root) : undefined);
    }
    return known ? trees.get(known) : undefined;
  }

  return lines.flatMap((line) => {
    const { verb } = line;
    const tree = [...changing, ...MOVES_HEAD].includes(verb) && treeAt(line.folder);
    if (!tree) return [];
    follow(line, tree, trees);
    if (!changing.includes(verb)) return [];
    const branches = verb === "push" ? pushedBranches(line, tree) : [changedLocally(line, tree) ?? ""];
    return branches
      .filter((branch) => branch && patterns.some((pattern) => patternMatcher(pattern)(branch)))
      .map((branch) => ({ verb, branch }));
  });
}
