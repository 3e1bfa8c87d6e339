/** Which of a hook's handlers an event goes to, and which settings entries deliver those events. */
import { type AnyHandler, type AnyHook, type Background, type Context, failsClosed } from "../api/hook.ts";
import type { EventName, HookEvent, ToolCall } from "../api/events.ts";
import { matchedValue, matcherMatches, unionOfMatchers } from "../clients/matching.ts";
import { toolMatcher } from "../clients/tools.ts";
import type { EntryMode } from "../state/background.ts";

export const DEFAULT_TIMEOUT = 30;

export interface Registration {
  event: EventName;
  matcher?: string;
  /** In seconds. */
  timeout: number;
  background?: EntryMode;
  /** The event whose handlers this one is wired to serve as well. */
  standsInFor?: EventName;
}

/** A handler, with the event as that handler should get it. */
export interface Delivery {
  event: HookEvent;
  handler: AnyHandler;
}

/** Without batches a hook hears of each call singly, and in an agent's frontmatter a turn ends with SubagentStop. */
const STANDS_IN_FOR: Partial<Record<string, EventName>> = {
  PostToolUse: "PostToolBatch",
  PostToolUseFailure: "PostToolBatch",
  SubagentStop: "Stop",
};

export function isBeforeCall(eventName: string | undefined): boolean {
  return eventName === "PreToolUse" || eventName === "PreSkillShellCommand";
}

export function handlerOf(hook: AnyHook, eventName: EventName): AnyHandler | undefined {
  const declared = hook.on[eventName];
  return (typeof declared === "function" ? { run: declared } : declared) as AnyHandler | undefined;
}

function accepts({ tools, matcher }: AnyHandler, call: ToolCall): boolean {
  const isMeant = (tool: string): boolean =>
    tool === call.kind || matcherMatches(toolMatcher(tool), call.tool);
  if (call.kind === "note") return !!tools?.includes("note");
  return (!tools || tools.some(isMeant)) && matcherMatches(matcher, call.tool);
}

// One entry serves several hooks under the union of their matchers, so each is matched again here.
function deliveryAs(name: EventName, hook: AnyHook, event: HookEvent): Delivery | undefined {
  const handler = handlerOf(hook, name);
  if (!handler) return undefined;
  if ("calls" in event) {
    const calls = event.calls.filter((call) => accepts(handler, call));
    const isUnwanted = calls.length === 0 && (handler.tools ?? handler.matcher) !== undefined;
    return isUnwanted ? undefined : { handler, event: { ...event, name, calls } as HookEvent };
  }
  if ("call" in event) return accepts(handler, event.call) ? { handler, event } : undefined;
  const value = matchedValue(event);
  return !value || matcherMatches(handler.matcher, value) ? { handler, event } : undefined;
}

/**
 * `wiredAs` is the event that the entry's command names. A copied script has none, but has its entry to
 * itself, so an event that it never asked for must have been wired as a stand-in.
 */
export function deliveries(hook: AnyHook, event: HookEvent, wiredAs: string | undefined): Delivery[] {
  const own = deliveryAs(event.name, hook, event);
  const other = STANDS_IN_FOR[event.name];
  const standsIn = other && (wiredAs ? wiredAs === other : !own) && !(own && other === "Stop");
  return [own, standsIn && deliveryAs(other, hook, event)].filter((each) => !!each);
}

/** The hook and the shared hooks that it uses, at any depth. */
export function withShared(hook: AnyHook): AnyHook[] {
  return [...new Set([hook, ...(hook.uses ?? []).flatMap(withShared)])];
}

/** Whether the hook and its helpers would have nothing to say to a batch of this one call. */
export function onlyRecords(hook: AnyHook, event: HookEvent<"PreToolUse">, context: Context<never>): boolean {
  return withShared(hook).every((each) => {
    const handler = handlerOf(each, "PostToolBatch");
    return !handler || handler.background === "always" || handler.onlyRecords?.(event, context);
  });
}

/** A call always waits for those who may stop it, and only the end of one can be followed up. */
function backgroundOn(event: EventName, wish: Background | undefined): Background | undefined {
  if (isBeforeCall(event)) return undefined;
  return event.startsWith("PostToolUse") ? wish : wish && wish !== "awaited" ? "always" : undefined;
}

export function registrationsOf(hook: AnyHook): Registration[] {
  const declared = withShared(hook).flatMap((each) =>
    (Object.keys(each.on) as EventName[]).map((event): Registration => {
      const { tools, matcher, timeout = DEFAULT_TIMEOUT, background } = handlerOf(each, event)!;
      return {
        event,
        matcher: tools ? unionOfMatchers(tools.map(toolMatcher)) : matcher,
        timeout,
        background: backgroundOn(event, background),
      };
    }),
  );
  // Any hook that runs before a call may ask, and the one-time code for that comes back in a prompt.
  if (declared.some(({ event }) => isBeforeCall(event)))
    declared.push({ event: "UserPromptSubmit", timeout: 5 });
  // If a guard cannot run, the person should hear of it before the first call is refused.
  if (failsClosed(hook)) declared.push({ event: "SessionStart", timeout: 5 });
  // `claude -p` cancels background entries once the turn is over, so the end of a turn waits for them.
  if (declared.some(({ background }) => background === "always"))
    declared.push({ event: "Stop", timeout: 5, background: "after-records" });
  return [...new Set(declared.map(({ event }) => event))].map((event) =>
    joinRegistrations(declared.filter((each) => each.event === event)),
  );
}

export function isUnawaited(mode: EntryMode | undefined): boolean {
  return mode === "always" || mode === "follow-up";
}

/** The hooks on one entry share its time, so it needs only as long as the slowest. */
export function joinRegistrations(registrations: Registration[]): Registration {
  const backgrounds = registrations.map(({ background }) => background);
  return {
    event: registrations[0]!.event,
    matcher: unionOfMatchers(registrations.map(({ matcher }) => matcher)),
    timeout: Math.max(...registrations.map(({ timeout }) => timeout)),
    background: backgrounds.every((each) => each === backgrounds[0])
      ? backgrounds[0]
      : backgrounds.every(isUnawaited)
        ? "always"
        : undefined,
    standsInFor: registrations.find((each) => each.standsInFor)?.standsInFor,
  };
}

/** For where `missing` never fires: other events take its place. */
export function withStandIns(
  registrations: Registration[],
  missing: "PostToolBatch" | "Stop",
): Registration[] {
  const others = (Object.keys(STANDS_IN_FOR) as EventName[]).filter(
    (event) => STANDS_IN_FOR[event] === missing,
  );
  return registrations.flatMap((each) =>
    each.event === missing ? others.map((event) => ({ ...each, event, standsInFor: missing })) : each,
  );
}
