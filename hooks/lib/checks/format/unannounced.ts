/** For a script that is wired to Stop but not to PreToolUse: the agent's writes, by the client's transcript. */
import { projectPath } from "../../changes/edits.ts";
import { MAIN_AGENT } from "../../changes/ledger.ts";
import { sessionChanges } from "../../changes/session-changes.ts";
import { transcriptWindows } from "../../changes/transcript.ts";
import type { HookEvent } from "../../api/events.ts";
import type { Target } from "./format-file.ts";
import { committedText } from "./git-state.ts";
import { readCommand } from "./shell-writes.ts";

const MAX_CALLS = 200;

export async function unannouncedWrites(event: HookEvent, project: string): Promise<Target[]> {
  const { changes, turnStart } = await sessionChanges(event.sessionId, project);
  const due = changes.filter(
    ({ steps, undone, formattedAt = 0 }) =>
      !undone && (steps[MAIN_AGENT] ?? 0) > Math.max(turnStart, formattedAt),
  );
  if (due.length === 0 || !event.transcriptPath) return [];
  const written = new Set<string | undefined>();
  for (const { command } of transcriptWindows(event.transcriptPath, 0).slice(-MAX_CALLS)) {
    // The command of an edit tool's call is its file.
    const isEdit = due.some(({ path }) => path === command);
    const paths = isEdit ? [command] : (await readCommand({ shell: "bash", command }, event.cwd)).paths;
    for (const path of paths) written.add(projectPath(project, path));
  }
  return due
    .filter(({ path }) => written.has(path))
    .map(({ path, before }) => ({
      path,
      byEditTool: false,
      before: () => (before() === undefined ? committedText(path) : before()),
    }));
}
