/** A team's hook may never have met a type checker, so its answers are checked as it gives them. */
import { AsyncLocalStorage } from "node:async_hooks";
import { dirname } from "node:path";
import { createContext, runInContext } from "node:vm";
import type { EventName } from "../api/events.ts";
import type { AnyHandler, AnyHook } from "../api/hook.ts";
import { TAKEN_BY_ALL, TAKEN_BY_EVENT } from "../api/outcomes.ts";
import { changedInputs, ownSources } from "../project/own-sources.ts";
import { messageOf } from "../system/errors.ts";
import { displayPath } from "../system/paths.ts";
import { isRecord } from "../system/records.ts";
import { listSome } from "../system/text.ts";
import { DEFAULT_TIMEOUT, handlerOf } from "./handlers.ts";
import { notingChanges } from "./own-variables.ts";
import { makeReplySafe } from "./safe-reply.ts";

/** The function that makes each decision or part, which is the name that an author knows. */
const MAKERS: Record<string, string> = {
  deny: "deny",
  ask: "ask",
  allow: "allow",
  "keep-working": "keepWorking",
  context: "tellModel",
  notice: "tellPerson",
  input: "rewrite",
  output: "replaceOutput",
};
/** The other parts are texts. */
const TYPES: Record<string, string> = {
  input: "object",
  reply: "object",
  watch: "object",
  output: "function",
};

function checked<Answer>(event: string, answer: Answer): Answer {
  if (!answer) return answer;
  const taken = [...((TAKEN_BY_EVENT as Record<string, readonly string[]>)[event] ?? []), ...TAKEN_BY_ALL];
  const refuse = (what: string): Error => {
    const makers = taken.flatMap((each) => MAKERS[each] ?? []).join("(), ");
    return new Error(`it returned ${what}. ${event} takes ${makers}() or nothing.`);
  };
  if (!isRecord(answer)) throw refuse(Array.isArray(answer) ? "a list" : `a ${typeof answer}`);
  const isMade = (part: string): boolean => part === "decision" || part in MAKERS;
  for (const [part, value] of Object.entries(answer)) {
    if (value === undefined || value === null) continue;
    const name = part === "decision" ? (value as string) : part;
    const shown = MAKERS[name] ? `${MAKERS[name]}()` : `"${name}"`;
    if (!taken.includes(name)) {
      // The types let a real answer carry fields of the hook's own.
      if (!isMade(part) && Object.keys(answer).some(isMade)) continue;
      throw refuse(shown);
    }
    const type = TYPES[part] ?? "string";
    if (typeof value !== type) throw new Error(`the value for ${shown} must be of type ${type}.`);
  }
  return answer;
}

export const NO_EXIT = "process.exit would end the other hooks too. Return an answer instead.";
const ownCode = new AsyncLocalStorage<boolean>();
const exit = process.exit.bind(process);

/** An exit would lose every hook's answer, and may lie in any imported file. So in `work`, it throws. */
export function withoutExit<Result>(work: () => Result): Result {
  process.exit = (...code) => {
    if (ownCode.getStore()) throw new Error(NO_EXIT);
    return exit(...code);
  };
  return ownCode.run(true, work);
}

/** One serves all calls, since each takes a millisecond to make and is slow to be collected. */
const scope = createContext();

/** Only this ends an endless loop, and only up to the first await. */
function endedAfter(timeout: number, work: () => unknown): unknown {
  scope.work = work;
  return runInContext("work()", scope, { timeout });
}

function staleBuildOf(name: string): AnyHook["staleBuild"] {
  return (bundle, project) => {
    const own = ownSources(dirname(bundle)).find((each) => each.name === name);
    const changed = own && listSome(changedInputs(own).map((file) => displayPath(project, file)));
    return changed ? [`${name} was built before a change to ${changed}. Run: hookpack update`] : [];
  };
}

export function loadOwnHook(load: () => AnyHook): AnyHook {
  makeReplySafe();
  const hook = notingChanges(() => withoutExit(load));
  return withCheckedAnswers({ ...hook, isOwn: true, staleBuild: staleBuildOf(hook.name) });
}

export function withCheckedAnswers(hook: AnyHook): AnyHook {
  const handlers = (Object.keys(hook.on) as EventName[]).map((event) => {
    const handler = handlerOf(hook, event)!;
    // Work that heeds the deadline ends sooner.
    const timeout = Math.ceil((handler.timeout ?? DEFAULT_TIMEOUT) + 1) * 1000;
    const run: AnyHandler["run"] = async (...args) => {
      const start = (): unknown => endedAfter(timeout, () => handler.run(...args));
      try {
        return checked(event, await (withoutExit(start) as ReturnType<AnyHandler["run"]>));
      } catch (error) {
        // zx puts a stack into its messages, and that of a minified file tells nobody anything.
        const message = messageOf(error).replace(/^ +at .*\n?/gm, "");
        throw new Error(message.trim(), { cause: error });
      }
    };
    return [event, { ...handler, run }];
  });
  return { ...hook, on: Object.fromEntries(handlers) as AnyHook["on"] };
}
