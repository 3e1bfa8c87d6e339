/** HTTP clients: what a request deletes, the files that it sends and those that it saves. */
import { basename } from "node:path";
import type { Call, Handlers } from "../call.ts";
import { isKnown, showWord } from "../words.ts";
import { hostOf, isLocalHost, sqlLosses } from "./data/sql.ts";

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

function urlName(url: string): string {
  return basename(url.replace(/[?#].*/, ""));
}

/** `@file`, and `name=@file` or `name@file` for a form's field. */
const attachedIn = (words: string[]): string[] =>
  words.flatMap((word) => /^(?:[\w-]+(?::?=)?)?@([^;]+)/.exec(word)?.[1] ?? []);

function curl(call: Call): void {
  const data = "-d --data --data-raw --data-binary --data-urlencode --json";
  const valued = `-o -H -X -u -A -e -F -T -b -c -D -m -w -x -C -E -K -r -U -P -Q -t -y -Y -z --output --output-dir --url
    --request --proxy --referer --upload-file ${data}`;
  const { operands, options, has, value, values } = call.parse(valued);
  const given = [...operands, ...options.flatMap(([, word]) => word ?? [])];
  call.upload([...values("-T --upload-file"), ...attachedIn(given)]);
  const named = has("-O --remote-name") ? operands.filter((word) => word.includes("://")).map(urlName) : [];
  const folder = value("--output-dir");
  const body = values(data).map((text) =>
    text === "@-" ? call.input(true) : text.startsWith("@") ? call.readFile(text.slice(1)) : text,
  );
  // curl has over a hundred more long options with a value, which is seldom a whole URL.
  const sure = operands.filter(
    (word) => /^\w+:\/\//.test(word) || !call.args[call.args.indexOf(word) - 1]?.startsWith("--"),
  );
  const urls = [...(sure.length > 0 ? sure : operands), ...values("--url")].filter((word) =>
    /[/.:\0]/.test(word),
  );
  request(call, value("-X --request") ?? (has(data) ? "POST" : "GET"), urls, body.join("\n;"));
  for (const word of values("-o --output").concat(named)) {
    if (word !== "-")
      call.affect(has("-C --no-clobber") ? "append" : "overwrite", folder ? `${folder}/${word}` : word);
  }
}

export default {
  curl,
  wget(call) {
    const valued = "-O -P -o --output-document --directory-prefix --method --header --post-file --body-file";
    const { operands, value, values } = call.parse(valued);
    call.upload(values("--post-file --body-file"));
    request(call, value("--method") ?? "GET", operands, "");
    const output = value("-O --output-document");
    if (output !== undefined) return output === "-" ? undefined : call.affect("overwrite", output);
    // Without -O, a file that is there keeps its name and the download gets another.
    const files = operands.map((url) => `${value("-P --directory-prefix") ?? "."}/${urlName(url)}`);
    for (const file of files) if (isKnown(file) && !call.kindOf(file)) call.affect("create", file);
  },
  "http https xh"(call) {
    const { operands } = call.parse("-a --auth -A --auth-type");
    const [method, url] = operands;
    call.upload(["-", ...attachedIn(operands)]);
    if (url) request(call, method!, [url.replace(/^:/, "localhost:")], call.args.join(" "));
  },
} satisfies Handlers;
