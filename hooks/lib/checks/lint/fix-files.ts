/** Writes the linters' fixes back, before the formatter and the checks see the files. */
import { changesFile, type HookEvent } from "../../api/events.ts";
import type { EventContext } from "../../api/hook.ts";
import { MAIN_AGENT } from "../../changes/ledger.ts";
import { maskSecrets } from "../../changes/masks.ts";
import { rewriteFile } from "../../changes/track.ts";
import { versionStore } from "../../changes/versions.ts";
import { contentId, holdsOthersWork, isAsAgentLeftIt, readWrites, saveWrite } from "../../changes/writes.ts";
import { OWNER_MAY_WRITE, readBytes, statOf } from "../../system/files.ts";
import { projectPath } from "../../project/project.ts";
import type { CheckRun } from "../check.ts";
import { hasLateRun } from "../check-state.ts";
import { type GitStanding, gitStates, stage } from "../format/git-state.ts";
import type { LintInput } from "./service.ts";

export interface Fix {
  path: string;
  from: string;
  to: string;
}

function isEditedBy(event: HookEvent, path: string, project: string): boolean {
  return (
    "calls" in event &&
    event.calls.some((call) => changesFile(call) && !call.failed && projectPath(project, call.path) === path)
  );
}

/** After a batch, the files that it edited. At the gate, or after a late run, all that this agent has written. */
export function fixable({ check, event, changes, atGate }: CheckRun, project: string): LintInput["changes"] {
  const takesAll = atGate || hasLateRun(check, event, project);
  const writes = new Map(readWrites(event.sessionId).map((write) => [write.path, write]));
  return changes
    .filter(
      ({ path, steps }) =>
        (takesAll ? (event.subagent?.id ?? MAIN_AGENT) in steps : isEditedBy(event, path, project)) &&
        (statOf(path)?.mode ?? 0) & OWNER_MAY_WRITE,
    )
    .flatMap(({ path, byCommand, byOthers, beforeVersion }) => {
      // A file that the agent created stays new, even with the person's lines in it.
      if (!byCommand) return { path, beforeVersion: byOthers ?? beforeVersion };
      // Only a recorded write tells the agent's lines from a program's output, a moved file or the person's save.
      const write = writes.get(path);
      const before = write && isAsAgentLeftIt(write) && !holdsOthersWork(write) ? write.before : undefined;
      if (before === undefined) return [];
      return {
        path,
        beforeVersion: versionStore(project).ofText(path, before && before.replace(/^\uFEFF/, "")),
      };
    });
}

async function applyFix(
  { path, from, to }: Fix,
  state: GitStanding,
  event: HookEvent,
  context: EventContext,
): Promise<void> {
  const before = readBytes(path);
  const mark = before?.toString().startsWith("\uFEFF") && !from.startsWith("\uFEFF") ? "\uFEFF" : "";
  if (!before?.equals(Buffer.from(mark + from)) || state === "committed") return;
  const first = contentId(path);
  if (!(await rewriteFile(event, context, { path, before, after: Buffer.from(mark + to) }))) return;
  if (state === "staged") stage(path);
  // The formatter has to take the fix for the agent's own write.
  const { sessionId, subagent } = event;
  const waiting = readWrites(sessionId).find((write) => write.path === path);
  const fresh = { path, project: context.project, agent: subagent?.id, byEditTool: true, first };
  if (waiting || !isEditedBy(event, path, context.project))
    saveWrite(sessionId, {
      ...(waiting ?? { ...fresh, before: maskSecrets(path, mark + from) }),
      last: contentId(path),
    });
}

export async function applyFixes(fixes: Fix[], event: HookEvent, context: EventContext): Promise<void> {
  const stateOf = gitStates(fixes.map(({ path }) => path));
  for (const fix of fixes) await applyFix(fix, stateOf(fix.path), event, context);
}
