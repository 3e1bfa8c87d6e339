/**
 * `import "hookpack/losses"`: what a tool call would lose for good, and copies to undo it with.
 * Most commands lose nothing, so the code that asks git or saves copies is loaded only when it is called.
 */
import type { AnyHook, CommandContext, EventContext, Hook } from "../api/hook.ts";
import type { BeforeCall } from "../api/events.ts";
import { analysisOf, asBuiltIn } from "../shell/analyse.ts";
import type { Analysis } from "../shell/analysis.ts";
import { equivalentOf } from "./calls.ts";
import type { Finding } from "./classify/finding.ts";
import type { LossOptions } from "./classify/survey.ts";
import type { Policy } from "./explain.ts";
import type { Saved } from "./undo/store.ts";
import { confirmCopies, dropRefusedCopies } from "./undo/waiting.ts";

export type { FileState, Finding, LostFile } from "./classify/finding.ts";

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
): Promise<{ analysis: Analysis; findings: Finding[] } | undefined> {
  const [call] = await asBuiltIn(event);
  if (!call || call.kind === "read") return undefined;
  const { analysis, isPartial } =
    call.kind === "shell"
      ? { analysis: await analysisOf(context) }
      : ((await equivalentOf(call, event.cwd)) ?? {});
  if (!analysis) return undefined;
  const findings = await findLosses(analysis, context);
  const losses = findings.filter(({ severity }) => severity !== "none");
  if (losses.length === 0 || !isPartial?.()) return { analysis, findings };
  // These keep their `files`, so that a copy is saved.
  return { analysis, findings: losses.map((loss) => ({ ...loss, severity: "none" })) };
}

/**
 * Leaves out what this session's builds put in a folder like `out`, and the copies that it made of files which are
 * still there. The hook needs `uses: [provenance]`.
 */
export async function withoutFreshBuilds(
  findings: Finding[],
  sessionId: string,
  project: string,
): Promise<Finding[]> {
  if (!findings.some(({ severity }) => severity === "loss")) return findings;
  return (await import("./spare-files.ts")).dropSpareFiles(findings, sessionId, project);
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

const afterCommand = { tools: ["shell"], timeout: 5, background: "follow-up", run: confirmCopies } as const;

/** Name this in `uses` to keep the undo copies of commands that ran, and to drop those of refused ones. */
export const undoCopies: AnyHook = {
  name: "undo-copies",
  on: {
    PostToolUse: afterCommand,
    PostToolUseFailure: afterCommand,
    UserPromptSubmit: { timeout: 5, run: (event) => dropRefusedCopies(event) },
  },
  // An `ask` can become a denial after every handler has run, so only an observer knows the final answer.
  observe(event, _, results) {
    if (event.name === "PreToolUse" && results.some(({ outcome }) => outcome?.decision === "deny"))
      dropRefusedCopies(event, event.call.id);
  },
} satisfies Hook;
