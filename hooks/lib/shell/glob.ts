import type { Disk } from "./disk.ts";
import { hasWildcard, patternMatcher, unquotePattern } from "./patterns.ts";

import { MAX_WALKED_ENTRIES } from "./real-disk.ts";
import { UNKNOWN } from "./words.ts";

export interface GlobOptions {
  dotglob?: boolean;
  globstar?: boolean;
}

/** The words that a pattern expands to, in order. Empty when nothing matches. */
export function expandGlob(disk: Disk, cwd: string, pattern: string, options: GlobOptions = {}): string[] {
  let seen = 0;
  const entries = (prefix: string, segment: string): ReturnType<Disk["list"]> => {
    const all = seen > MAX_WALKED_ENTRIES ? [] : disk.list(disk.locate(cwd, prefix || ".", true));
    seen += all.length;
    return all.filter(({ name }) => options.dotglob || !name.startsWith(".") || /^\\?\./.test(segment));
  };
  const foldersBelow = (prefix: string): string[] => [
    prefix,
    ...entries(prefix, "**").flatMap(({ name, kind }) =>
      kind === "folder" ? foldersBelow(`${prefix}${name}/`) : [],
    ),
  ];

  const segments = pattern.split("/");
  let found = [""];
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? "/" : "";
    if (!hasWildcard(segment)) {
      found = found.map((prefix) => prefix + unquotePattern(segment) + slash);
      continue;
    }
    if (segment === "**" && options.globstar) {
      found = found.flatMap(foldersBelow);
      if (slash) continue;
    }
    const matches = patternMatcher(segment);
    found = found.flatMap((prefix) =>
      entries(prefix, segment).flatMap(({ name }) => (matches(name) ? prefix + name + slash : [])),
    );
  }
  if (seen > MAX_WALKED_ENTRIES) return [unquotePattern(pattern.replace(/[*?[].*/s, UNKNOWN))];
  if (hasWildcard(segments.at(-1)!)) return found.sort();
  const exists = (word: string): boolean => {
    const kind = disk.kindOf(disk.locate(cwd, word));
    return word.endsWith("/") ? kind === "folder" : kind !== undefined;
  };
  return found.filter((word) => word && exists(word)).sort();
}
