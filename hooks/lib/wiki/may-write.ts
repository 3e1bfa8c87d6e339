/** A quick look at a tool call, so that the shell parser is loaded only when a file may change. */
import { basename } from "node:path";
import { changesFile, type HookEvent } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { isInside, realPath } from "../system/paths.ts";
import type { Vault } from "./vault.ts";
import type { VaultWrite } from "./writes.ts";

/** A link or a variable can lead any of these into the vault, whatever the path looks like. */
const MAY_WRITE =
  />(?!&\d|\s*\/dev\/null)|\b(?:rm|rimraf|unlink|mv|cp|ln|tee|dd|shred|truncate|rsync|sed|awk|perl|patch|sponge|clean|delete|sh|bash|source)\b/;

function mayWrite({ call, cwd }: HookEvent<"PreToolUse">, { root }: Vault): boolean {
  if (changesFile(call)) return isInside(root, call.path) || isInside(realPath(root), realPath(call.path));
  if (call.kind !== "shell") return false;
  if (call.shell === "powershell" || isInside(root, cwd) || MAY_WRITE.test(call.command)) return true;
  const command = call.command.toLowerCase();
  return [basename(root).toLowerCase(), "raw/", "log.md"].some((name) => command.includes(name));
}

/** What a tool call would change in the vault. */
export async function writesTo(
  vault: Vault,
  event: HookEvent<"PreToolUse">,
  context: EventContext,
): Promise<VaultWrite[]> {
  return mayWrite(event, vault) ? (await import("./writes.ts")).vaultWrites(vault, event.call, context) : [];
}
