import type { ToolCall } from "../api/events.ts";
import { ask, type Objection, strongest } from "../api/outcomes.ts";
import { resolveFrom } from "../system/paths.ts";
import { analyse } from "../shell/analyse.ts";
import { type Effect, type FileEffect, localWrites, type SimpleCommand } from "../shell/analysis.ts";
import { gitLine } from "../shell/git-line.ts";
import { gitRemovals } from "../shell/git-removals.ts";
import { bypassOf } from "./bypasses.ts";
import type { ProtectContext } from "../../protect-files.ts";

/** Files that git is told by name to take from another revision. Going back to HEAD undoes a change. */
function gitCheckouts(effect: Effect): FileEffect[] {
  if (!("git" in effect) || effect.git.action !== "revert" || effect.command.remote) return [];
  const { source = "HEAD", pathspecs } = effect.git;
  const paths = source === "HEAD" ? [] : pathspecs.map((each) => resolveFrom(effect.folder, each));
  return paths.map((path) => ({ kind: "overwrite", command: effect.command, path, named: path }));
}

const CHANGES_TREE = /^(?:checkout|switch|restore|reset|stash|clean|merge|pull|rebase|revert|cherry-pick)$/;

function mayChangeTree(command: SimpleCommand): boolean {
  return command.name === "git" && CHANGES_TREE.test(gitLine(command).verb);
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
  const writes = [
    ...localWrites(analysis),
    ...gitRemovals(analysis),
    ...analysis.effects.flatMap(gitCheckouts),
  ];
  const objections =
    writes.length > 0 ? await (await import("./shell-writes.ts")).judgeWrites(writes, context) : [];
  if (analysis.commands.some(mayChangeTree))
    objections.push(...(await import("./git-moves.ts")).judgeGitMoves(analysis, context.project));
  return strongest([
    ...objections,
    ...bypasses.map((what) => ask(`${what} That is for the person to decide.`)),
  ]);
}
