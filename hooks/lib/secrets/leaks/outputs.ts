/** The secrets in what a call gives back: real-looking credentials, and the values in the project's secret files. */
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
import { holdsSharedSettings, type Secrets, type SecretScope, secretsOf } from "./secrets.ts";

const MAX_FILES = 50;
const MAX_FILE_LENGTH = 64_000;
const SEARCH_EVERY_MS = 600_000;
/** Hiding a password such as `postgres` would garble every text that has the word. */
const PLAIN_WORDS = /^[A-Za-z]?[a-z_ -]{0,19}$|^-----/;

/** Searching the project takes too long for every call, so the paths are kept. Their values never are. */
const lastSearch = sessionValue<{ project: string; time: number; paths: string[] }>("secret-files");

function secretFiles({ sessionId, cwd }: AfterCall, secrets: Secrets): string[] {
  const { project } = secrets;
  let search = lastSearch.get(sessionId);
  if (search?.project !== project || Date.now() - search.time > SEARCH_EVERY_MS) {
    search = { project, time: Date.now(), paths: secrets.below(project).map(({ path }) => path) };
    lastSearch.set(sessionId, search);
  }
  const near = foldersUpTo(project, cwd).flatMap((folder) =>
    entriesOf(folder).map(({ name }) => resolveFrom(folder, name)),
  );
  return [...new Set([...near, ...search.paths])]
    .filter((path) => !holdsSharedSettings(path) && secrets.named(path))
    .slice(0, MAX_FILES);
}

/** A value that the file's template has too is no secret. */
function valuesIn(path: string, output: string): string[] {
  const text = (readSmallText(path) ?? "").slice(0, MAX_FILE_LENGTH);
  const marked = scan(text).flatMap(({ start, end }) => text.slice(start, end).split(/\r?\n|\\n/));
  const random = text
    .split(/\r?\n/)
    .map(toLine)
    .filter(
      ({ name, value }) => output.includes(value) && looksRandom(value, 16) && isSecretVariable(name, value),
    );
  return [...marked, ...random.map(({ value }) => value)].filter(
    (value) =>
      value.length >= MIN_SECRET_LENGTH &&
      output.includes(value) &&
      !PLAIN_WORDS.test(value) &&
      (looksRandom(value.replace(/\W/g, ""), 32) || !isPlaceholder(value)) &&
      !readSmallText(`${path.replace(/\.local$/, "")}.example`)?.includes(value),
  );
}

/** The files that a call names, and other words. */
function wordsOf(call: ToolCall): string[] {
  if ("path" in call) return [call.path];
  return call.kind === "shell" ? call.command.split(/[\s"';|<>]+/, 100) : [];
}

export async function secretsInOutput(event: AfterCall, scope: SecretScope): Promise<string[]> {
  const { call, cwd } = event;
  const secrets = await secretsOf(scope);
  // Such a file may not be read, so none of its lines may come by this way either.
  if (call.kind === "note" && secrets.at(call.path))
    return call.response.match(/^ *\d+\t[^\n]*(?:\n *\d+\t[^\n]*)*/gm) ?? [];
  const found = [
    ...findCredentials(call.response).map(({ value }) => value),
    ...secretFiles(event, secrets).flatMap((path) => valuesIn(path, call.response)),
  ];
  if (found.length === 0) return [];
  const named = wordsOf(call).map((word) => resolveFrom(cwd, word));
  const allowed = named
    .filter((path) => secrets.isAllowed(path))
    .map(readSmallText)
    .join("\n");
  return [...new Set(found)].filter((value) => !allowed.includes(value)).sort((a, b) => b.length - a.length);
}
