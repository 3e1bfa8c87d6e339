/** A quick look at a tool call, so that the shell parser is loaded only when the vault may be at stake. */
import { basename, relative } from "node:path";
import { changesFile, type HookEvent } from "../../lib/events.ts";
import { isInside, realPath } from "../../lib/paths.ts";
import type { Vault } from "../vault.ts";

const CHANGES_MANY =
  /\b(?:rm|rimraf|mv|shred|truncate|rsync|remove-item)\s|\b(?:sed|perl)\s.{0,200}?-\w*i|\s-delete\b/;
const NAMES_NO_FILE = /[*?$`{]|\b(?:find|xargs)\b|\s[.~/]+(?=$|[\s;&|)])/;

export function mayTouch({ call, cwd }: HookEvent<"PreToolUse">, { root, project }: Vault): boolean {
  if (changesFile(call)) return isInside(root, call.path) || isInside(realPath(root), realPath(call.path));
  if (call.kind !== "shell") return false;
  const command = call.command.toLowerCase();
  const mentions = (name: string): boolean => command.includes(name.toLowerCase());
  if (mentions(basename(root)) || mentions("raw/") || mentions("log.md") || isInside(root, cwd)) return true;
  if (!CHANGES_MANY.test(command)) return false;
  return NAMES_NO_FILE.test(command) || relative(project, root).split(/[\\/]/).some(mentions);
}
