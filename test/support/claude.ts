/** The real client, run the way that is being tested: through the mod, or through the settings entries. */
import { runClaude as run } from "../../scripts/scripted-client/claude.ts";
import { asHookRun, findsMod, flagsForWay, throughMod } from "./mod.ts";

export * from "../../scripts/scripted-client/claude.ts";

/** `modIdles` says that the mod is installed, but is not expected to answer any event. */
type Session = Parameters<typeof run>[1] & { modIdles?: boolean };

export async function runClaude(space, session: Session) {
  if (session.program) return run(space, session);
  const { cwd = space.project, flags = [] } = session;
  const mustServe = throughMod && !session.modIdles && findsMod(space, cwd, flags);
  const result = await run(space, { ...session, flags: [...flagsForWay(space, cwd), ...flags] });
  const hookRuns = result.events.flatMap(asHookRun);
  if (mustServe && result.toolCalls.length > 0 && !hookRuns.some(({ byMod }) => byMod))
    throw new Error("The mod is installed, but answered no event.");
  return { ...result, hookRuns };
}
