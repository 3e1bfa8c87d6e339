/** Reads from a runner's output which tests have failed. */

/** The group is what stays the same from run to run. */
const FAILED = [
  /^ FAIL {2}(.+)/, // Vitest
  /^ {2}● (?!Console$)(.+)/, // Jest
  /^(?:FAILED|ERROR) (\S+\.py\b.*?)(?: - .*)?$/, // pytest
  /^(?:FAIL|ERROR): (\w+ \(.+)/, // unittest
  /^\s*--- FAIL: (\S+)/, // Go
  /^FAIL\t([^\t]+)/, // A Go package can also fail in its build or its `init`
  /^\S+\.go:\d+:\d+: (.+)/, // What fails that build
  /^test (.+?)(?: \(line \d+\).*)? \.\.\. FAILED$/, // Cargo, where an example's name holds its line
  /^\s*not ok \d+ (?:- )?(?!.*# TODO)(.+)/, // TAP
  /^\s*✖ (.+) \([\d.]+ms\)$/, // node:test
  /^ {2}✘ \[fail\]: (.+)/, // AVA
];
/** A script may compile or lint before it tests, and then fails before any test has run. */
const FAULTS = [
  /^\S.*\(\d+,\d+\): error (TS.+)/, // tsc
  /^ +(?:\d+:\d+ +error|✖ +\d+:\d+) +(.+?)(?: {2,}\S+)?$/, // ESLint and XO
  /^error\[E\d+\]: (.+)/, // rustc
];
/** Mocha's list at the end has a line for each suite and one for the test. */
const MOCHA = /^ {2}\d+\) (.*(?:\r?\n {7,}.*)*?):$/gm;
const UNHANDLED = /^⎯+ (?:Unhandled (?:Rejection|Error)|Uncaught Exception) ⎯/;
const JEST_FILE = /^FAIL (\S.*?)(?: \([\d.]+ s\))?$/;
const NO_TESTS =
  /^(?:No test files found|No tests found|Error: No test files found|=* ?no tests ran|NO TESTS RAN)/m;

/** What pnpm, Bun and Turborepo put before each line of a package's output. */
export const LABEL = /^\S+[ :]test[\w:-]*: /;

function namesIn(output: string): string[] {
  let file = "";
  const inMocha = [...output.matchAll(MOCHA)].map(([, name]) => name!.replace(/\s*\n\s*/g, " › "));
  // Jest repeats its failures after a long run.
  const lines = output.split("Summary of all failing tests")[0]!.split(/\r?\n/);
  const names = lines.flatMap((line, index) => {
    // In Vitest an error outside any test has only its message for a name.
    if (UNHANDLED.test(line)) return `Unhandled ${lines[index + 1]}`;
    // node:test repeats each failure at the end, under its place.
    if (lines[index - 1]?.startsWith("test at ")) return [];
    file = JEST_FILE.exec(line)?.[1] ?? file;
    const name = FAILED.map((form) => form.exec(line)?.[1]).find(Boolean);
    return name ? `${line.startsWith("  ●") ? `${file} › ` : ""}${name}` : [];
  });
  if (names.length + inMocha.length > 0) return [...names, ...inMocha];
  return lines.flatMap((line) => FAULTS.flatMap((form) => form.exec(line)?.[1] ?? []));
}

/** A name comes twice if two tests have it. Empty for output of an unknown form. */
export function failedTests(output: string): string[] {
  const parts = new Map<string, string>();
  for (const line of output.split("\n")) {
    const label = LABEL.exec(line)?.[0] ?? "";
    parts.set(label, `${parts.get(label) ?? ""}${line.slice(label.length)}\n`);
  }
  return [...parts].flatMap(([label, part]) => namesIn(part).map((name) => label + name));
}

/** Some runners fail when they find nothing to run. pytest also says so when it refuses its config. */
export function foundNoTests(output: string): boolean {
  return NO_TESTS.test(output) && !/^ERROR: /m.test(output) && failedTests(output).length === 0;
}

/** Each of `others` accounts for one name at most. */
export function without(names: string[], others: string[], keyOf = (name: string) => name): string[] {
  const left = new Map<string, number>();
  const add = (key: string, count: number): number => left.set(key, (left.get(key) ?? 0) + count).get(key)!;
  for (const name of others) add(keyOf(name), 1);
  return names.filter((name) => add(keyOf(name), -1) < 0);
}
