/** How the client reads an entry's `if`. */
import { commandMatches, parseRule, pathMatches } from "../../../hooks/lib/project/permission-rule.ts";
import { analyse } from "../../../hooks/lib/shell/analyse.ts";
import type { SimpleCommand } from "../../../hooks/lib/shell/analysis.ts";
import { isKnown } from "../../../hooks/lib/shell/words.ts";
import type { Payload } from "../client/run-entry.ts";

// The client's own reading of a command stops at these.
const OPAQUE_WRAPPERS = /^(\w*sh|eval|find|npm|npx|pnpm|yarn|make|source|\.)$/;

function isSeen({ parent }: SimpleCommand): boolean {
  return !parent || (!OPAQUE_WRAPPERS.test(parent.name) && isSeen(parent));
}

async function lineMatches(pattern: string, command: string, cwd: string): Promise<boolean> {
  const { commands } = await analyse({ shell: "bash", command }, cwd);
  return commands
    .filter(isSeen)
    .some(({ words }) => commandMatches(pattern, words.join(" ")) || !isKnown(words[0] ?? ""));
}

/** Whether an entry's `if` lets it run. */
export async function conditionHolds(rule: string, payload: Payload): Promise<boolean> {
  const { tool, pattern } = parseRule(rule) ?? {};
  const { command, file_path, notebook_path } = (payload.tool_input ?? {}) as Record<string, string>;
  const { cwd } = payload;
  if (!tool || tool !== payload.tool_name) return false;
  if (!pattern || pattern === "*") return true;
  // The client runs the hook for a command that it cannot parse.
  if (command !== undefined) return lineMatches(pattern, command, cwd).catch(() => true);
  const path = file_path ?? notebook_path;
  return path !== undefined && pathMatches(pattern, path, cwd, [cwd]);
}
