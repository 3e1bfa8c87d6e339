import { expect } from "vitest";
import hook from "../../../hooks/shell-guard.ts";
import { decide } from "../../support/decide.ts";
import { bash, before } from "../../../hooks/lib/testing/payloads.ts";

/** The guard's answer to a command, which is only ever text for it. A failure to check is no answer. */
export async function verdict(space, command, fields = {}) {
  const outcome = await decide(space, hook, before(bash(command), fields));
  expect(outcome.reason ?? "").not.toContain("could not be checked");
  return outcome.decision ?? "pass";
}
