/** What stands for a secret in a call's output, and which calls that concerns. */
import { changesFile, type ToolCall } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { analysisOf } from "../../shell/analyse.ts";
import type { SimpleCommand } from "../../shell/analysis.ts";
import { isKnown } from "../../shell/words.ts";
import { readSmallText } from "../../system/files.ts";

type Shared = Pick<EventContext, "shared">;

export const HIDDEN = "[hidden-by-secret-guard]";

/** They print names, or files that the check before the call has judged. */
const PLAIN_READERS =
  /^(?:|cd|pwd|ls|tree|find|fd|wc|du|df|stat|file|which|date|test|\[|true|sleep|echo|printf|cat|head|tail|nl|sort|uniq|cut|tr|diff|sed|awk|jq|[ef]?grep|rg|mkdir|touch|cp|mv|rm)$/;
const PLAIN_GIT = /^(?:status|log|diff|show|blame|grep|branch|add|ls-files|rev-parse)$/;
/** What programs have printed: logs, and where the client keeps a long or a background command's output. */
const PRINTED = /\.(?:log|output)$|[\\/]tool-results[\\/]/;

function isPlain({ name, words, remote }: SimpleCommand): boolean {
  if (remote || words.some((word) => PRINTED.test(word) || !isKnown(word))) return false;
  return name === "git" ? PLAIN_GIT.test(words[1] ?? "") : PLAIN_READERS.test(name);
}

/** False for a call that only shows files, and so is not worth starting a process after. */
export async function mayShowSecrets(call: ToolCall, context: Shared): Promise<boolean> {
  if (changesFile(call)) return false;
  if ("path" in call) return PRINTED.test(call.path);
  if (call.kind !== "shell") return true;
  const { commands, gaps } = await analysisOf(context);
  return gaps.length > 0 || !commands.every(isPlain);
}

/** Without its brackets, which a shell or a pattern may have escaped. */
const count = (text = ""): number => text.split(HIDDEN.slice(1, -1)).length - 1;

/** Whether the call would put `HIDDEN` into a file or hand it to a program, where the real value belongs. */
export async function passesOnHidden(call: ToolCall, context: Shared): Promise<boolean> {
  if (count(JSON.stringify(call.input)) === 0) return false;
  if (call.kind === "edit") return count(call.newText) > count(call.oldText);
  if (call.kind === "write") return count(call.content) > count(readSmallText(call.path));
  if (call.kind === "notebook") return count(call.source) > 0;
  if (call.kind !== "shell") return call.kind === "other";
  const { effects } = await analysisOf(context);
  return effects.some(({ kind }) => kind !== "read") || mayShowSecrets(call, context);
}
