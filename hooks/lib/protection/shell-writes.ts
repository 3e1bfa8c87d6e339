/** Tells a hand edit through the shell from a tool that writes its own file. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { aliasesOf, viaProject } from "../project/aliases.ts";
import { isFolder } from "../system/files.ts";
import type { Objection } from "../api/outcomes.ts";
import type { FileEffect, SimpleCommand } from "../shell/analysis.ts";
import { isKnown, names } from "../shell/words.ts";
import { filesBelow } from "../system/walk.ts";
import { judgeAnyChange, judgeHandEdit, type Rules, rulesOf } from "./changes.ts";
import { hookFileBelow } from "./hook-files.ts";
import type { ProtectContext } from "../../protect-files.ts";

/** These write what the command line tells them to. A bare redirection has no name. */
const TEXT_TOOLS = new Set([
  "",
  ...names(`: true echo printf cat tee sponge sed gsed awk gawk perl jq yq sd grep rg head tail tr cut sort uniq
    ed ex vi vim nvim nano patch truncate dd`),
]);
const INLINE_CODE =
  /^(?:node|bun|deno|python[\d.]*|ruby|php) (?:-\S+ )*(?:-[a-z]*[cepr]|--eval|eval|-)(?: |$)/;
const NOT_SEARCHED = new Set(["node_modules", ".git"]);

function isAuthored(command: SimpleCommand): boolean {
  const { name, words, stdin } = command;
  const runsInlineCode = INLINE_CODE.test(
    [name, ...words.slice(1, 5), words.length === 1 ? "-" : ""].join(" "),
  );
  if (!TEXT_TOOLS.has(name) && !runsInlineCode) return false;
  return (stdin?.from ?? []).every(isAuthored);
}

function isWrittenByHand({ kind, command, text }: FileEffect): boolean {
  // A patch from a file or a pipe may be anyone's work.
  if (command.name === "git") return kind === "edit" && !!command.stdin?.text && !command.stdin.from;
  // Cmdlets are not listed one by one. Text that the analysis cannot tell comes from a program.
  if (command.name === "pwsh") return kind === "edit" || isKnown(text ?? "");
  return isAuthored(command);
}

function isHandEdit(write: FileEffect, writes: FileEffect[]): boolean {
  const { kind, command, source, path } = write;
  // A project's own script that writes a file is that file's generator.
  if (kind === "delete" || kind === "move" || kind === "permissions" || command.script) return false;
  if (!source) return isWrittenByHand(write);
  const draft = writes.find((each) => each.path === source && !each.source && each.kind !== "move");
  if (draft) return isWrittenByHand(draft);
  // Putting back a copy of the same file is no edit.
  return existsSync(path) && !basename(source).includes(basename(path).replace(/(?<=.)\.\w+$/, ""));
}

function judgeRemovedFolder(folder: string, rules: Rules): Objection | undefined {
  if (!isFolder(folder)) return undefined;
  const hookFile = hookFileBelow(rules.project, folder);
  if (hookFile) return judgeAnyChange(hookFile, rules);
  if (!rules.isListed || NOT_SEARCHED.has(basename(folder))) return undefined;
  for (const { path: file } of filesBelow(folder, NOT_SEARCHED)) {
    if (rules.isListed(file) && !rules.isAllowed?.(file)) return judgeAnyChange(file, rules);
  }
  return undefined;
}

export async function judgeWrites(writes: FileEffect[], context: ProtectContext): Promise<Objection[]> {
  const rules = await rulesOf(context);
  return writes.flatMap((write) => {
    const { kind, named, command } = write;
    const path = viaProject(rules.project, write.path);
    // A change of modes across a tree is about something else.
    if (command.name === "mkdir" || (kind === "permissions" && command.parent)) return [];
    const removes = kind === "delete" || kind === "move";
    // Removing a link leaves its target alone. A partly known path is judged by what is known of it.
    const paths = !isKnown(path) ? [path] : removes ? [named, path] : aliasesOf(rules.project, named);
    const byHand = isHandEdit(write, writes);
    return paths.flatMap(
      (each) =>
        judgeAnyChange(each, rules) ??
        (removes ? judgeRemovedFolder(each, rules) : byHand ? judgeHandEdit(each, rules) : undefined) ??
        [],
    );
  });
}
