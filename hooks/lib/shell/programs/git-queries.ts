/** Git commands whose output may become another command's targets. */
import { locate } from "../locate.ts";
import type { GitCall, Subcommands } from "./git.ts";

// Git is really run for these, so every option has to be one that only chooses and formats a list.
const LISTING_OPTION =
  /^(-[zomdciarv]+|--(others|modified|deleted|cached|staged|ignored|exclude-standard|directory|name-only|diff-filter=\w+|(no-)?merged(=.*)?|list|show-current|format=.*|sort=.*|abbrev-ref|short|porcelain|all|remotes|(absolute-)?git-(dir|common-dir|path))|--)$/;

const SEARCH_OPTION = /^-(?:[lzwiIEFPe]+|-|-files-with-matches|-name-only|-untracked)$/;

export function printListing({ call, verb, args, ask }: GitCall): void {
  const allowed = verb === "grep" ? SEARCH_OPTION : LISTING_OPTION;
  const isListing = args.every((word) => !word.startsWith("-") || allowed.test(word));
  if (call.command.stdout.to === "shown" || !isListing) return;
  // A search that finds nothing fails, as a faulty one does, but only then are there files without a match.
  const findsNothing = (): boolean =>
    verb === "grep" &&
    call.pass.effects.length + call.pass.gitSteps.length === 0 &&
    !!ask(verb, "-L", ...args);
  const text = call.ifNeeded(
    () => ask("-c", "color.ui=never", verb, ...args) ?? (findsNothing() ? "" : undefined),
  );
  // Lists with NULs between their items are simulated as lines.
  if (text !== undefined) call.print(text.replaceAll("\0", "\n"));
}

export const QUERY_SUBCOMMANDS: Subcommands = {
  "ls-files": printListing,
  "for-each-ref": printListing,
  grep: printListing,
  "rev-parse"(git) {
    const root = git.args.join() === "--show-toplevel" ? git.root() : undefined;
    if (root === undefined) return printListing(git);
    git.call.print(`${root}\n`);
    return true;
  },
  diff(git) {
    const { operands, options, values } = git;
    for (const word of values("--output")) git.call.affect("overwrite", locate(git.folder, word));
    const { stdout } = git.call.command;
    if (git.args.includes("--name-only")) return printListing(git);
    const isPatch =
      stdout.to === "file" &&
      !stdout.path.startsWith("/dev/") &&
      options.every(([name]) => name === "--binary");
    if (isPatch) git.note({ step: "patch", paths: git.paths(operands.filter((word) => word !== "HEAD")) });
  },
};
