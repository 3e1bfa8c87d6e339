/** Which items a cmdlet's -Path, -Filter, -Include, -Exclude and -Recurse choose. */
import { basename, dirname } from "node:path";
import { isKnown, UNKNOWN } from "../../words.ts";
import type { Bound } from "./binding.ts";
import { descendants, expand, isLike, resolve } from "./items.ts";
import type { Value } from "./session.ts";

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
      return call.kindOf(path)
        ? path
        : path.startsWith(bound.session.locations[0]!) && isKnown(path)
          ? []
          : `${path}/${UNKNOWN}`;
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
