/** From the hooks that an entry names to those that run: with their options, and in their order. */
import { type AnyHook, type Context, stageIndex } from "../api/hook.ts";
import type { HookEvent } from "../api/events.ts";
import { clientWorktree, findProject } from "../project/project.ts";
import type { AfterReply } from "../state/background.ts";
import { firstTimeInSession } from "../state/state.ts";
import { leaveUnattendedSandbox } from "../state/session-sandbox.ts";
import type { AskPerson } from "./approvals.ts";
import { claimsOf, standsDown } from "./claims.ts";
import { withShared } from "./handlers.ts";
import { layerProblems, repeatProblems } from "./layer-problems.ts";
import { overruledNotice, readLayers, tryOptions } from "./options.ts";
import { isInstalledByPerson } from "./trust.ts";

export interface LoadedHook {
  hook: AnyHook;
  script: string[];
}

export interface Surroundings {
  /** Where the client was started. */
  launchFolder?: string;
  startedByClient?: boolean;
  /** The event that the entry's command names, if it names one. */
  wiredAs?: string;
  /** Tells this entry from the others that get the event. */
  entryName?: string;
  askPerson?: AskPerson;
  afterReply?: AfterReply;
  /** Makes these claims on this event, and returns those that other processes have made. */
  takenElsewhere?: (claims: string[]) => string[];
}

export interface ReadyHook {
  hook: AnyHook;
  context: Context<never>;
  /** For a hook that only does work for others: the first of them. */
  usedBy?: string;
  /** Why its options could not be read. */
  error?: string;
}

export interface Prepared {
  project: string;
  hooks: ReadyHook[];
  /** Faults in the options, and stale builds, that this session has not heard of. From then on, it has. */
  notices: () => string[];
  /** Whether there are any, heard of or not. */
  hasFaults: boolean;
}

export function prepare(
  event: Pick<HookEvent, "cwd" | "sessionId"> & { name?: string },
  loaded: LoadedHook[],
  surroundings: Surroundings,
): Prepared {
  const launched = findProject(surroundings.launchFolder ?? event.cwd);
  const project = clientWorktree(event.cwd)?.root ?? launched;
  const layers = readLayers(launched);
  const resolved = loaded.map((each) => {
    const installedByPerson = isInstalledByPerson(each.script, launched, surroundings.startedByClient);
    return { ...each, installedByPerson, ...tryOptions(each.hook, layers, installedByPerson) };
  });
  const taken = surroundings.takenElsewhere?.(
    resolved.filter((each) => each.enabled && !each.error).flatMap(claimsOf),
  );
  const ours = resolved.filter((each) => !standsDown(each, taken ?? []));

  const switchedOff = resolved.filter(({ hook, enabled }) => hook.enter && !enabled);
  leaveUnattendedSandbox(
    event.sessionId,
    switchedOff.map(({ script }) => script[0]!),
  );

  const hooks = new Map<AnyHook, ReadyHook>();
  for (const { hook, script, options, installedByPerson, error } of ours.filter((each) => each.enabled)) {
    const context = { options: options as never, project, script, installedByPerson };
    for (const used of withShared(hook).slice(1))
      if (!hooks.has(used)) hooks.set(used, { hook: used, context, usedBy: hook.name });
    hooks.set(hook, { hook, context, error });
  }

  const isNews = (subject: string): boolean => firstTimeInSession(event.sessionId, subject);
  const names = loaded.map(({ hook }) => hook.name);
  // Each event has another set of hooks, so a key is news only if no earlier notice has named it.
  const overruled = (): string[] =>
    ours.flatMap((each) => each.overruled).filter((key) => isNews(`overruled ${key}`));
  const problems = [...layerProblems(layers, names), ...resolved.flatMap((each) => each.problems)];
  // This reads each text a second time, which a tool call should not wait for.
  if (event.name === "SessionStart" || event.name === "UserPromptSubmit")
    problems.push(...repeatProblems(layers));
  if (event.name === "SessionStart")
    for (const { hook, script, enabled } of resolved)
      if (enabled) problems.push(...(hook.staleBuild?.(script[0]!, project) ?? []));
  return {
    project,
    hooks: [...hooks.values()].sort((a, b) => stageIndex(a.hook) - stageIndex(b.hook)),
    notices: () => [...problems.filter(isNews), ...overruledNotice(overruled())],
    hasFaults: problems.length > 0 || ours.some((each) => each.overruled.length > 0),
  };
}
