/** Keeps one service's process: starts it, feeds it one call at a time, and replaces it when stale or stuck. */
import { type ChildProcess, spawn } from "node:child_process";
import { basename } from "node:path";
import { enrol, markUsed, strikeOff } from "../../state/roster.ts";
import { endTree, OWN_TREE } from "../../system/processes.ts";
import { asLoaded, isAsLoaded, type LoadedFile } from "../tools/loaded-files.ts";
import type { CallResult, Call, HostMessage, ServiceMessage } from "./messages.ts";

export interface ServiceHost {
  run: (call: Call) => Promise<CallResult>;
  isRunning: () => boolean;
  stop: () => void;
}

interface Running {
  child: ChildProcess;
  loaded: LoadedFile[];
}

// A service lives long. Left to itself, V8 lets garbage grow to several times what is in use, most on Node 24.
const STEADY_HEAP = ["--min-semi-space-size=16", "--max-semi-space-size=16", "--heap-growing-percent=50"];

function start(project: string, { node, script }: Call): Running {
  const loaded = [asLoaded(script[0]!)];
  const child = spawn(node, [...STEADY_HEAP, ...script, "service", "--project", project], {
    ...OWN_TREE,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  child.on("message", (message: ServiceMessage) => {
    if ("loaded" in message) loaded.push(...message.loaded);
  });
  child.on("exit", () => {
    endTree(child.pid);
    strikeOff(child.pid!);
  });
  if (child.pid) enrol(child.pid, { role: "service", project, hook: basename(script.at(-1)!) });
  return { child, loaded };
}

const isFresh = ({ child, loaded }: Running): boolean => child.connected && loaded.every(isAsLoaded);

/** The answer, or what kept the process from giving one. */
function exchange(child: ChildProcess, call: Call): Promise<CallResult | string> {
  return new Promise((resolve) => {
    const onMessage = (message: ServiceMessage): void => {
      if ("answer" in message) settle(message.answer);
    };
    const onExit = (code: number | null, signal: string | null): void =>
      settle(`the tool's process ended with ${signal ?? `code ${code}`}`);
    const onError = (error: Error): void => settle(`the tool's process failed: ${error.message}`);
    const timer = setTimeout(settle, call.limitMs, `the tool gave no answer within ${call.limitMs / 1000} s`);
    function settle(result: CallResult | string): void {
      clearTimeout(timer);
      child.off("message", onMessage).off("exit", onExit).off("error", onError);
      resolve(result);
    }
    child.on("message", onMessage).on("exit", onExit).on("error", onError);
    // A failed send is followed by one of the events above.
    child.send(call, () => {});
  });
}

export function hostService(project: string): ServiceHost {
  let running: Running | undefined;
  let queue: Promise<CallResult> = Promise.resolve({});
  let openCalls = 0;

  function hurry(): void {
    if (openCalls > 1) running?.child.send("awaited" satisfies HostMessage, () => {});
  }

  function stop(): void {
    if (running?.child.exitCode === null && !running.child.signalCode) endTree(running.child.pid);
    if (running) strikeOff(running.child.pid!);
    running = undefined;
  }

  async function attempt(call: Call): Promise<CallResult> {
    if (running && !isFresh(running)) stop();
    const wasWarm = running !== undefined;
    running ??= start(project, call);
    const { child } = running;
    markUsed(child.pid!, Date.now() + call.limitMs);
    const answer = exchange(child, call);
    hurry();
    const result = await answer;
    markUsed(child.pid!);
    if (typeof result !== "string") return result;
    stop();
    // What went wrong in an old process may not in a new one.
    return wasWarm ? attempt(call) : { error: result };
  }

  return {
    stop,
    isRunning: () => running?.child.connected === true,
    run(call) {
      openCalls++;
      hurry();
      return (queue = queue.then(() => attempt(call)).finally(() => openCalls--));
    },
  };
}
