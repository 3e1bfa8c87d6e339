import { resolve } from "node:path";
import type { ToolCall } from "../lib/events.ts";
import { ask, type Objection, strongest } from "../lib/outcomes.ts";
import { analyse } from "../lib/shell/analyse.ts";
import { type FileEffect, localWrites, type SimpleCommand } from "../lib/shell/analysis.ts";
import { parseArguments } from "../lib/shell/arguments.ts";
import { gitLine } from "../lib/shell/git-line.ts";
import { bypassOf } from "./bypasses.ts";
import type { ProtectContext } from "./protect-files.ts";

/** The analysis lists only what git could not bring back. */
function gitRemovals(command: SimpleCommand): FileEffect[] {
  if (command.name !== "git" || command.remote) return [];
  const { verb, args, folder } = gitLine(command);
  const { operands, has } = parseArguments(args);
  if (verb !== "rm" || has("--cached -n --dry-run")) return [];
  return operands
    .map((word) => resolve(folder, word))
    .map((path) => ({ kind: "delete", command, path, named: path }));
}

export async function judgeCommand(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  context: ProtectContext,
): Promise<Objection | undefined> {
  const analysis = await analyse(call, cwd);
  const exported = analysis.commands.flatMap(({ name, words }) => (name === "export" ? words : []));
  const bypasses = analysis.commands.flatMap((command) =>
    command.script ? [] : (bypassOf(command, exported) ?? []),
  );
  const writes = [...localWrites(analysis), ...analysis.commands.flatMap(gitRemovals)];
  const objections =
    writes.length > 0 ? await (await import("./shell-writes.ts")).judgeWrites(writes, context) : [];
  return strongest([
    ...objections,
    ...bypasses.map((what) => ask(`${what} That is for the person to decide.`)),
  ]);
}
