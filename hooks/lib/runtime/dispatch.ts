/** Runs hooks on one typed event, in order. Knows nothing of the wire. */
import { removeNotedDrafts } from "../state/drafts.ts";
import type { EventName, HookEvent } from "../api/events.ts";
import type { AnyHook, EventContext, Handler, HookResult } from "../api/hook.ts";
import { firstTimeInSession } from "../state/once.ts";
import { clientWorktree, findProject } from "../project/project.ts";
import { tidyState } from "../state/state.ts";
import { attempt, failureResult } from "./attempt.ts";
import { claimsOf, standsDown } from "./claims.ts";
import { mergeOutcomes } from "./merge.ts";
import { layerProblems, overruledNotice, readLayers, tryOptions } from "./options.ts";
import { isInstalledByPerson } from "./trust.ts";

export interface LoadedHook {
  hook: AnyHook;
  script: string;
}

export interface Surroundings {
  /** Where the client was started. */
  launchFolder?: string;
  startedByClient?: boolean;
  /** Makes these claims on this event, and returns those that other processes have made. */
  takenElsewhere?: (claims: string[]) => string[];
}

interface ReadyHook extends LoadedHook {
  options: unknown;
  installedByPerson: boolean;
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

async function applyApprovals(
  event: HookEvent,
  hooks: ReadyHook[],
  results: HookResult[],
): Promise<HookResult[]> {
  if (event.name === "UserPromptSubmit" && event.fromPerson && /hp-/i.test(event.prompt)) {
    const guard = hooks.find(({ hook }) => hook.onError === "stop");
    const redeem = async (): Promise<void> => (await import("./approvals.ts")).redeemCode(event);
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
  const resolved = loaded.map((each) => {
    const installedByPerson = isInstalledByPerson(each.script, launched, surroundings.startedByClient);
    return { ...each, installedByPerson, ...tryOptions(each.hook, layers, installedByPerson) };
  });
  const enabled = resolved.filter((each) => each.enabled && !each.error);
  const running = enabled.map(({ hook }) => hook.name);
  const taken = surroundings.takenElsewhere?.(enabled.flatMap(claimsOf)) ?? [];
  const hooks = enabled.filter((each) => !standsDown(each, taken));

  let results = [...failures];
  for (const { hook, error, enabled: isOn } of resolved) {
    if (error && isOn && (handlerFor(hook, event) || hook.observe))
      results.push(failureResult(event, hook.name, hook.onError === "stop", error));
  }
  const contextFor = ({ options, script, installedByPerson }: ReadyHook): EventContext<never> => ({
    options: options as never,
    installedByPerson,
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
  // Each event has another set of hooks, so a key is news only if no earlier notice has named it.
  const overruled = resolved
    .filter((each) => !standsDown(each, taken))
    .flatMap((each) => each.overruled)
    .filter((key) => firstTimeInSession(event.sessionId, `overruled ${key}`));
  const problems = [...layerProblems(layers, names), ...resolved.flatMap((each) => each.problems)]
    .filter((problem) => firstTimeInSession(event.sessionId, problem))
    .concat(overruledNotice(overruled))
    .map((notice) => ({ hook: "hookpack", outcome: { notice }, durationMs: 0 }));
  if (event.name === "SessionStart" || event.name === "Stop") tidy(project);
  return [...results, ...problems];
}
