import { redact } from "../../secrets/redact.ts";
import { truncate } from "../../system/text.ts";
import { LABEL } from "./failed-tests.ts";

const MAX_CHARACTERS = 3000;
const SUMMARY_LINES = 8;
// Where Vitest, Jest, pytest, Go, Cargo, Mocha and node:test start to explain a failure.
const FIRST_FAILURE =
  /^(?:⎯+ (?:Failed|Unhandled)| ?FAIL |=+ (?:FAILURES|ERRORS) =|\s*--- FAIL|failures:|\s*\d+ failing|\s*not ok |✖ failing tests)/;
const NOISE =
  /^\s*(?:$|PASS |✓ |ok \d|npm warn |# Subtest|(?:---|\.\.\.|1\.\.\d+|duration_ms: \S+|type: '(?:test|suite)')$|(?:at|❯) .*(?:node_modules|node:)|.*\(node:\S+\)$)/;

/** From the first failure on, or from the test that is named, and the closing summary. Output of an unknown form is shown by its end. */
export function failingPart(output: string, test?: string): string {
  const lines = redact(output)
    .split(/\r?\n/)
    .map((line) => truncate(line, 300))
    .filter((line) => !NOISE.test(line.replace(LABEL, "")));
  const first = lines.findIndex((line) => FIRST_FAILURE.test(line.replace(LABEL, "")));
  const title = test
    ?.replace(LABEL, "")
    .split(/ [>›] |::/)
    .at(-1);
  const start = Math.max(
    first,
    title ? lines.findIndex((line, index) => index >= first && line.includes(title)) : -1,
  );
  const wanted = lines.slice(Math.max(0, start));
  if (wanted.join("\n").length <= MAX_CHARACTERS) return wanted.join("\n");

  let room = MAX_CHARACTERS;
  const fits = (line: string): boolean => (room -= line.length + 1) >= 0;
  if (start < 0) return ["…", ...wanted.reverse().filter(fits).reverse()].join("\n");
  const summary = wanted.splice(-SUMMARY_LINES).filter(fits);
  return [...wanted.filter(fits), "…", ...summary].join("\n");
}
