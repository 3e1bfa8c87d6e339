/** Finds the repository and the subcommand that a git call is about. */
import { dirname, join } from "node:path";
import { repositoryRoot } from "../../project/repository.ts";
import { shellQuote } from "../../system/command-line.ts";
import type { GitChange, GitStep } from "../analysis.ts";
import type { Call, Handlers } from "../call.ts";
import { noteStep, recordGit } from "../file-effects.ts";
import { readGit } from "../git-answers.ts";
import { GIT_SYNTAX, type GitLine, gitLine } from "../git-line.ts";
import { locate } from "../locate.ts";
import { isKnown, names } from "../words.ts";
import { FILE_SUBCOMMANDS } from "./git-files.ts";
import { QUERY_SUBCOMMANDS } from "./git-queries.ts";
import { REF_SUBCOMMANDS } from "./git-refs.ts";
import { revertSubmodules, TREE_SUBCOMMANDS } from "./git-trees.ts";

export interface GitCall extends GitLine {
  call: Call;
  /** What git prints. Undefined if the repository is not on the real disk as it stands. */
  ask: (...args: string[]) => string | undefined;
  /** The top of the working tree. Undefined outside a repository. */
  root: () => string | undefined;
  /** Absolute paths for pathspecs. None, or one with magic, stands for the whole tree. */
  paths: (pathspecs: string[]) => string[];
  change: (change: GitChange) => void;
  note: (step: GitStep) => void;
}

export type Subcommands = Record<string, (git: GitCall) => boolean | void>;

const SUBCOMMANDS: Subcommands = {
  ...QUERY_SUBCOMMANDS,
  ...FILE_SUBCOMMANDS,
  ...REF_SUBCOMMANDS,
  ...TREE_SUBCOMMANDS,
};
/** These lose nothing. Knowing them saves asking git whether they are aliases. */
const HARMLESS = names(`status log show blame config remote describe shortlog revert cherry-pick am pull help
  version ls-tree ls-remote cat-file rev-list merge-base show-ref symbolic-ref format-patch archive bundle fsck
  check-ignore count-objects notes diff-tree diff-index name-rev range-diff cherry hash-object update-index
  maintenance repack whatchanged var`);

function newGitCall(call: Call, line: GitLine): GitCall {
  const { folder } = line;
  const root = (): string | undefined => {
    if (!isKnown(folder) || call.command.remote) return folder;
    return repositoryRoot(folder, (path) => call.kindOf(path));
  };
  /** A repository that this command line has made or copied holds nothing to lose. */
  const inOldRepository = (work: (top: string) => void): void => {
    const top = root() ?? folder;
    const isMade = (path: string): boolean => !!call.kindOf(path) && call.at(path).origin !== path;
    if (!isMade(top) && !isMade(join(top, ".git"))) work(top);
  };
  const gitCall: GitCall = {
    ...line,
    call,
    root,
    ask(...args) {
      const canAsk = isKnown(folder + args.join("")) && call.at(folder).origin === folder;
      return canAsk ? readGit(folder, args) : undefined;
    },
    paths: (pathspecs) =>
      (pathspecs.length > 0 ? pathspecs : [":/"]).map((each) =>
        each === ":/" ? (root() ?? folder) : locate(folder, each),
      ),
    change: (change) =>
      inOldRepository((top) => {
        recordGit(call.pass, call.command, folder, { root: top, ...change });
        if (change.action === "revert" && call.kindOf(`${top}/.gitmodules`))
          revertSubmodules(gitCall, change.pathspecs);
      }),
    note: (step) => inOldRepository((top) => noteStep(call.pass, { root: top, ...step })),
  };
  return gitCall;
}

function runAlias(git: GitCall, name: string): void {
  const { call, args, folder, settings } = git;
  const key = `alias.${name}`;
  const alias =
    settings.find((each) => each.startsWith(`${key}=`))?.slice(key.length + 1) ??
    git.ask("config", key)?.trim();
  if (!alias) return;
  const text = [alias.startsWith("!") ? alias.slice(1) : `git ${alias}`, ...args.map(shellQuote)].join(" ");
  call.script(text, { cwd: alias.startsWith("!") ? git.root() : folder });
}

function git(call: Call): boolean | void {
  const line = gitLine(call.command);
  const { verb: name, args, folder: start } = line;
  if (!name || HARMLESS.includes(name) || args[0] === "-h" || args.includes("--help")) return;
  const { value } = call.parse("", GIT_SYNTAX);
  const gitFolder = value("--git-dir") ?? call.variable("GIT_DIR");
  const tree = value("--work-tree") ?? call.variable("GIT_WORK_TREE");
  // With only --git-dir, git takes the current folder for the working tree, but the refs are the other's.
  const isAboutRefs = gitFolder && Object.hasOwn(REF_SUBCOMMANDS, name);
  const folder = call.path(`${locate(start, tree ?? (isAboutRefs ? dirname(gitFolder) : "."))}/`);
  const gitCall = newGitCall(call, { ...line, folder });
  if (!isKnown(name)) return call.gap("a git subcommand that is only known when it runs");
  return Object.hasOwn(SUBCOMMANDS, name) ? SUBCOMMANDS[name]!(gitCall) : runAlias(gitCall, name);
}

export default {
  git,
  "git-filter-repo": (call) => call.run(["git", "filter-repo", ...call.args]),
} satisfies Handlers;
