/** What a tool other than the shell would lose. Each call is judged as the command that would do the same. */
import { existsSync } from "node:fs";
import type { ToolCall } from "../api/events.ts";
import { currentBranch } from "../project/git-head.ts";
import { clientWorktree } from "../project/project.ts";
import { repositoryRoot } from "../project/working-tree.ts";
import { analyse } from "../shell/analyse.ts";
import type { Analysis, Loss } from "../shell/analysis.ts";
import { shellQuote } from "../system/command-line.ts";
import { isFolder } from "../system/files.ts";
import { toPosix } from "../system/paths.ts";
import type { Finding } from "./classify/finding.ts";
import { dropsMostUnsaved, overwriteBy } from "./overwrites.ts";

export interface Assessed {
  analysis: Analysis;
  findings: Finding[];
}

type Classify = (analysis: Analysis) => Promise<Finding[]>;

/** The plans and memory that the client has the agent keep, and rewrite as it goes. */
const AGENT_NOTES = /\/\.claude\/(?:plans|agent-memory[^/]*|projects\/[^/]+\/memory)\//;

async function assessCommand(command: string, cwd: string, classify: Classify): Promise<Assessed> {
  const analysis = await analyse({ shell: "bash", command }, cwd);
  return { analysis, findings: await classify(analysis) };
}

/** What takes only a part of the unsaved text is no loss, but keeps its `files`, so that a copy is saved. */
async function assessEdit(
  call: ToolCall & { path: string },
  cwd: string,
  classify: Classify,
): Promise<Assessed | undefined> {
  const overwrite = existsSync(call.path) && overwriteBy(call);
  if (!overwrite) return undefined;
  const path = toPosix(call.path);
  const assessed = await assessCommand(`: > ${shellQuote(path)}`, cwd, classify);
  const losses = assessed.findings.filter(({ severity }) => severity !== "none");
  if (losses.length === 0 || (!AGENT_NOTES.test(path) && dropsMostUnsaved(overwrite))) return assessed;
  return { ...assessed, findings: losses.map((loss) => ({ ...loss, severity: "none" })) };
}

/** The client removes the branch of its own worktree as well. One that a WorktreeCreate hook made may be anywhere. */
function worktreeRemoval({ input }: ToolCall, cwd: string): string | undefined {
  const own = clientWorktree(cwd);
  const root = own?.root ?? repositoryRoot(cwd);
  if (!root || isFolder(`${root}/.git`) || input.action !== "remove" || input.discard_changes !== true)
    return undefined;
  const git = `git -C ${shellQuote(toPosix(own?.main ?? root))}`;
  const branch = own && currentBranch(root);
  const removal = `${git} worktree remove --force ${shellQuote(toPosix(root))}`;
  return branch ? `${removal}; ${git} branch -D ${shellQuote(branch)}` : removal;
}

/** Undefined for a call that destroys nothing. */
export async function assessTool(
  call: ToolCall & { loss?: Loss },
  cwd: string,
  classify: Classify,
): Promise<Assessed | undefined> {
  if ("path" in call) return assessEdit(call, cwd, classify);
  if (!call.loss) {
    const command = worktreeRemoval(call, cwd);
    return command ? assessCommand(command, cwd, classify) : undefined;
  }
  const analysis = await analyse({ shell: "bash", command: shellQuote(call.tool) }, cwd);
  analysis.effects.push({ kind: "drop", command: analysis.commands[0]!, ...call.loss });
  return { analysis, findings: await classify(analysis) };
}
