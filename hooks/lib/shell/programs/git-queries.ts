/** Git commands whose output may become another command's targets. */
import { readGit } from "../git-answers.ts";
import { locate } from "../locate.ts";
import { isKnown } from "../words.ts";
import type { GitCall, Subcommands } from "./git.ts";

// Git is really run for these, so every option has to be one that only chooses and formats a list.
const LISTING_OPTION =
  /^(-[zomdciarv]+|--(others|modified|deleted|cached|staged|ignored|exclude-standard|directory|name-only|diff-filter=\w+|(no-)?merged(=.*)?|list|show-current|format=.*|sort=.*|abbrev-ref|short|porcelain|all|remotes)|--)$/;

export function askGit({ call, folder }: GitCall, args: string[]): string | undefined {
  const canAsk = !call.command.remote && isKnown(folder + args.join("")) && call.origin(folder) === folder;
  return canAsk ? readGit(folder, args) : undefined;
}

export function printListing(git: GitCall, subcommand: string): void {
  const { call, args } = git;
  const isListing = args.every((word) => !word.startsWith("-") || LISTING_OPTION.test(word));
  if (call.command.stdout.to === "shown" || !isListing) return;
  const text = call.ifNeeded(() => askGit(git, ["-c", "color.ui=never", subcommand, ...args]));
  // Lists with NULs between their items are simulated as lines.
  if (text !== undefined) call.print(text.replaceAll("\0", "\n"));
}

export const QUERY_SUBCOMMANDS: Subcommands = {
  "ls-files": (git) => printListing(git, "ls-files"),
  "for-each-ref": (git) => printListing(git, "for-each-ref"),
  "rev-parse"(git) {
    const root = git.args.join() === "--show-toplevel" ? git.root() : undefined;
    if (root === undefined) return printListing(git, "rev-parse");
    git.call.print(`${root}\n`);
    return true;
  },
  diff(git) {
    const { operands, options, values } = git.parse("--output");
    for (const word of values("--output")) git.call.affect("overwrite", locate(git.folder, word));
    const { stdout } = git.call.command;
    if (git.args.includes("--name-only")) return printListing(git, "diff");
    const isPatch =
      stdout.to === "file" &&
      !stdout.path.startsWith("/dev/") &&
      options.every(([name]) => name === "--binary");
    if (isPatch) git.note({ step: "patch", paths: git.paths(operands.filter((word) => word !== "HEAD")) });
  },
};
