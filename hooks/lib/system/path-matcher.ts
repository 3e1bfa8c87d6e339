export type PathTest = (path: string) => boolean;

/** A test of absolute paths against patterns as in a .gitignore in `folder`. An empty list loads nothing. */
export async function pathMatcher(folder: string, patterns: readonly string[]): Promise<PathTest> {
  if (patterns.length === 0) return () => false;
  return (await import("./path-patterns.ts")).matchingPaths(folder, patterns);
}
