/** Runs hooks on one typed event, stage by stage. */
import type { HookEvent } from "../api/events.ts";
import type { EventContext, HookResult } from "../api/hook.ts";
import { RECORDS_WAIT_MS } from "../clients/mod/contract.ts";
import { rewrittenCall } from "../clients/tools.ts";
import {
  type AfterReply,
  earlierRecords,
  endCalls,
  isInBackground,
  markQuiet,
  markHealthy,
} from "../state/background.ts";
import { tidyState } from "../state/state.ts";
import { ignoringErrors } from "../system/errors.ts";
import { redeemCode, settleAsks } from "./approvals.ts";
import { attempt } from "./attempt.ts";
import { DEFAULT_TIMEOUT, deliveries, onlyRecords } from "./handlers.ts";
import { mergeOutcomes } from "./merge.ts";
import { type LoadedHook, prepare, type ReadyHook, type Surroundings } from "./prepare.ts";
import { enterSandbox } from "./sandboxed.ts";

/** Stands for the runtime itself in results and messages. */
const RUNTIME = { name: "hookpack", on: {} };
/** What the hooks of one event may take together, beyond the longest time-out among them. */
const SHARED_SECONDS = 2;

type Running = Pick<Surroundings, "wiredAs"> & { afterReply: AfterReply };

async function runHandlers(
  event: HookEvent,
  hooks: ReadyHook[],
  { wiredAs, afterReply }: Running,
  failures: HookResult[],
): Promise<HookResult[]> {
  const due = hooks.flatMap((ready) =>
    deliveries(ready.hook, event, wiredAs).map((delivery) => ({
      ...ready,
      ...delivery,
      timeout: delivery.handler.timeout ?? DEFAULT_TIMEOUT,
    })),
  );
  const endsAt = Date.now() + (Math.max(...due.map(({ timeout }) => timeout)) + SHARED_SECONDS) * 1000;
  const values = new Map<unknown, unknown>();
  const results = [...failures];

  const shared: EventContext["shared"] = (work) => {
    if (!values.has(work)) values.set(work, work(event as never, hooks[0]!.context.project, shared));
    return values.get(work) as never;
  };
  // The hook's own result gives way, so that the answers come in the order in which they are given.
  const answerFor: EventContext["answerFor"] = (hook, outcome) => {
    const index = results.findLastIndex((each) => each.hook === hook && !each.outcome && !each.error);
    const [own] = index < 0 ? [] : results.splice(index, 1);
    results.push({ hook, outcome, durationMs: own?.durationMs ?? 0 });
  };

  const checks = due.filter(({ hook }) => hook.stage === "check");
  for (const next of due.filter((each) => checks.indexOf(each) < 1)) {
    const group = next === checks[0] ? checks : [next];
    const { decision, redirectTo } = mergeOutcomes(results);
    const secondsLeft = Math.max(1, Math.ceil((endsAt - Date.now()) / 1000));
    // The deadline for synchronous work holds for the whole process, so a group shares its longest.
    const longest = Math.min(secondsLeft, Math.max(...group.map(({ timeout }) => timeout)));
    const attempts = group.map(({ hook, context, error, handler, event: delivered, timeout }) => {
      const run = (): ReturnType<typeof handler.run> => {
        if (error) throw new Error(error);
        return handler.run(delivered, { ...context, decision, redirectTo, shared, answerFor, afterReply });
      };
      return attempt(event, hook, Math.min(timeout, longest), run, longest);
    });
    results.push(...(await Promise.all(attempts)));
  }
  return results;
}

/** What counts is the call that will run, so after a rewrite the other hooks judge it again. */
async function runAll(
  event: HookEvent,
  hooks: ReadyHook[],
  running: Running,
  failures: HookResult[],
): Promise<HookResult[]> {
  const results = await runHandlers(event, hooks, running, failures);
  const { input } = mergeOutcomes(results);
  if (!input || event.name !== "PreToolUse") return results;
  const rewrites = results.filter(({ outcome }) => outcome?.input);
  const others = hooks.filter(({ hook }) => !rewrites.some((result) => result.hook === hook.name));
  const rewritten = { ...event, call: rewrittenCall(event.call, input, event.cwd) };
  const judged = await runHandlers(rewritten, others, running, []);
  // A rewrite of the rewritten call would run with nobody having judged it.
  return [
    ...failures,
    ...rewrites,
    ...judged.map((each) => ({ ...each, outcome: { ...each.outcome, input: undefined } })),
  ];
}

/** People know only the hooks that they installed, so a helper's answer and time go to the hook that uses it. */
function underInstalledNames(results: HookResult[], hooks: ReadyHook[]): HookResult[] {
  const userOf = ({ hook: name }: HookResult): string | undefined =>
    hooks.some(({ hook, usedBy }) => hook.name === name && !usedBy)
      ? undefined
      : hooks.find(({ hook }) => hook.name === name)?.usedBy;
  const isQuietHelper = (result: HookResult): boolean => !result.outcome && !result.error && !!userOf(result);
  const named = results
    .filter((result) => !isQuietHelper(result))
    .map((result) => ({ ...result, hook: userOf(result) ?? result.hook }));
  for (const result of results.filter(isQuietHelper)) {
    const own = named.find(({ hook }) => hook === userOf(result));
    if (own) own.durationMs += result.durationMs;
    else named.push({ ...result, hook: userOf(result)! });
  }
  return named;
}

async function applyApprovals(
  event: HookEvent,
  results: HookResult[],
  surroundings: Surroundings,
): Promise<HookResult[]> {
  if (event.name === "UserPromptSubmit" && event.fromPerson) {
    const redeemed = await attempt(event, RUNTIME, 5, () => redeemCode(event));
    return redeemed.error ? [...results, redeemed] : results;
  }
  if (event.name !== "PreToolUse" && event.name !== "PreSkillShellCommand") return results;
  // An `ask` about a part is settled for the whole call.
  if (event.parts || !event.unattended || mergeOutcomes(results).decision !== "ask") return results;
  return settleAsks(event, results, surroundings);
}

/** The agent has to wait only for an entry on which some hook may have something to say. */
function noteQuietHooks(event: HookEvent<"PreToolUse">, hooks: ReadyHook[], afterReply: AfterReply): void {
  const quiet = hooks.filter(
    ({ hook, context, usedBy }) => !usedBy && ignoringErrors(() => onlyRecords(hook, event, context)),
  );
  if (quiet.some(({ hook }) => hook.on.PostToolBatch))
    markQuiet(
      event,
      quiet.map(({ hook }) => hook.name),
      afterReply,
    );
}

/** `failures` are the results of hooks that could not be loaded. */
export async function dispatch(
  sent: HookEvent,
  loaded: LoadedHook[],
  surroundings: Surroundings = {},
  failures: HookResult[] = [],
): Promise<HookResult[]> {
  const { project, hooks: ready, notices, hasFaults } = prepare(sent, loaded, surroundings);
  const { wiredAs, afterReply = (work): ReturnType<AfterReply> => work() } = surroundings;
  const { event, hooks, faults } = await enterSandbox(sent, ready, wiredAs);
  await earlierRecords(RECORDS_WAIT_MS);
  const results = await applyApprovals(
    event,
    underInstalledNames(await runAll(event, hooks, { wiredAs, afterReply }, [...failures, ...faults]), hooks),
    surroundings,
  );
  for (const { hook, context, error } of hooks) {
    const { observe } = hook;
    const observed =
      observe &&
      !error &&
      (await attempt(event, hook, 1, () => observe(event, { ...context, afterReply }, results)));
    if (observed && observed.error) results.push(observed);
  }
  const { decision, input } = mergeOutcomes(results);
  void afterReply(() => endCalls(event, decision === "deny"));
  // A rewritten call is not the one that the hooks would be asked about.
  if (event.name === "PreToolUse" && !input) noteQuietHooks(event, hooks, afterReply);
  // Faults in the options are left for an entry that the person hears.
  if (hasFaults && isInBackground()) {
    markHealthy(false);
    return results;
  }
  if (event.name === "SessionStart" || event.name === "Stop") {
    markHealthy(true);
    // A hook that needs the state folder reports its own trouble with it.
    for (const each of new Set([project, hooks[0]?.context.project ?? project]))
      ignoringErrors(() => tidyState(each));
  }
  return [
    ...results,
    ...notices().map((notice) => ({ hook: RUNTIME.name, outcome: { notice }, durationMs: 0 })),
  ];
}
