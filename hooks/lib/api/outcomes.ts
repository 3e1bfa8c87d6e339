import type { EventName } from "./events.ts";

export type Decision = "deny" | "ask" | "allow" | "keep-working";

/** A hook's answer. Combine parts by spreading: `{ ...tellModel(a), ...tellPerson(b) }`. */
export interface Outcome {
  decision?: Decision;
  reason?: string;
  /** Text for the model. */
  context?: string;
  /** Text for the person. */
  notice?: string;
  /** Fields that replace those of the call's input. The other hooks judge the call again with them. */
  input?: Record<string, unknown>;
  /** Changes each text in the call's result before the model reads it. */
  output?: (text: string) => string;
  /** The path that a Read, Write, Edit or search should use instead. */
  redirectTo?: string;
  /** An escape sequence for the person's terminal. */
  terminal?: string;
  /** Files whose changes should fire FileChanged. */
  watch?: string[];
  /** Fields for the client's `hookSpecificOutput`, for what has no part of its own here, such as `sessionTitle`. */
  reply?: Record<string, unknown>;
}

type Verdict<Allowed extends Decision> = { decision: Allowed; reason: string };

/** The decisions and other parts of an outcome that only some events take. */
export const TAKEN_BY_EVENT = {
  SessionStart: ["context", "watch"],
  Setup: ["context"],
  UserPromptSubmit: ["deny", "context"],
  UserPromptExpansion: ["deny", "context"],
  PreToolUse: ["deny", "ask", "allow", "context", "input", "redirectTo"],
  PreSkillShellCommand: ["deny", "ask", "allow"],
  PermissionRequest: ["deny", "allow"],
  PostToolUse: ["context", "output"],
  PostToolUseFailure: ["context", "output"],
  PostToolBatch: ["context"],
  Stop: ["keep-working"],
  SubagentStop: ["keep-working"],
  SubagentStart: ["context"],
  TaskCreated: ["deny"],
  TaskCompleted: ["keep-working"],
  TeammateIdle: ["keep-working"],
  Notification: ["context"],
  PreCompact: ["deny"],
  PreModelSwitch: ["deny", "ask", "allow"],
  PostModelSwitch: ["context"],
  ConfigChange: ["deny"],
  CwdChanged: ["watch"],
  FileChanged: ["watch"],
} as const;

export const TAKEN_BY_ALL = ["notice", "terminal", "reason", "reply"] as const;

type Part = Exclude<keyof Outcome, "decision">;
type Only<Taken> = Pick<Outcome, Extract<Part, Taken>> & { decision?: Extract<Decision, Taken> } & {
  [Each in Exclude<Part, Taken>]?: never;
};

/** The parts of an outcome that the client acts on for this event. */
export type OutcomeOf<Name extends EventName> = Name extends keyof typeof TAKEN_BY_EVENT
  ? Only<(typeof TAKEN_BY_EVENT)[Name][number] | (typeof TAKEN_BY_ALL)[number]>
  : Only<(typeof TAKEN_BY_ALL)[number]>;

/** Stops the call or the prompt. Say what to do instead: the model reads the reason. */
export const deny = (reason: string): Verdict<"deny"> => ({ decision: "deny", reason });
/** Has the person approve the call, in every permission mode. */
export const ask = (reason: string): Verdict<"ask"> => ({ decision: "ask", reason });
/** Skips the permission prompt, unless another hook objects. */
export const allow = (reason: string): Verdict<"allow"> => ({ decision: "allow", reason });
/** Sends the agent back to work. Check `event.continued`, or it may never get to stop. */
export const keepWorking = (reason: string): Verdict<"keep-working"> => ({
  decision: "keep-working",
  reason,
});
export const tellModel = (context: string): { context: string } => ({ context });
export const tellPerson = (notice: string): { notice: string } => ({ notice });
/** Replaces these fields of the call's input, and keeps the others. */
export const rewrite = (input: Record<string, unknown>): { input: Record<string, unknown> } => ({ input });

/** Changes what the model reads of a result. For a call that failed, that takes the mod. */
export const replaceOutput = (output: (text: string) => string): Required<Pick<Outcome, "output">> => ({
  output,
});

/** A guard's reason to stop a call. */
export type Objection = Verdict<"deny" | "ask">;

export function strongest(objections: readonly Objection[]): Objection | undefined {
  return objections.find(({ decision }) => decision === "deny") ?? objections[0];
}
