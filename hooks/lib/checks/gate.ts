/** Keeps the agent working at the end of a turn until what it broke is mended. */
import { join } from "node:path";
import { MAIN_AGENT } from "../changes/ledger.ts";
import { type Change, sessionChanges } from "../changes/session-changes.ts";
import { trackChanges } from "../changes/track.ts";
import { changesFolder } from "../changes/call-times.ts";
import type { HookEvent } from "../api/events.ts";
import { shortHash } from "../system/hash.ts";
import { firstTimeInSession } from "../state/once.ts";
import { keepWorking, type OutcomeOf, tellPerson } from "../api/outcomes.ts";
import { readState, writeState } from "../state/state.ts";

export type GateEvent = HookEvent<"Stop" | "SubagentStop" | "TaskCompleted">;

export interface Verdict {
  /** What the agent has to mend. The person gets the same text if it does not. */
  problems?: string;
  notice?: string;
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
const SLOW_GIT = "git status takes too long here, so files that shell commands change are not checked.";

/** A subagent answers for its own files. So does the main agent while others are still at work. */
function answerable(event: GateEvent): string | undefined {
  return event.subagent?.id ?? (event.name === "Stop" && event.backgroundTasks > 0 ? MAIN_AGENT : undefined);
}

/** Runs `check` on the session's changes, unless the turn has changed no file that `concerns` it. */
export async function gate(
  hook: string,
  event: GateEvent,
  project: string,
  check: (changes: Change[], lastStep: number) => Promise<Verdict | undefined>,
  concerns: (path: string) => boolean = () => true,
): Promise<OutcomeOf<"Stop"> | undefined> {
  await trackChanges(event, { project });
  const { changes: all, step, turnStart, missesCommands } = await sessionChanges(event.sessionId, project);
  const name = shortHash([hook, event.subagent?.id, event.name === "TaskCompleted"].join());
  const file = join(changesFolder(event.sessionId, project), `gate-${name}.json`);
  const last = readState<Progress>(file) ?? { attempts: 0, turnStart, settled: 0 };
  const agent = answerable(event);
  const touched = all.filter(({ path, steps }) => concerns(path) && (!agent || agent in steps));
  const changes = touched.filter(({ undone }) => !undone);
  const lastStep = touched.reduce(
    (latest, { steps }) => Math.max(latest, ...(agent ? [steps[agent]!] : Object.values(steps))),
    0,
  );
  // A subagent in the background outlasts the turn that started it.
  const isIdleTurn =
    !event.subagent && (lastStep <= turnStart || touched.every((each) => each.asAtTurnStart));
  const warning = missesCommands && firstTimeInSession(event.sessionId, SLOW_GIT) ? SLOW_GIT : undefined;
  if (isIdleTurn || lastStep <= last.settled || changes.length === 0)
    return warning ? tellPerson(warning) : undefined;

  const { problems, notice = warning } = (await check(changes, lastStep)) ?? {};
  const isRetry = event.name === "TaskCompleted" ? last.turnStart === turnStart : event.continued;
  const attempts = (isRetry ? last.attempts : 0) + (problems ? 1 : 0);
  // Line numbers and timings change without anything being new.
  const subject = problems && shortHash(problems.replace(/[\d.]+m?s?/g, ""));
  const isKnown = subject === last.givenUp;
  const holds = problems && attempts <= (isKnown ? 1 : MAX_ATTEMPTS);
  const isTaskOver = event.name === "TaskCompleted" && !holds;
  writeState(file, {
    attempts: isTaskOver ? 0 : attempts,
    turnStart,
    settled: holds ? last.settled : step,
    givenUp: holds ? last.givenUp : subject,
  } satisfies Progress);
  if (holds) return { ...keepWorking(problems), notice };
  if (problems && isKnown) return tellPerson(`Still not mended. ${problems}`);
  if (problems) return tellPerson(`Not mended after ${MAX_ATTEMPTS} attempts. ${problems}`);
  return notice ? tellPerson(notice) : undefined;
}
