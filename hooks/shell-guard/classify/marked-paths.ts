/** The user's `disposable` and `precious` paths. */
import ignore from "ignore";
import { covers } from "../../lib/shell/locate.ts";
import { patternMatcher } from "../../lib/shell/patterns.ts";
import { toPosix } from "../../lib/paths.ts";
import { canonical, type Places, relativeName } from "./places.ts";

export type PathTest = (path: string, isFolder?: boolean) => boolean;

/** As in the client's permission rules, `//` starts at the root, since `/` starts at the project. */
export function pathTest({ project, home = "" }: Places, patterns: string[]): PathTest | undefined {
  if (patterns.length === 0) return undefined;
  const isAbsolute = (pattern: string): boolean => /^(~\/|\/\/|[a-z]:)/i.test(pattern);
  const inProject = ignore().add(
    patterns.filter((pattern) => !isAbsolute(pattern)).map((pattern) => pattern.replace(/^\.\//, "/")),
  );
  const elsewhere = patterns
    .filter(isAbsolute)
    .map((pattern) =>
      toPosix(
        canonical(
          pattern.replace(/^~|^\/(?=\/)/, (start) => (start === "~" ? home : "")).replace(/\/\**$/, ""),
        ),
      ),
    )
    .map((pattern) => patternMatcher(`${pattern}/*`));
  return (path, isFolder) =>
    elsewhere.some((matches) => matches(`${toPosix(path)}/`)) ||
    (path !== project &&
      covers(project, path) &&
      inProject.ignores(relativeName(project, path) + (isFolder ? "/" : "")));
}
