import { afterAll, beforeAll, describe, expect, test } from "vitest";
import shellGuard from "../../hooks/shell-guard.ts";
import { decide } from "./decide.ts";
import { makeGuardFixture } from "./guard-fixture.ts";
import { before } from "../../hooks/lib/testing/payloads.ts";

/** Each line of a table is a verdict and a command, in which ⏎ is a line break, ´ a backtick and § a `$`. */
export function rowsOf(table: string) {
  const lines = table.trim().split("\n");
  return lines.map((line) =>
    line
      .trim()
      .replaceAll("⏎", "\n")
      .replaceAll("´", "`")
      .replaceAll("§", "$")
      .split(/ +(.*)/s, 2),
  );
}

/** Tests shell-guard in the guard fixture. The commands are only ever data. */
export function testVerdicts(tool, tables: Record<string, string>, files = {}) {
  let fixture;
  beforeAll(() => (fixture = makeGuardFixture()).write(files));
  afterAll(() => fixture.remove());
  const judge = (command) =>
    decide(fixture, shellGuard, before({ tool, input: { command: fixture.fill(command) } }));

  describe.for(Object.keys(tables))("%s", (subject) => {
    test.for(rowsOf(tables[subject]))("%s: %s", async ([verdict, command]) => {
      const { decision = "pass", reason } = await judge(command);
      expect(decision, reason).toBe(verdict);
    });
  });
  return judge;
}
