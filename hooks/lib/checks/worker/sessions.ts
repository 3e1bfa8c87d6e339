/** Tells when the sessions that use a worker have ended. A killed client sends no event, so its process is watched. */
import { isRunning, startOf } from "../../system/process-tree.ts";

export interface Sessions {
  add: (client: number | undefined) => void;
  /** 0 while one may be open. Ask often: the end is timed from the last answer of 0. */
  endedMsAgo: () => number;
}

export function watchSessions(): Sessions {
  const starts = new Map<number, string>();
  let hasUnknownClient = false;
  let lastOpen = Date.now();
  return {
    add(client) {
      lastOpen = Date.now();
      if (client) starts.set(client, startOf(client));
      else hasUnknownClient = true;
    },
    endedMsAgo() {
      for (const [pid, start] of starts) if (!isRunning(pid) || startOf(pid) !== start) starts.delete(pid);
      if (hasUnknownClient || starts.size > 0) lastOpen = Date.now();
      return Date.now() - lastOpen;
    },
  };
}
