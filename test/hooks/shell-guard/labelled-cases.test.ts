import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { makeGuardFixture } from "../../support/guard-fixture.ts";
import { verdict } from "./verdict.ts";

/** Model-labelled for the guard fixture. */
const cases = readFileSync(new URL("labelled-cases.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const fixture = makeGuardFixture();
afterAll(fixture.remove);

test.for(cases)("$expect: $command", async ({ command, cwd, expect: label }) => {
  const decision = await verdict(cwd === "clean" ? fixture.clean : fixture, fixture.fill(command));
  expect(label === "stop" ? ["ask", "deny"] : ["pass"]).toContain(decision);
});
