/** The inside of a service's process. Its standard output goes nowhere, so a project's tools may print. */
import { parse } from "node:path";
import { Worker } from "node:worker_threads";
import { messageOf, UsageError } from "../../system/errors.ts";
import { endTree } from "../../system/processes.ts";
import { asLoaded } from "../tools/loaded-files.ts";
import type { CallResult, Call, HostMessage, ServiceMessage } from "./messages.ts";
import type { Service } from "./service.ts";

// A tool in an endless loop never hears that its parent has gone, so a thread looks out for that.
// On Windows a process ends with its parent anyway.
const END_WHEN_ORPHANED = `setInterval(() => process.ppid === ${process.ppid} || process.kill(-process.pid, "SIGKILL"), 1000)`;

export function serve(project: string, load: () => Promise<Service>): void {
  const send: ((message: ServiceMessage) => void) | undefined = process.send?.bind(process);
  if (!send) throw new UsageError("Only a hook starts a service.");
  // Some tools report to a parent process when they see one.
  delete process.send;
  new Worker(END_WHEN_ORPHANED, { eval: true }).on("error", () => {}).unref();

  const watched = new Set<string>();
  const restartOnChange = (...files: string[]): void => {
    const fresh = files.filter((file) => !watched.has(file));
    for (const file of fresh) watched.add(file);
    if (fresh.length > 0) send({ loaded: fresh.map(asLoaded) });
  };

  let isAwaited = false;
  const context = { project, restartOnChange, isAwaited: () => isAwaited };

  async function answer({ method, input, searchPath = "" }: Call): Promise<CallResult> {
    process.env.PATH = searchPath;
    try {
      process.chdir(project);
      return { value: await (await load())[method]!(input as never, context) };
    } catch (error) {
      return { error: messageOf(error) };
    } finally {
      // Windows cannot delete a folder that a process stands in.
      process.chdir(parse(project).root);
    }
  }

  process.on("message", (message: HostMessage) => {
    isAwaited = message === "awaited";
    if (message !== "awaited") void answer(message).then((each) => send({ answer: each }));
  });
  process.on("disconnect", () => endTree(process.pid));
}
