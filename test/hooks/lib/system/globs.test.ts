import { expect, test } from "vitest";
import { matchesGlob } from "../../../../hooks/lib/system/path-patterns.ts";

test.for([
  ["*.sql", "db/.old/a.sql", true],
  ["*.{js,css}", "a/b.css", true],
  ["*.js", "next.js/README.md", false],
  ["vendor/**", "vendor/a/b/c.ts", true],
  ["vendor/**", "src/vendor/c.ts", false],
  ["src/*", "src/a.ts", true],
  ["src/*", "src/deep/a.ts", false],
  ["./src/**/*", "src/deep/a.ts", true],
  ["**/gen/*.[ch]", "a/gen/b.h", true],
] as const)("%s on %s: %s", ([glob, file, matches]) => {
  expect(matchesGlob("/p", glob, `/p/${file}`)).toBe(matches);
});
