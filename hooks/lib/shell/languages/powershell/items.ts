/** Paths and wildcards as Windows' shells write them, and the items that a cmdlet's parameters choose. */
import { basename, dirname, isAbsolute, join, parse } from "node:path";
import { toPosix } from "../../../system/paths.ts";
import type { Call } from "../../call.ts";
import { patternMatcher } from "../../patterns.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import type { Bound } from "./binding.ts";
import type { Session, Value } from "./session.ts";

const IS_WINDOWS = process.platform === "win32";
const MAX_ITEMS = 20_000;

export function absolute(call: Call, folder: string, word: string): string {
  const path = word.replaceAll("\\", "/").replace(/^~(?=\/|$)/, () => call.variable("HOME") ?? UNKNOWN);
  // On Windows `/c` is a folder of the current drive. Elsewhere a drive letter can only mean WSL.
  const placed = IS_WINDOWS
    ? path.replace(/^\/(?!\/)/, () => toPosix(parse(folder).root))
    : path.replace(/^([a-z]):(?:\/|$)/i, (_, drive: string) => `/mnt/${drive.toLowerCase()}/`);
  return isAbsolute(placed) || placed.startsWith(UNKNOWN) ? placed : `${folder}/${placed}`;
}

/** The absolute path for a word, from the current location. */
export function resolve({ call, locations }: Session, word: string): string {
  return absolute(call, locations[0]!, word);
}

export function isLike(text: string, wildcard: string): boolean {
  return patternMatcher(wildcard.replace(/[\\()]/g, "\\$&"), true)(text);
}

/** On Windows a dot hides nothing, but git marks its own folder as hidden. */
const isHidden = (name: string): boolean => (IS_WINDOWS ? name === ".git" : name.startsWith("."));

function children(call: Call, folder: string, withHidden: boolean): string[] {
  return call
    .list(folder)
    .map(({ name }) => name)
    .filter((name) => withHidden || !isHidden(name))
    .map((name) => join(folder, name));
}

function expand(call: Call, path: string, withHidden: boolean): string[] {
  const star = path.search(/[*?]/);
  if (star < 0 || !isKnown(path)) return [path];
  const start = toPosix(path).lastIndexOf("/", star) + 1;
  const [pattern, ...rest] = toPosix(path).slice(start).split("/");
  // A wildcard outside the project is a loss whether or not it matches today.
  if (!call.kindOf(path.slice(0, start), true)) return [path];
  const matches = children(call, path.slice(0, start), withHidden).filter((child) =>
    isLike(basename(child), pattern!),
  );
  return matches.flatMap((match) => expand(call, [match, ...rest].join("/"), withHidden));
}

/** All that is in `folder`, down to `depth` levels below its own items. Links are not entered. */
function descendants(call: Call, folder: string, withHidden: boolean, depth: number): string[] {
  const found: string[] = [];
  const isWhole = call.walk(`${folder}/`, (entry) => {
    if (entry.depth === 0) return true;
    const isListed = (withHidden || !isHidden(entry.name)) && found.length <= MAX_ITEMS;
    if (isListed) found.push(join(entry.path));
    return isListed && entry.depth <= depth;
  });
  return isWhole && found.length <= MAX_ITEMS ? found : [`${folder}/${UNKNOWN}`];
}

export const NOT_A_FILE = /^(?:env|alias|variable|function):/i;

export function isWanted(bound: Bound, path: string): boolean {
  const fits = (parameter: string): boolean =>
    bound.texts(parameter).some((text) => isLike(basename(path), text));
  const allows = (parameter: string): boolean =>
    !bound.get(parameter) || !bound.texts(parameter).every(isKnown) || fits(parameter);
  return !isKnown(path) || (allows("filter") && allows("include") && !fits("exclude"));
}

/** The paths that a cmdlet is given, or else those that are piped to it. */
export function targets(bound: Bound, piped = bound.input?.texts ?? []): string[] {
  const files = (words: string[]): string[] =>
    words.filter((word) => word && !NOT_A_FILE.test(word)).map((word) => resolve(bound.session, word));
  if (!bound.get("path")) return files(bound.get("literalpath")?.texts ?? piped);
  return files(bound.texts("path")).flatMap((path) => expand(bound.session.call, path, bound.is("force")));
}

export function below(bound: Bound, paths: string[], depth: number): string[] {
  const { call } = bound.session;
  const walk = (): string[] =>
    paths.flatMap((path) => {
      if (call.kindOf(path, true) === "folder") return descendants(call, path, bound.is("force"), depth);
      if (call.kindOf(path)) return path;
      return path.startsWith(bound.session.locations[0]!) && isKnown(path) ? [] : `${path}/${UNKNOWN}`;
    });
  return (call.ifNeeded(walk) ?? [UNKNOWN]).filter((path) => isWanted(bound, path));
}

export function list(bound: Bound): Value {
  const { call } = bound.session;
  const depth = Number(bound.texts("depth")[0] ?? (bound.is("recurse") ? Infinity : 0));
  const pattern = bound.texts("path").find((path) => /[*?][^\\/]*$/.test(path));
  let items: string[];
  if (!pattern) items = below(bound, targets(bound, bound.input?.texts ?? ["."]), depth);
  else if (!depth) items = targets(bound).filter((path) => isWanted(bound, path));
  else {
    // With -Recurse, the last part of the path is looked for at every level.
    const path = resolve(bound.session, pattern);
    items = below(bound, [dirname(path)], depth).filter(
      (item) => !isKnown(item) || isLike(basename(item), basename(path)),
    );
  }
  const unwanted = bound.is("file") ? "folder" : bound.is("directory") ? "file" : "neither";
  return { texts: items.filter((item) => call.kindOf(item) !== unwanted) };
}
