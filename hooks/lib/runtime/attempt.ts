/** One hook's turn, and what its failure means: a guard fails closed, and the rest open and aloud. */
import { setDeadline } from "../system/deadline.ts";
import { messageOf } from "../system/errors.ts";
import type { HookEvent } from "../api/events.ts";
import { type AnyHook, failsClosed, type HookResult } from "../api/hook.ts";
import { firstTimeInSession } from "../state/state.ts";
import { deny, type Outcome } from "../api/outcomes.ts";
import { isBeforeCall } from "./handlers.ts";

export const UNCHECKED = "Stopped, because this call could not be checked:";
const tooSlow = (seconds: number): string => `no answer within ${seconds} s`;

/** A hook that hangs, or throws from a callback, must not take the other hooks' answers with it. */
function supervised<Value>(work: Promise<Value>, seconds: number): Promise<Value> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let isSettled = false;
    const watch = (): void => {
      if (isSettled) return;
      timer = setTimeout(() => reject(new Error(tooSlow(seconds))), seconds * 1000);
      process.on("uncaughtException", reject);
    };
    // Only once the process has to wait for something: a quiet one exits sooner, and never sets up timers.
    void Promise.resolve().then(() => process.nextTick(watch));
    void work.then(resolve, reject).finally(() => {
      isSettled = true;
      if (!timer) return;
      clearTimeout(timer);
      process.off("uncaughtException", reject);
    });
  });
}

export function failureResult(event: HookEvent, name: string, guard: boolean, error: string): HookResult {
  const result = { hook: name, error, durationMs: 0 };
  if (guard && isBeforeCall(event.name)) return { ...result, outcome: deny(`${UNCHECKED} ${error}`) };
  // A disk that is full or read-only is one piece of news, whichever file shows it.
  const subject = /^(?:ENOSPC|EDQUOT|EROFS|EACCES)\b/.exec(error)?.[0] ?? error;
  const isNews = firstTimeInSession(event.sessionId, `${name} ${subject}`);
  return isNews ? { ...result, outcome: { notice: `Did not run on ${event.name}: ${error}` } } : result;
}

export async function attempt(
  event: HookEvent,
  hook: AnyHook,
  seconds: number,
  work: () => Outcome | void | Promise<Outcome | void>,
  deadlineSeconds = seconds,
): Promise<HookResult> {
  const started = process.uptime();
  const elapsedMs = (): number => (process.uptime() - started) * 1000;
  const liftDeadline = setDeadline(deadlineSeconds, tooSlow(deadlineSeconds));
  try {
    const answer = work();
    const outcome = answer instanceof Promise ? await supervised(answer, seconds) : answer;
    return { hook: hook.name, outcome: outcome ?? undefined, durationMs: elapsedMs() };
  } catch (error) {
    const failure = failureResult(event, hook.name, failsClosed(hook), messageOf(error));
    return { ...failure, cause: error, durationMs: elapsedMs() };
  } finally {
    liftDeadline();
  }
}
