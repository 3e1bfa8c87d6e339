/** What stands for a secret in a call's output, and which calls that concerns. */
import { changesFile, type ToolCall } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { analysisOf } from "../../shell/analyse.ts";
import type { SimpleCommand } from "../../shell/analysis.ts";
import { isKnown } from "../../shell/words.ts";
import { readSmallText } from "../../system/files.ts";

type Shared = Pick<EventContext, "shared">;

export const HIDDEN = "[hidden-by-secret-guard]";

/** From the least to the most that a call may show. The files are those that the check before it has judged. */
const SHOWN = ["names", "files", "anything"] as const;
type Shown = (typeof SHOWN)[number];

const LISTERS =
  /^(?:|cd|pwd|ls|tree|find|fd|wc|du|df|stat|which|test|\[|true|sleep|mkdir|touch|rm|git (?:status|add|ls-files|rev-parse))$/;
const READERS =
  /^(?:file|date|echo|printf|cat|head|tail|nl|sort|uniq|cut|tr|diff|sed|awk|jq|[ef]?grep|rg|cp|mv|git (?:log|diff|show|blame|grep|branch))$/;
/** The options with which a lister quotes a file: `wc --files0-from`, `git status -v`, `git add -p`. */
const QUOTES_FILE = /^(?:.* -\S*from|git .* -(?:[a-zA-Z]*[vpei]|-(?:v|pa|e|int)))/s;
/** What programs have printed: logs, and where the client keeps a long or a background command's output. */
const PRINTED = /\.(?:log|output)$|[\\/]tool-results[\\/]/;
/** A program such as `build/test` only has the name of one in the lists. */
const OWN_PROGRAM = /^(?!(?:\/usr)?\/bin\/[^/]+$).*[\\/]/;

function shownBy({ name, words, remote, stdin }: SimpleCommand): Shown {
  if (remote || OWN_PROGRAM.test(words[0] ?? "")) return "anything";
  if (words.some((word) => PRINTED.test(word) || !isKnown(word))) return "anything";
  const program = name === "git" ? `git ${words[1]}` : name;
  if (!LISTERS.test(program)) return READERS.test(program) ? "files" : "anything";
  // In zsh, `< file` by itself prints the file.
  return stdin?.file || QUOTES_FILE.test([name, ...words.slice(1)].join(" ")) ? "files" : "names";
}

/** The most that a call's output may show. */
export async function mayShow(call: ToolCall, context: Shared): Promise<Shown> {
  if (changesFile(call)) return "names";
  if ("path" in call) return PRINTED.test(call.path) ? "anything" : "files";
  if (call.kind !== "shell") return "anything";
  const { commands, gaps } = await analysisOf(context);
  const shown = gaps.length > 0 ? ["anything"] : commands.map(shownBy);
  // An error may quote a word, and an expanded one can be a variable's value or a file's text.
  // PowerShell's `ls` also lists variables and registry keys, with their values.
  if (/[$`]/.test(call.command) || call.shell === "powershell") shown.push("files");
  return SHOWN.findLast((each) => shown.includes(each)) ?? "names";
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
  return effects.some(({ kind }) => kind !== "read") || (await mayShow(call, context)) === "anything";
}
