/** Keeps the agent working at the end of a turn or a task until what it broke is mended. */
import type { HookEvent } from "../api/events.ts";
import { keepWorking, type OutcomeOf, tellPerson } from "../api/outcomes.ts";
import { MAIN_AGENT } from "../changes/ledger.ts";
import type { Change, SessionChanges } from "../changes/session-changes.ts";
import { readState, writeState } from "../state/state.ts";
import { shortHash } from "../system/hash.ts";
import { checkState } from "./check-state.ts";

export interface Gate {
  /** The changes that this agent answers for. */
  changes: Change[];
  /** Sends the agent back with `problems`, or lets it go. The person gets the same text if it never mends them. */
  close: (problems: string | undefined) => OutcomeOf<"Stop">;
}

interface Progress {
  attempts: number;
  turnStart: number;
  /** The ledger's step when the gate last let the agent go. */
  settled: number;
  /** A hash of the problems that the person was last told of. */
  givenUp?: string;
}

const MAX_ATTEMPTS = 3;

/** A subagent answers only for its own files, and so does the main agent while others are still at work. */
function onlyAgent(event: HookEvent): string | undefined {
  return event.subagent?.id ?? (event.name === "Stop" && event.backgroundTasks > 0 ? MAIN_AGENT : undefined);
}

/** Undefined when the turn has changed nothing since the gate last let the agent go. */
export function openGate(
  check: string,
  event: HookEvent,
  project: string,
  { changes: all, step, turnStart }: SessionChanges,
): Gate | undefined {
  const isTask = event.name === "TaskCompleted";
  const file = checkState(isTask ? "task" : "turn", check, event, project);
  const last = readState<Progress>(file) ?? { attempts: 0, turnStart, settled: 0 };
  const agent = onlyAgent(event);
  const touched = all.filter(({ steps }) => !agent || agent in steps);
  const changes = touched.filter(({ undone }) => !undone);
  const lastStep = touched.reduce(
    (latest, { steps }) => Math.max(latest, ...(agent ? [steps[agent]!] : Object.values(steps))),
    0,
  );
  // A subagent in the background outlasts the turn that started it.
  const isIdleTurn =
    !event.subagent && (lastStep <= turnStart || touched.every((each) => each.asAtTurnStart));
  if (isIdleTurn || lastStep <= last.settled || changes.length === 0) return undefined;

  function close(problems: string | undefined): OutcomeOf<"Stop"> {
    if (!problems) {
      // A completed task is often followed at once by Stop, which need not check the same changes again.
      for (const each of new Set([file, checkState("turn", check, event, project)]))
        writeState(each, { attempts: 0, turnStart, settled: step } satisfies Progress);
      return {};
    }
    const isRetry = "continued" in event ? event.continued : last.turnStart === turnStart;
    const attempts = (isRetry ? last.attempts : 0) + 1;
    // Line numbers and timings change without anything being new.
    const subject = shortHash(problems.replace(/[\d.]+m?s?/g, ""));
    const isKnown = subject === last.givenUp;
    const holds = attempts <= (isKnown ? 1 : MAX_ATTEMPTS);
    const progress: Progress = holds
      ? { ...last, attempts, turnStart }
      : { attempts: isTask ? 0 : attempts, turnStart, settled: step, givenUp: subject };
    writeState(file, progress);
    if (holds) return keepWorking(problems);
    return tellPerson(
      `${isKnown ? "Still not mended" : `Not mended after ${MAX_ATTEMPTS} attempts`}. ${problems}`,
    );
  }
  return { changes, close };
}
