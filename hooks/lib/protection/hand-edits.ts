/** Tells a hand edit through the shell from a tool that writes its own file. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { FileEffect, SimpleCommand } from "../shell/analysis.ts";
import { isKnown, names } from "../shell/words.ts";

/** These write what the command line tells them to. A bare redirection has no name. */
const TEXT_TOOLS = new Set([
  "",
  ...names(`: true echo printf cat tee sponge sed gsed awk gawk perl jq yq sd grep rg head tail tr cut sort uniq
    ed ex vi vim nvim nano patch apply_patch applypatch truncate dd`),
]);
const INLINE_CODE =
  /^(?:node|bun|deno|python[\d.]*|ruby|php) (?:-\S+ )*(?:-[a-z]*[cepr]|--eval|eval|-)(?: |$)/;

function writesGivenText(command: SimpleCommand): boolean {
  const { name, words, stdin } = command;
  const runsInlineCode = INLINE_CODE.test(
    [name, ...words.slice(1, 5), words.length === 1 ? "-" : ""].join(" "),
  );
  if (!TEXT_TOOLS.has(name) && !runsInlineCode) return false;
  return (stdin?.from ?? []).every(writesGivenText);
}

function isWrittenByHand({ kind, command, text }: FileEffect): boolean {
  // Only a patch in a heredoc is the agent's own writing.
  if (command.name === "git") return kind === "edit" && !!command.stdin?.text && !command.stdin.from;
  // In PowerShell, text that the analysis does not know is taken to be a program's output.
  if (command.name === "pwsh") return kind === "edit" || isKnown(text ?? "");
  return writesGivenText(command);
}

export function isHandEdit(write: FileEffect, writes: FileEffect[]): boolean {
  const { kind, command, source, path } = write;
  // A project's own script that writes a file is that file's generator.
  if (kind === "delete" || kind === "move" || kind === "permissions" || command.script) return false;
  if (!source) return isWrittenByHand(write);
  const earlier = writes.find((each) => each.path === source && !each.source && each.kind !== "move");
  if (earlier) return isWrittenByHand(earlier);
  // Putting back a copy of the same file is no edit.
  return existsSync(path) && !basename(source).includes(basename(path).replace(/(?<=.)\.\w+$/, ""));
}
