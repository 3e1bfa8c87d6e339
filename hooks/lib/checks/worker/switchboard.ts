/** Passes each call to its hook's service, and keeps the answers that come too late. */
import { setTimeout as sleep } from "node:timers/promises";
import type { CallResult, Call, Reply, Request } from "./messages.ts";
import { hostService, type ServiceHost } from "./service-host.ts";

const MAX_KEPT_ANSWERS = 100;

export interface Switchboard {
  reply: (request: Request) => Promise<Reply>;
  idleMs: () => number;
  /** Whether it has a warm service or a late answer. */
  holdsAnything: () => boolean;
  stop: () => void;
}

export function createSwitchboard(project: string, onCall: (call: Call) => void): Switchboard {
  const hosts = new Map<string, ServiceHost>();
  let kept: { name: string; answer: CallResult }[] = [];
  let openCalls = 0;
  let lastUsed = Date.now();

  async function run(call: Call): Promise<CallResult> {
    const key = JSON.stringify([call.node, ...call.script]);
    if (!hosts.has(key)) hosts.set(key, hostService(project));
    onCall(call);
    openCalls++;
    const answer = await hosts.get(key)!.run(call);
    openCalls--;
    lastUsed = Date.now();
    return answer;
  }

  function collect(wanted: string): Reply {
    const found = kept.filter(({ name }) => name === wanted);
    kept = kept.filter(({ name }) => name !== wanted);
    return { value: found.map(({ answer }) => answer) };
  }

  async function reply(request: Request): Promise<Reply> {
    if ("collect" in request) return collect(request.collect);
    const { call, budgetMs, keepAs: name } = request;
    const work = run(call);
    if (budgetMs === undefined) return work;
    const inTime = await Promise.race([work, sleep(budgetMs)]);
    if (inTime) return inTime;
    if (name) void work.then((answer) => (kept = [...kept, { name, answer }].slice(-MAX_KEPT_ANSWERS)));
    return { late: true };
  }

  return {
    reply,
    idleMs: () => (openCalls > 0 ? 0 : Date.now() - lastUsed),
    holdsAnything: () => kept.length > 0 || [...hosts.values()].some((host) => host.isRunning()),
    stop: () => hosts.forEach((host) => host.stop()),
  };
}
