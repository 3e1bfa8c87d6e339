/** Tells when the sessions that use a worker have ended. A killed client sends no event, so its process is watched. */
import { isAlive, signatureOf } from "../../system/processes.ts";

export interface Sessions {
  add: (client: number | undefined) => void;
  /** 0 while one may be open. Ask often: the end is timed from the last answer of 0. */
  endedMsAgo: () => number;
}

export function watchSessions(): Sessions {
  const clients = new Set<string>();
  let hasUnknownClient = false;
  let lastOpen = Date.now();
  return {
    add(client) {
      lastOpen = Date.now();
      if (client) clients.add(signatureOf(client));
      else hasUnknownClient = true;
    },
    endedMsAgo() {
      for (const client of clients) if (!isAlive(client)) clients.delete(client);
      if (hasUnknownClient || clients.size > 0) lastOpen = Date.now();
      return Date.now() - lastOpen;
    },
  };
}
