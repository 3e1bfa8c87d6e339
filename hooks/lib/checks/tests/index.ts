/** `hookpack/checks/tests`: finds the commands that test a project, and the part of their output that matters. */
export { failingPart } from "./failing-part.ts";
export { planTests, type TestRun } from "./plan.ts";
