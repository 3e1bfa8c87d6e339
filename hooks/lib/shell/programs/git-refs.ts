/** The git subcommands that change refs and history. */
import { parseArguments } from "../arguments.ts";
import { printListing } from "./git-queries.ts";
import type { GitCall, Subcommands } from "./git.ts";

const EARLY_EXPIRY = /^(--prune|gc\.\w+Expire\w*)=(now|all|0|\d+\W(second|minute|hour))/i;

function loseRecoveryData({ call }: GitCall): void {
  call.lose({
    what: "git's record of dropped commits and stashes, which is the only way to get them back",
    instead: "Run plain `git gc`, which keeps them for some weeks.",
  });
}

function rewriteHistory({ call, args }: GitCall): void {
  if (args.includes("--dry-run") || args.includes("--analyze")) return;
  call.lose({
    what: "the repository's present history",
    instead: "Rewrite a fresh clone, and keep this one.",
  });
}

function push(git: GitCall): void {
  const { operands, has } = git.parse("-o --push-option --repo --receive-pack");
  const configured = git.settings.flatMap((setting) => /^remote\..+\.push=(.*)/.exec(setting)?.[1] ?? []);
  const refspecs = operands.length > 1 ? operands.slice(1) : configured;
  if (has("-n --dry-run")) return;
  if (has("-d --delete --prune") || refspecs.some((refspec) => /^\+?:./.test(refspec))) {
    git.call.lose({
      what: "a branch or tag on the remote",
      instead: "Leave it there, or let the person delete it.",
    });
  } else if (
    has("-f --force --force-with-lease --mirror") ||
    refspecs.some((refspec) => refspec.startsWith("+"))
  ) {
    git.call.lose({
      what: "the commits on the remote that the forced push replaces",
      instead: "Push without force, after a pull, or push to a new branch.",
    });
  } else {
    for (const refspec of refspecs.length > 0 ? refspecs : ["HEAD"])
      git.note({ step: "keep", revision: refspec.split(":")[0]! });
  }
}

function branch(git: GitCall): void {
  const valued = "-u --set-upstream-to --contains --format --sort --points-at";
  const { operands, options, has } = git.parse(valued);
  const [first, second] = operands;
  const isForced = has("-f --force -D -M -C");
  if (has("-d -D --delete")) {
    // Without force git refuses to lose anything, and a remote-tracking branch can be fetched again.
    if (!isForced || has("-r --remotes")) return;
    for (const name of operands) git.change({ action: "move-branch", branch: name });
  } else if (has("-m -M -c -C --move --copy")) {
    if (isForced && first)
      git.change({ action: "move-branch", branch: second ?? first, to: second ? first : "HEAD" });
  } else if (first === undefined || has("--list --merged --no-merged")) printListing(git, "branch");
  else if (options.every(([name]) => /^(-f|--force|-t|--(no-)?track)$/.test(name))) {
    if (isForced) git.change({ action: "move-branch", branch: first, to: second ?? "HEAD" });
    git.note({ step: "keep", revision: second ?? "HEAD", as: first });
  }
}

export const REF_SUBCOMMANDS: Subcommands = {
  push,
  branch,
  fetch(git) {
    const { operands, has } = git.parse("--depth -j");
    for (const [, plus, from, to] of operands
      .slice(1)
      .map((word) => /^(\+?)([^:*]+):(?:refs\/heads\/)?(.+)/.exec(word) ?? [])) {
      if (to && (plus || has("-f --force")))
        git.change({ action: "move-branch", branch: to, to: `${operands[0]}/${from}` });
    }
  },
  merge(git) {
    const { operands } = git.parse("-m -s -X -F");
    for (const revision of operands) git.note({ step: "keep", revision });
  },
  tag(git) {
    const { operands, has } = git.parse("-m -F -u");
    if (operands.length > 0 && !has("-d --delete -l --list"))
      git.note({ step: "keep", revision: operands[1] ?? "HEAD" });
  },
  "update-ref"(git) {
    const { operands, has } = git.parse("-m");
    const [ref = "", to] = operands;
    const name = /^refs\/heads\/(.+)/s.exec(ref)?.[1];
    if (ref === "refs/stash") git.change({ action: "drop-stash" });
    else if (name || ref === "HEAD")
      git.change({ action: "move-branch", branch: name, to: has("-d") ? undefined : to });
  },
  rebase({ call, args, folder }) {
    for (const text of parseArguments(args, { valued: "-x --exec" }).values("-x --exec"))
      call.script(text, { cwd: folder });
  },
  bisect: ({ call, args, folder }) =>
    args[0] === "run" ? call.run(args.slice(1), { cwd: folder }) : undefined,
  reflog(git) {
    const { operands, has } = git.parse();
    const forgets =
      operands[0] === "expire"
        ? has("--expire --expire-unreachable")
        : /^(delete|drop)$/.test(operands[0] ?? "");
    if (forgets && !has("-n --dry-run")) loseRecoveryData(git);
  },
  gc(git) {
    if ([...git.args, ...git.settings].some((word) => EARLY_EXPIRY.test(word))) loseRecoveryData(git);
  },
  prune: (git) => (git.parse().has("-n --dry-run") ? undefined : loseRecoveryData(git)),
  lfs: (git) => (/^migrate (import|export)/.test(git.args.join(" ")) ? rewriteHistory(git) : undefined),
  "filter-branch": rewriteHistory,
  "filter-repo": rewriteHistory,
};
