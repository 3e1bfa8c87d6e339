import { expect, test } from "vitest";
import secretGuard from "../../../hooks/secret-guard.ts";
import testGate from "../../../hooks/test-gate.ts";
import { declarationFaults } from "../../../scripts/cli/own/declaration.ts";

test.for([secretGuard, testGate])("background handlers pass in an own copy of $name", (hook) => {
  expect(declarationFaults(hook)).toEqual([]);
});
