/** A command line that names the project by its absolute path, as it has to read to run in the sandbox. */
import { isAbsolute, relative, resolve } from "node:path";
import type { ShellCall } from "../shell/analysis.ts";
import { shellQuote } from "../system/command-line.ts";
import { isInside, toPosix } from "../system/paths.ts";
import { mentionsOf, sandboxCommand, type Trees } from "../system/sandbox-paths.ts";

/** The client prompts when one of these, or a redirection, is given a path outside the project. */
const CHECKED_PROGRAMS =
  `ls cat head tail [ef]?grep rg find wc sed awk sort uniq diff cmp comm stat file jq git
  mkdir touch rm rmdir mv cp tee cut paste column nl tac rev fold pr fmt (?:un)?expand tsort numfmt
  od hexdump strings base64 (?:md5|sha1|sha256)sum`.split(/\s+/);
const COMMAND_START = /(?:^|[;&|(\n])\s*(?:(?:if|then|else|while|do|[!{]|timeout \w+|\w+=[\w.-]*)\s+)*/;
const PATH_CHECKED = new RegExp(
  String.raw`(?:${COMMAND_START.source}(?:${CHECKED_PROGRAMS.join("|")})\s(?:[^;&|\n]*[\s"'])?|[<>]\s*["']?)$`,
);
const LEADING_CD = /^(\s*cd\s+)("[^"$`\\]+"|'[^']+'|(?:[\w./@+\u0080-\uffff-]|\\.)+)(\s*(?:&&|;|\n|$))/;
/** After one of these, a relative path may mean something else. */
const CHANGES_FOLDER = /\b(?:cd|pushd|popd)\b|\s-C\s+(?:[^\0]|.*\0.*\0)|-execdir|<</s;

/** Spells the sandbox's paths from `cwd` where that is certain to mean the same, so that they need no prompt. */
function withRelativePaths(tree: string, command: string, cwd: string): string {
  const from = (path: string): string =>
    toPosix(relative(cwd, path))
      .replace(/^(?!\.\.(?:\/|$))/, "./")
      .replace(/\/$/, "");
  const [whole, cd, target, end] = LEADING_CD.exec(command) ?? [];
  if (whole && target && !target.startsWith("-")) {
    const named = /^["']/.test(target) ? target.slice(1, -1) : target.replace(/\\(.)/g, "$1");
    const folder = resolve(cwd, named);
    if (!isInside(tree, folder) || (end!.trim() !== "&&" && folder !== cwd && command !== whole))
      return command;
    const rest = withRelativePaths(tree, command.slice(whole.length), folder);
    if (!isAbsolute(named)) return whole + rest;
    // The client prompts for a `cd` before git or a write, so one that goes nowhere is dropped.
    return folder === cwd && rest.trim() ? rest.trimStart() : `${cd}${shellQuote(from(folder))}${end}${rest}`;
  }
  const mentions = mentionsOf(tree);
  if (CHANGES_FOLDER.test(command.replace(mentions, "\0"))) return command;
  return command.replace(mentions, (path, at: number) =>
    PATH_CHECKED.test(command.slice(0, at)) ? from(tree) : path,
  );
}

/** `cwd` is in the sandbox. Unless the session's shell moves there by itself, the command begins by doing so. */
export function commandInSandbox(
  trees: Trees,
  { shell, command }: ShellCall,
  cwd: string,
  movesShell: boolean,
): string {
  const moved = sandboxCommand(trees, { shell, command });
  if (!isInside(trees.tree, cwd)) return moved;
  if (shell === "powershell")
    return `Set-Location -LiteralPath '${cwd.replaceAll("'", "''")}' -ErrorAction Stop\n${moved}`;
  if (!movesShell) return `cd ${shellQuote(toPosix(cwd))} || exit\n${moved}`;
  return mentionsOf(trees.tree).test(moved) ? withRelativePaths(trees.tree, moved, cwd) : moved;
}
