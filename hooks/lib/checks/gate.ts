/** Keeps the agent working at the end of a turn or a task, or before a commit, until what it broke is mended. */
import type { HookEvent } from "../api/events.ts";
import { deny, keepWorking, type Outcome } from "../api/outcomes.ts";
import { MAIN_AGENT } from "../changes/ledger.ts";
import type { Change, SessionChanges } from "../changes/session-changes.ts";
import { readState, writeState } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
import type { CheckContext } from "./check.ts";
import { checkState } from "./check-state.ts";

export interface Gate {
  /** The changes that this agent answers for. */
  changes: Change[];
  /** Sends the agent back with `problems`, or lets it go. The person gets the same text if it never mends them. */
  close: (problems: string | undefined) => Outcome;
}

interface Progress {
  attempts: number;
  turnStart: number;
  /** The ledger's step when the gate last let the agent go. */
  settled: number;
  /** The ledger's step when the gate last sent the agent back. */
  held?: number;
  /** A hash of the problems that the person was last told of. */
  givenUp?: string;
}

const MAX_ATTEMPTS = 3;

/** A subagent answers only for its own files, and so does the main agent while others are still at work. */
function onlyAgent(event: HookEvent): string | undefined {
  return event.subagent?.id ?? (event.name === "Stop" && event.backgroundTasks > 0 ? MAIN_AGENT : undefined);
}

/** Line numbers and timings change without anything being new. */
export const subjectOf = (problems: string): string => shortHash(problems.replace(/[\d.]+m?s?/g, ""));

/** Undefined when the turn has changed nothing since the gate last let the agent go. */
export function openGate(
  check: string,
  event: HookEvent,
  { project, options }: CheckContext,
  { changes: all, step, turnStart }: SessionChanges,
): Gate | undefined {
  const isTask = event.name === "TaskCompleted";
  const file = checkState(isTask ? "task" : "turn", check, event, project);
  const last = readState<Progress>(file) ?? { attempts: 0, turnStart, settled: 0 };
  const agent = onlyAgent(event);
  const touched = all.filter(({ steps }) => !agent || agent in steps);
  const changes = touched.filter(({ undone }) => !undone);
  const tell = (problems?: string): Outcome => ({ notice: problems });
  // A commit may come turns after the changes.
  if (event.name === "PreToolUse") {
    const close: Gate["close"] = (problems) => (problems && options.gate ? deny(problems) : tell(problems));
    return changes.length > 0 ? { changes, close } : undefined;
  }
  const lastStep = touched.reduce(
    (latest, { steps }) => Math.max(latest, ...(agent ? [steps[agent]!] : Object.values(steps))),
    0,
  );
  // A subagent in the background outlasts the turn that started it.
  const isIdleTurn =
    !event.subagent && (lastStep <= turnStart || touched.every((each) => each.asAtTurnStart));
  if (isIdleTurn || lastStep <= last.settled || changes.length === 0) return undefined;

  function close(problems: string | undefined): Outcome {
    if (!problems || !options.gate) {
      // A completed task is often followed at once by Stop, which need not check the same changes again.
      for (const each of new Set([file, checkState("turn", check, event, project)]))
        writeState(each, { attempts: 0, turnStart, settled: step } satisfies Progress);
      return tell(problems);
    }
    const isRetry = "continued" in event ? event.continued : last.turnStart === turnStart;
    const attempts = (isRetry ? last.attempts : 0) + 1;
    const subject = subjectOf(problems);
    const isKnown = subject === last.givenUp;
    // It may be asking the person something, or be unable to mend it.
    const isUnchanged = isRetry && last.held === step;
    const holds = !isUnchanged && attempts <= (isKnown ? 1 : MAX_ATTEMPTS);
    const progress: Progress = holds
      ? { ...last, attempts, turnStart, held: step }
      : { attempts: isTask ? 0 : attempts, turnStart, settled: step, givenUp: subject };
    writeState(file, progress);
    if (holds) return keepWorking(problems);
    const why = isUnchanged
      ? "The agent stopped without mending this"
      : `Not mended after ${MAX_ATTEMPTS} attempts`;
    return tell(`${isKnown ? "Still not mended" : why}. ${problems}`);
  }
  return { changes, close };
}
