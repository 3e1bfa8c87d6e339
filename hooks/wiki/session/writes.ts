/** The files that a tool call would change, and how. */
import { basename, resolve } from "node:path";
import { changesFile, type HookEvent, type ToolCall } from "../../lib/events.ts";
import { readText } from "../../lib/files.ts";
import { realPath } from "../../lib/paths.ts";
import { type Analysis, type FileEffectKind, localWrites } from "../../lib/shell/analysis.ts";
import { parseArguments } from "../../lib/shell/arguments.ts";
import { isKnown } from "../../lib/shell/words.ts";
import { LOG_FILE } from "../vault.ts";
import { plainText } from "../wording.ts";

export interface Write {
  /** Absolute, with symlinks resolved. */
  path: string;
  kind: FileEffectKind;
}

function onlyAppends(call: ToolCall & { path: string }): boolean {
  const before = plainText(readText(call.path) ?? "");
  if (call.kind === "write") return plainText(call.content).startsWith(before.trimEnd());
  if (call.kind !== "edit") return false;
  const after = before[call.replaceAll ? "replaceAll" : "replace"](
    plainText(call.oldText),
    () => call.newText,
  );
  return plainText(after).startsWith(before.trimEnd());
}

/** Git may put a source back as it was committed, which is how an altered one is mended. */
function gitWrites({ commands, effects }: Analysis): Write[] {
  const removals = commands.flatMap(({ name, words, cwd, remote }) => {
    if (name !== "git" || words[1] !== "rm" || remote) return [];
    const { operands, has } = parseArguments(words.slice(2));
    return has("--cached -n --dry-run") ? [] : operands.map((operand) => resolve(cwd, operand));
  });
  const reverts = effects.flatMap((effect) =>
    "git" in effect && effect.git.action === "revert"
      ? effect.git.pathspecs.map((each) => resolve(effect.folder, each))
      : [],
  );
  const writes = (paths: string[], kind: FileEffectKind): Write[] =>
    paths.filter(isKnown).map((path) => ({ path: realPath(path), kind }));
  return [
    ...writes(removals, "delete"),
    ...writes(
      reverts.filter((path) => basename(path) === LOG_FILE),
      "edit",
    ),
  ];
}

export async function writesOf({ call, cwd }: HookEvent<"PreToolUse">): Promise<Write[]> {
  if (changesFile(call)) return [{ path: realPath(call.path), kind: onlyAppends(call) ? "append" : "edit" }];
  if (call.kind !== "shell") return [];
  const { analyse } = await import("../../lib/shell/analyse.ts");
  const analysis = await analyse(call, cwd);
  const writes = localWrites(analysis).filter(
    ({ kind, command }) => kind !== "permissions" && command.name !== "touch",
  );
  return [...writes, ...gitWrites(analysis)];
}
