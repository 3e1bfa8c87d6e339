/** The ways in to this engine. Most commands lose nothing, so each loads its code only when it is called. */
import type { CommandContext } from "../api/commands.ts";
import type { BeforeCall } from "../api/events.ts";
import type { EventContext } from "../api/hook.ts";
import { analysisOf, asBuiltIn } from "../shell/analyse.ts";
import type { Analysis } from "../shell/analysis.ts";
import type { Assessed } from "./calls.ts";
import type { Finding } from "./classify/finding.ts";
import type { LossOptions } from "./classify/survey.ts";
import type { Policy } from "./explain.ts";
import type { Saved } from "./undo/store.ts";

const LOSSLESS = ["read", "create", "append", "edit"];

/** Checks each effect of a command against the disk and git, and says what could not be got back. */
export async function findLosses(
  analysis: Analysis,
  { project, options }: { project: string; options: LossOptions },
): Promise<Finding[]> {
  if (analysis.effects.every(({ kind }) => LOSSLESS.includes(kind))) return [];
  return (await import("./classify/classify.ts")).classify(analysis, project, options);
}

/** What a call of any tool would do and lose. Undefined for one that plainly destroys nothing. */
export async function assessCall(
  event: BeforeCall,
  context: EventContext<LossOptions>,
): Promise<Assessed | undefined> {
  const [call] = await asBuiltIn(event);
  if (!call || call.kind === "read") return undefined;
  if (call.kind !== "shell")
    return (await import("./calls.ts")).assessTool(call, event.cwd, (analysis) =>
      findLosses(analysis, context),
    );
  const analysis = await analysisOf(context);
  return { analysis, findings: await findLosses(analysis, context) };
}

/** Copies as many of the files as fit into `megabytes`, in their order. The hook needs `uses: [undoCopies]`. */
export async function saveForUndo(
  event: BeforeCall,
  project: string,
  paths: string[],
  megabytes: number,
): Promise<Saved> {
  return (await import("./undo/store.ts")).saveBeforeCall(event, project, paths, megabytes);
}

/** The `undo` command: lists the saved copies, or restores some. */
export async function undo(context: CommandContext<unknown>): Promise<number> {
  return (await import("./undo/command.ts")).listOrRestore(context);
}

/** The `explain` command: prints a command's effects and the policy's verdict. Exits with 1 for an objection. */
export async function explain<Options extends LossOptions>(
  context: CommandContext<Options>,
  policy: Policy<Options>,
): Promise<number> {
  return (await import("./explain.ts")).printExplanation(context, policy);
}
