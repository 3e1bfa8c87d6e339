/** The secrets in what a call gives back: real-looking credentials, and the values in the project's secret files. */
import { stripVTControlCharacters } from "node:util";
import type { AfterCall, ToolCall } from "../../api/events.ts";
import { sessionValue } from "../../state/state.ts";
import { readSmallText } from "../../system/files.ts";
import { foldersUpTo, resolveFrom } from "../../system/paths.ts";
import { entriesOf } from "../../system/walk.ts";
import { findCredentials } from "../credentials.ts";
import { scan } from "../scan.ts";
import { isPlaceholder, looksRandom } from "../values.ts";
import { isSecretVariable } from "../variables.ts";
import { MIN_SECRET_LENGTH, toLine } from "./lines.ts";
import { confirmed, type Secrets, type SecretScope, secretsOf } from "./secrets.ts";
import { spellingsIn } from "./spellings.ts";

const MAX_FILES = 50;
const MAX_FILE_LENGTH = 64_000;
const SEARCH_EVERY_MS = 600_000;
/** Hiding a password such as `postgres` would garble every text that has the word. */
const PLAIN_WORDS = /^[A-Za-z]?[a-z_ -]{0,19}$|^-----/;
/** Where a key is kept, or a server's address with no password in it. */
const LOCATION = /^[.~]+\/|^(?:\/[a-z_.-]+){2}$|\.(?:json|pem|key)$|^\w+:\/\/[a-z.]+[:\d]*$/;
/** A file that is nothing but a password. */
const ONE_WORD = /^[^\s=]+(?=\s*$)/;
/** A URL up to a key at its end (a UUID is no key), or a first bracket, which would pass for `<password>`. */
const BEFORE_KEY = /^\w+:\/\/.+\/(?=\w{12}[^/]*$)|^[{<[]/;

/** Searching the project takes too long for every call, so the paths are kept. Their values never are. */
const lastSearch = sessionValue<{ project: string; time: number; paths: string[] }>("secret-files");

function secretFiles({ sessionId, cwd }: AfterCall, secrets: Secrets): string[] {
  const { project } = secrets;
  let search = lastSearch.get(sessionId);
  if (search?.project !== project || Date.now() - search.time > SEARCH_EVERY_MS) {
    search = { project, time: Date.now(), paths: confirmed(secrets.below(project)).map(({ path }) => path) };
    lastSearch.set(sessionId, search);
  }
  // Git is not asked on every call, so a new file that only it can judge waits for the next search.
  const near = foldersUpTo(project, cwd).flatMap((folder) =>
    entriesOf(folder).flatMap(({ name }) => {
      const file = secrets.candidate(resolveFrom(folder, name));
      return !file || file.unlessTracked || file.ifIgnored ? [] : file.path;
    }),
  );
  const paths = [...new Set([...near, ...search.paths])];
  return paths.filter((path) => !secrets.isAllowed(path)).slice(0, MAX_FILES);
}

function isWorthHiding(value: string): boolean {
  if (PLAIN_WORDS.test(value) || LOCATION.test(value)) return false;
  return looksRandom(value.replace(/\W/g, ""), 32) || !isPlaceholder(value);
}

/** What the output shows of a file's values: those that a name or a format marks as secret, and generated ones. */
function valuesIn(path: string, spellingsOf: (value: string) => string[]): string[] {
  const text = (readSmallText(path) ?? "").slice(0, MAX_FILE_LENGTH);
  const marked = scan(text)
    .flatMap(({ start, end }) => text.slice(start, end).split(/\r?\n|\\n/))
    .concat(ONE_WORD.exec(text) ?? []);
  const generated = text.split(/\r?\n/).flatMap((line) => {
    const { name, value } = toLine(line);
    const key = value.replace(BEFORE_KEY, "");
    return looksRandom(key, 16) && isSecretVariable(name, value) ? key : [];
  });
  // A value that the file's template has too is no secret.
  const template = `${path.replace(/\.local$/, "")}.example`;
  return [...new Set([...marked, ...generated])].flatMap((value) => {
    const found = value.length < MIN_SECRET_LENGTH ? [] : spellingsOf(value);
    return found.length > 0 && isWorthHiding(value) && !readSmallText(template)?.includes(value) ? found : [];
  });
}

/** The files that a call names, and other words. */
function wordsOf(call: ToolCall): string[] {
  if ("path" in call) return [call.path];
  return call.kind === "shell" ? call.command.split(/[\s"';|<>]+/, 100) : [];
}

export async function secretsInOutput(event: AfterCall, scope: SecretScope): Promise<string[]> {
  const { call, cwd } = event;
  const secrets = await secretsOf(scope);
  const text = stripVTControlCharacters(call.response);
  // Such a file may not be read, so none of its lines may come by this way either.
  if (call.kind === "note" && secrets.at(call.path))
    return text.match(/^ *\d+\t[^\n]*(?:\n *\d+\t[^\n]*)*/gm) ?? [];
  const spellingsOf = spellingsIn(text);
  const found = [
    // A colour code may be all that separates a token from the word before it.
    ...[...new Set([text, call.response])].flatMap(findCredentials).map(({ value }) => value),
    ...secretFiles(event, secrets).flatMap((path) => valuesIn(path, spellingsOf)),
  ];
  if (found.length === 0) return [];
  const named = wordsOf(call).map((word) => resolveFrom(cwd, word));
  const allowed = named.filter(secrets.isAllowed).map(readSmallText).join("\n");
  return [...new Set(found)].filter((value) => !allowed.includes(value)).sort((a, b) => b.length - a.length);
}
