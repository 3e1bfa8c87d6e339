/** `hookpack/checks/tests`: finds the commands that test a project, runs them, and tells new failures from old. */
export { failingPart } from "./failing-part.ts";
export { planTests, type TestRun } from "./plan.ts";
export { runTests, type TestResult } from "./run-tests.ts";
