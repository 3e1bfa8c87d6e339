/** HTTP requests that delete something. */
import type { Call } from "../handler.ts";
import { showWord } from "../words.ts";
import { sqlLosses } from "./data/sql.ts";
import { hostOf, isLocalHost } from "./data/stores.ts";

/** The usual ports of search engines, databases and brokers that speak HTTP. */
const STORE_PORT =
  /^[^/]*:(?:9200|5984|6333|7700|8108|8983|8123|8086|8529|7474|15672|8500|8200|2379)(?:\/|$)/;
const DELETING_PATH = /\/_?(?:delete|destroy|purge|drop|truncate|wipe)(?:[_-]\w+)?\/?(?:\?|$)/i;
const ONE_RECORD = /\/(?:_doc|documents|_search|_pit)\/./;

export function isDeletingMutation(body: string): boolean {
  return (
    /\bmutation\b/.test(body) &&
    /(?:\b(?:delete|destroy|purge)|[a-z](?:Delete|Destroy|Purge))\w*\s*\(/.test(body)
  );
}

/** A server on this machine is taken for the app under development, unless it is on a data store's port. */
export function request(call: Call, method: string, urls: string[], body: string): void {
  for (const url of urls) {
    const address = url.replace(/^\w+:\/\//, "");
    const isStore = STORE_PORT.test(address);
    const host = hostOf(address);
    if (isStore ? isLocalHost(host) && ONE_RECORD.test(address) : isLocalHost(host)) continue;
    const deletes =
      /^delete$/i.test(method) ||
      (/^post$/i.test(method) && DELETING_PATH.test(address)) ||
      isDeletingMutation(body) ||
      (isStore && sqlLosses(body).length > 0);
    if (deletes)
      call.lose({
        what: `a resource on ${showWord(host)}`,
        instead: "Fetch it first to keep a copy, or leave this to the person.",
      });
  }
}
