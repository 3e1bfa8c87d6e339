import type { EventName } from "./events.ts";

export type Decision = "deny" | "ask" | "allow" | "keep-working";

export interface Rewrite {
  path: string;
  before: Buffer;
}

/** A hook's answer. Combine parts by spreading: `{ ...tellModel(a), ...tellPerson(b) }`. */
export interface Outcome {
  decision?: Decision;
  reason?: string;
  /** Text for the model. */
  context?: string;
  /** Text for the person. */
  notice?: string;
  /** The file that a Read, Write or Edit should use instead. */
  redirectTo?: string;
  /** An escape sequence for the person's terminal. */
  terminal?: string;
  /** Files whose changes should fire FileChanged. */
  watch?: string[];
  /** Files that the hook has changed. This is for the hooks that follow it, not for the client. */
  rewrites?: Rewrite[];
}

type Verdict<Allowed extends Decision> = { decision: Allowed; reason: string };
type Only<Parts extends keyof Outcome, Allowed extends Decision = never> = Pick<
  Outcome,
  Parts | "notice" | "terminal" | "reason" | "rewrites"
> & { decision?: Allowed } & {
  [Part in Exclude<"context" | "redirectTo" | "watch", Parts>]?: never;
};

interface OutcomeByEvent {
  SessionStart: Only<"context" | "watch">;
  UserPromptSubmit: Only<"context", "deny">;
  PreToolUse: Only<"context" | "redirectTo", "deny" | "ask" | "allow">;
  PreSkillShellCommand: Only<never, "deny" | "ask" | "allow">;
  PermissionRequest: Only<never, "deny" | "allow">;
  PostToolUse: Only<"context">;
  PostToolUseFailure: Only<"context">;
  PostToolBatch: Only<"context">;
  Stop: Only<never, "keep-working">;
  SubagentStop: Only<never, "keep-working">;
  SubagentStart: Only<"context">;
  TaskCompleted: Only<never, "keep-working">;
  CwdChanged: Only<"watch">;
  FileChanged: Only<"watch">;
}

/** The parts of an outcome that the client acts on for this event. */
export type OutcomeOf<Name extends EventName> = Name extends keyof OutcomeByEvent
  ? OutcomeByEvent[Name]
  : Only<never>;

export const deny = (reason: string): Verdict<"deny"> => ({ decision: "deny", reason });
export const ask = (reason: string): Verdict<"ask"> => ({ decision: "ask", reason });
export const allow = (reason: string): Verdict<"allow"> => ({ decision: "allow", reason });
export const keepWorking = (reason: string): Verdict<"keep-working"> => ({
  decision: "keep-working",
  reason,
});
export const tellModel = (context: string): { context: string } => ({ context });
export const tellPerson = (notice: string): { notice: string } => ({ notice });

/** A guard's reason to stop a call. */
export type Objection = Verdict<"deny" | "ask">;

export function strongest(objections: readonly Objection[]): Objection | undefined {
  return objections.find(({ decision }) => decision === "deny") ?? objections[0];
}
