/** Runs hooks on one typed event, in order. Knows nothing of the wire. */
import { removeNotedDrafts } from "../drafts.ts";
import { messageOf } from "../errors.ts";
import type { EventName, HookEvent } from "../events.ts";
import type { AnyHook, EventContext, Handler, HookResult } from "../hook.ts";
import { firstTimeInSession } from "../once.ts";
import { deny, type Outcome } from "../outcomes.ts";
import { clientWorktree, findProject } from "../project.ts";
import { tidyState } from "../state.ts";
import { mergeOutcomes } from "./merge.ts";
import { layerProblems, readLayers, resolveOptions } from "./options.ts";

export interface LoadedHook {
  hook: AnyHook;
  script: string;
}

export interface Surroundings {
  /** Where the client was started. */
  launchFolder?: string;
  /** Of the named hooks, those that another process is running on this event. */
  takenElsewhere?: (hookNames: string[]) => string[];
}

interface ReadyHook extends LoadedHook {
  options: unknown;
}

export function guardsEvent(eventName: string | undefined): boolean {
  return eventName === "PreToolUse" || eventName === "PreSkillShellCommand";
}

function matchedName(event: HookEvent): string | undefined {
  if ("call" in event) return event.call.tool;
  if (event.name === "PostToolUse" || event.name === "PostToolUseFailure") return event.calls[0]?.tool;
  if (event.name === "SessionStart") return event.source;
  return event.name === "Notification" ? event.type : undefined;
}

// One entry serves several hooks under the union of their matchers, so each is matched again here.
function handlerFor(hook: AnyHook, event: HookEvent): Handler<EventName, never> | undefined {
  const handler = hook.on[event.name] as Handler<EventName, never> | undefined;
  const name = matchedName(event);
  return !name || !handler?.matcher || handler.matcher.split("|").includes(name) ? handler : undefined;
}

/** A hook that hangs, or throws from a callback, must not take the other hooks' answers with it. */
function supervised<Value>(work: Promise<Value>, seconds: number): Promise<Value> {
  return new Promise((resolve, reject) => {
    let timer: NodeJS.Timeout | undefined;
    let isSettled = false;
    const watch = (): void => {
      if (isSettled) return;
      timer = setTimeout(() => reject(new Error(`no answer within ${seconds} s`)), seconds * 1000);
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
  if (guard && guardsEvent(event.name)) {
    return { ...result, outcome: deny(`Stopped, because this call could not be checked: ${error}`) };
  }
  // A disk that is full or read-only is one piece of news, whichever file shows it.
  const subject = /^(?:ENOSPC|EDQUOT|EROFS|EACCES)\b/.exec(error)?.[0] ?? error;
  const isNews = firstTimeInSession(event.sessionId, `${name} ${subject}`);
  return isNews ? { ...result, outcome: { notice: `Did not run on ${event.name}: ${error}` } } : result;
}

async function attempt(
  event: HookEvent,
  hook: AnyHook,
  seconds: number,
  work: () => Outcome | void | Promise<Outcome | void>,
): Promise<HookResult> {
  const started = process.uptime();
  const elapsedMs = (): number => (process.uptime() - started) * 1000;
  try {
    const answer = work();
    const outcome = answer instanceof Promise ? await supervised(answer, seconds) : answer;
    return { hook: hook.name, outcome: outcome ?? undefined, durationMs: elapsedMs() };
  } catch (error) {
    const failure = failureResult(event, hook.name, hook.onError === "stop", messageOf(error));
    return { ...failure, durationMs: elapsedMs() };
  }
}

async function applyApprovals(
  event: HookEvent,
  hooks: ReadyHook[],
  results: HookResult[],
): Promise<HookResult[]> {
  if (event.name === "UserPromptSubmit" && event.fromPerson && /hp-/i.test(event.prompt)) {
    const guard = hooks.find(({ hook }) => hook.onError === "stop");
    const redeem = async (): Promise<void> => (await import("./approvals.ts")).redeemCodes(event);
    const redeemed = guard && (await attempt(event, guard.hook, 5, redeem));
    return redeemed?.error ? [...results, redeemed] : results;
  }
  if (event.name !== "PreToolUse" && event.name !== "PreSkillShellCommand") return results;
  if (!event.unattended || mergeOutcomes(results).decision !== "ask") return results;
  return (await import("./approvals.ts")).settleAsks(event, results);
}

function tidy(project: string): void {
  try {
    tidyState(project);
    removeNotedDrafts();
  } catch {
    // A hook that needs the state folder reports its own trouble with it.
  }
}

export async function dispatch(
  event: HookEvent,
  loaded: LoadedHook[],
  surroundings: Surroundings = {},
  failures: HookResult[] = [],
): Promise<HookResult[]> {
  const launched = findProject(surroundings.launchFolder ?? event.cwd);
  const project = clientWorktree(event.cwd)?.root ?? launched;
  const layers = readLayers(launched);
  const resolved = loaded.map((each) => ({ ...each, ...resolveOptions(each.hook, layers) }));
  const enabled = resolved.filter((each) => each.enabled);
  const running = enabled.map(({ hook }) => hook.name);
  const taken = surroundings.takenElsewhere?.(running) ?? [];
  const hooks = enabled.filter(({ hook }) => !taken.includes(hook.name));

  let results = [...failures];
  const contextFor = ({ options, script }: ReadyHook): EventContext<never> => ({
    options: options as never,
    project,
    script,
    running,
    earlier: results,
  });
  for (const ready of hooks) {
    const handler = handlerFor(ready.hook, event);
    if (!handler) continue;
    const run = (): ReturnType<typeof handler.run> => handler.run(event, contextFor(ready));
    results = [...results, await attempt(event, ready.hook, handler.timeout, run)];
  }
  results = await applyApprovals(event, hooks, results);
  for (const ready of hooks) {
    const { observe } = ready.hook;
    const observed =
      observe && (await attempt(event, ready.hook, 1, () => observe(event, contextFor(ready))));
    if (observed?.error) results = [...results, observed];
  }

  const names = loaded.map(({ hook }) => hook.name);
  const problems = [...layerProblems(layers, names), ...resolved.flatMap((each) => each.problems)]
    .filter((problem) => firstTimeInSession(event.sessionId, problem))
    .map((notice) => ({ hook: "hookpack", outcome: { notice }, durationMs: 0 }));
  if (event.name === "SessionStart" || event.name === "Stop") tidy(project);
  return [...results, ...problems];
}
