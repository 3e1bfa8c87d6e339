import type { HookEvent } from "../api/events.ts";
import type { AnyHook, EventContext, Hook } from "../api/hook.ts";
import { analysisOf } from "../shell/analyse.ts";

async function beforeCall(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  context: EventContext,
): Promise<void> {
  const { call } = event;
  if (context.decision === "deny") return;
  if (call.kind !== "shell") return (await import("./provenance.ts")).expectEdit(event);
  const analysis = await analysisOf(context).catch(() => {});
  if (analysis?.effects.some(({ kind }) => kind !== "read"))
    (await import("./provenance.ts")).expectShellWrites(event, analysis);
}

async function afterCall(event: HookEvent<"PostToolUse" | "PostToolUseFailure">): Promise<void> {
  (await import("./provenance.ts")).recordWrites(event);
}

/** Name this in `uses` to keep the record of which files hold nothing but the session's own work. */
export const provenance: AnyHook = {
  name: "provenance",
  on: {
    PreToolUse: { tools: ["shell", "write", "edit", "notebook"], run: beforeCall },
    PreSkillShellCommand: beforeCall,
    PostToolUse: { tools: ["shell", "notebook"], timeout: 5, run: afterCall },
    PostToolUseFailure: { tools: ["shell"], timeout: 5, run: afterCall },
  },
} satisfies Hook;

/** Whether all that would go with these files came from this session. The hook needs `uses: [provenance]`. */
export async function areOwnWork(
  sessionId: string,
  files: { path: string; replacement?: string }[],
): Promise<boolean> {
  const { isOwnWork } = await import("./provenance.ts");
  return files.every((file) => isOwnWork(sessionId, file));
}
