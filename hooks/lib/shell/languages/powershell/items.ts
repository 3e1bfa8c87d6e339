/** Paths and wildcards as Windows' shells write them. */
import { basename, isAbsolute, join, parse } from "node:path";
import { toPosix } from "../../../system/paths.ts";
import { patternMatcher } from "../../patterns.ts";
import type { Call } from "../../handler.ts";
import { isKnown, UNKNOWN } from "../../words.ts";
import type { Session } from "./session.ts";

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

export function expand(call: Call, path: string, withHidden: boolean): string[] {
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
export function descendants(call: Call, folder: string, withHidden: boolean, depth: number): string[] {
  const found: string[] = [];
  const isWhole = call.walk(`${folder}/`, (entry) => {
    if (entry.depth === 0) return true;
    const isListed = (withHidden || !isHidden(entry.name)) && found.length <= MAX_ITEMS;
    if (isListed) found.push(join(entry.path));
    return isListed && entry.depth <= depth;
  });
  return isWhole && found.length <= MAX_ITEMS ? found : [`${folder}/${UNKNOWN}`];
}
