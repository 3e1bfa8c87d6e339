/** The git subcommands that change refs and history. */
import type { Loss } from "../analysis.ts";
import { printListing } from "./git-queries.ts";
import type { GitCall, Subcommands } from "./git.ts";

const EARLY_EXPIRY = /^(--prune|gc\.\w+Expire\w*)=(now|all|0|\d+\W(second|minute|hour))/i;
const SHARED_BRANCH = /^(?:main|master|trunk|dev|develop|staging|prod|production|release\b.*)$/;

const RECOVERY_DATA: Loss = {
  what: "git's record of dropped commits and stashes, which is the only way to get them back",
  instead: "Run plain `git gc`, which keeps them for some weeks.",
};
const REMOTE_REF: Loss = {
  what: "a branch or tag on the remote",
  instead: "Leave it there, or let the person delete it.",
};
const REMOTE_COMMITS: Loss = {
  what: "the commits on the remote that the forced push replaces",
  instead: "Push without force, after a pull, or push to a new branch.",
};

function rewriteHistory({ call, has }: GitCall): void {
  if (!has("--dry-run --analyze"))
    call.lose({
      what: "the repository's present history",
      instead: "Rewrite a fresh clone, and keep this one.",
    });
}

/** Whether the remote has only the person's own commits to lose, which this clone has had, on a side branch. */
function replacesOwnCommits(git: GitCall, remote: string | undefined, refspec = "HEAD"): boolean {
  const ask = (...args: string[]): string | undefined => git.ask(...args)?.trim();
  const switched = git.call.pass.gitSteps.findLast((each) => each.step === "switch")?.branch;
  const [from = "", to] = refspec.split(":").map((name) => name.replace(/^refs\/heads\//, ""));
  const local = from === "HEAD" ? (switched ?? ask("symbolic-ref", "--short", "HEAD")) : from;
  if (!local || !/^\w[\w./-]*$/.test(local) || !ask("rev-parse", "--verify", `refs/heads/${local}`))
    return false;
  const configured = remote ? "" : ask("for-each-ref", "--format=%(push:short)", `refs/heads/${local}`);
  const target = configured || `${remote ?? "origin"}/${to ?? local}`;
  const [name = "", ...branch] = target.split("/");
  const isShared =
    SHARED_BRANCH.test(branch.join("/")) ||
    target === ask("symbolic-ref", "--short", `refs/remotes/${name}/HEAD`);
  const tracking = `refs/remotes/${target}`;
  if (isShared) return false;
  // The lease then holds only if the remote has no such branch, unless it names the commit to expect.
  if (!ask("rev-parse", "--verify", tracking)) return git.args.includes("--force-with-lease");
  const authors = ask("log", "--format=%ae", tracking, `^refs/heads/${local}`, "--");
  const seen = ask("rev-list", "--walk-reflogs", "-200", `refs/heads/${local}`, "--")?.split("\n") ?? [];
  const isOwn = (email: string): boolean => !!ask("var", "GIT_AUTHOR_IDENT")?.includes(`<${email}>`);
  return (
    authors === "" ||
    (!!authors?.split("\n").every(isOwn) && ask("rev-list", "-1", tracking, "--not", ...seen, "--") === "")
  );
}

function push(git: GitCall): void {
  const { operands, has } = git;
  const configured = git.settings.flatMap((setting) => /^remote\..+\.push=(.*)/.exec(setting)?.[1] ?? []);
  const refspecs = operands.length > 1 ? operands.slice(1) : configured;
  if (has("-n --dry-run")) return;
  const mayReplaceOthers = (): boolean =>
    has("--all --tags") || refspecs.length > 1 || !replacesOwnCommits(git, operands[0], refspecs[0]);
  const isForced = has("-f --force --mirror") || refspecs.some((refspec) => refspec.startsWith("+"));
  if (has("-d --delete --prune") || refspecs.some((refspec) => /^\+?:./.test(refspec)))
    git.call.lose(REMOTE_REF);
  else if (isForced || (has("--force-with-lease") && mayReplaceOthers())) git.call.lose(REMOTE_COMMITS);
  else {
    for (const refspec of refspecs.length > 0 ? refspecs : ["HEAD"])
      git.note({ step: "keep", revision: refspec.split(":")[0]! });
  }
}

function branch(git: GitCall): void {
  const { operands, options, has } = git;
  const [first, second] = operands;
  const isForced = has("-f --force -D -M -C");
  if (has("-d -D --delete")) {
    // Without force git refuses to lose anything, and a remote-tracking branch can be fetched again.
    if (!isForced || has("-r --remotes")) return;
    for (const name of operands) git.change({ action: "move-branch", branch: name });
  } else if (has("-m -M -c -C --move --copy")) {
    if (isForced && first)
      git.change({ action: "move-branch", branch: second ?? first, to: second ? first : "HEAD" });
  } else if (first === undefined || has("--list --merged --no-merged")) printListing(git);
  else if (options.every(([name]) => /^(-f|--force|-t|--(no-)?track)$/.test(name))) {
    if (isForced) git.change({ action: "move-branch", branch: first, to: second ?? "HEAD" });
    git.note({ step: "keep", revision: second ?? "HEAD", as: first });
  }
}

export const REF_SUBCOMMANDS: Subcommands = {
  push,
  branch,
  fetch({ operands, has, change }) {
    for (const refspec of operands.slice(1)) {
      const [, plus, from, to] = /^(\+?)([^:*]+):(?:refs\/heads\/)?(.+)/.exec(refspec) ?? [];
      if (to && (plus || has("-f --force")))
        change({ action: "move-branch", branch: to, to: `${operands[0]}/${from}` });
    }
  },
  merge({ operands, note }) {
    for (const revision of operands) note({ step: "keep", revision });
  },
  tag({ operands, has, note }) {
    if (operands.length > 0 && !has("-d --delete -l --list"))
      note({ step: "keep", revision: operands[1] ?? "HEAD" });
  },
  "update-ref"({ operands, has, change }) {
    const [ref = "", to] = operands;
    const name = /^refs\/heads\/(.+)/s.exec(ref)?.[1];
    if (ref === "refs/stash") change({ action: "drop-stash" });
    else if (name || ref === "HEAD")
      change({ action: "move-branch", branch: name, to: has("-d") ? undefined : to });
  },
  rebase(git) {
    const { has, values } = git;
    for (const text of values("-x --exec")) git.call.script(text, { cwd: git.folder });
    if (!has("--abort --skip")) return;
    const folder = git.ask("rev-parse", "--absolute-git-dir")?.trim();
    const exists = (name: string): boolean => !!folder && !!git.call.kindOf(`${folder}/${name}`);
    // What is staged or in conflict comes from the commit being replayed, unless the rebase stopped for an edit.
    const source = exists("rebase-merge/amend") ? "HEAD" : undefined;
    if (exists("rebase-merge") || exists("rebase-apply"))
      git.change({ action: "revert", pathspecs: [":/"], source });
  },
  bisect: ({ call, args, folder }) =>
    args[0] === "run" ? call.run(args.slice(1), { cwd: folder }) : undefined,
  reflog({ operands, has, call }) {
    const forgets =
      operands[0] === "expire"
        ? has("--expire --expire-unreachable")
        : /^(delete|drop)$/.test(operands[0] ?? "");
    if (forgets && !has("-n --dry-run")) call.lose(RECOVERY_DATA);
  },
  gc(git) {
    if ([...git.args, ...git.settings].some((word) => EARLY_EXPIRY.test(word))) git.call.lose(RECOVERY_DATA);
  },
  prune: (git) => (git.has("-n --dry-run") ? undefined : git.call.lose(RECOVERY_DATA)),
  lfs: (git) => (/^migrate (import|export)/.test(git.args.join(" ")) ? rewriteHistory(git) : undefined),
  "filter-branch": rewriteHistory,
  "filter-repo": rewriteHistory,
};
