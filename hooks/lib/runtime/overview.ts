/** What the hooks show the person apart from any event: a status line and slash commands. */
import { launchFolder, startedByClient } from "../clients/decode.ts";
import type { Overview, SlashCommand } from "../clients/mod/contract.ts";
import { oneLine } from "../system/text.ts";
import { type LoadedHook, prepare, type ReadyHook } from "./prepare.ts";
import { activeSandbox, hooksIn } from "./sandboxed.ts";

function slashCommands({ hook }: ReadyHook): SlashCommand[] {
  return Object.entries(hook.commands ?? {}).flatMap(([name, { slash, summary, operands }]) =>
    slash ? [{ name: slash, description: summary, argumentHint: operands, args: [hook.name, name] }] : [],
  );
}

export async function overview(
  loaded: LoadedHook[],
  session: { sessionId: string; cwd: string },
): Promise<Overview> {
  const { hooks } = prepare(session, loaded, {
    launchFolder: launchFolder(),
    startedByClient: startedByClient(),
  });
  // A hook that cannot read its state says so on its next event.
  const answers = await Promise.allSettled(
    hooksIn(activeSandbox(session.sessionId), hooks).map(async ({ hook, context }) =>
      hook.status?.({ ...context, sessionId: session.sessionId }),
    ),
  );
  const parts = answers.flatMap((each) =>
    each.status === "fulfilled" && each.value ? oneLine(each.value) : [],
  );
  return { status: parts.join("; ") || undefined, commands: hooks.flatMap(slashCommands) };
}
