import { join } from "node:path";
import { displayPath, firstTimeInSession, truncate } from "hookpack";
import { defineCheck, isOverlayPath, type Report, runUserCommand, type Silencer } from "hookpack/checks";
import type { TestRun } from "hookpack/checks/tests";
import * as z from "zod/mini";

const MAX_SECONDS = 1800;
const NOT_SOURCE =
  /\.(?:md|rst|adoc|log|png|jpe?g|gif|svg|webp|ico|pdf)$|^(?:\.claude|\.github|\.vscode|\.idea)\/|(?:^|\/)(?:(?:LICEN[CS]E|README|NOTES|TODO|notes|todo)(?:\.txt)?|\.git\w+)$/;
const NO_TESTS = 'No test command was found. Set "command" under "test-gate" in .claude/hookpack.json.';

const SILENCERS: Silencer[] = [
  {
    name: "skipped test",
    added:
      /\b(?:(?:it|test|describe|suite)(?:\.\w+)?\.(?:skip|skipIf|only|todo|fails|failing|fixme)\b|(?<![.\w])x(?:it|test|describe)\(|pytest\.(?:mark\.)?(?:skip|xfail)|unittest\.(?:skip|expectedFailure)|t\.[sS]kip(?:f|Now)?\()/g,
  },
  // Only the opening is matched, so a test that is renamed or skipped is not taken for a deleted one.
  {
    name: "deleted test",
    removed: /(?<![.\w])(?=x?(?:it|test)(?:\.\w+)*\(\s*["'`[])|\b(?=def test|func Test)/g,
  },
];

const engine = (): Promise<typeof import("hookpack/checks/tests")> => import("hookpack/checks/tests");

async function testsFor(project: string, files: string[], command?: string): Promise<TestRun[]> {
  return command ? [{ folder: project, command }] : (await engine()).planTests(project, files);
}

/** Runs the commands in turn, up to the first that does not pass. */
async function runTests(tests: TestRun[], project: string, seconds: number): Promise<Report> {
  const deadline = Date.now() + seconds * 1000;
  for (const { folder, command } of tests) {
    // CI=true and no terminal turn watch mode off in the runners that start in it.
    const { ending, output } = await runUserCommand(command, {
      cwd: folder,
      env: { CI: "true" },
      limitMs: deadline - Date.now(),
    });
    if (ending === "passed") continue;
    const place = folder === project ? "" : ` in ${displayPath(project, folder)}`;
    const shown = (await engine()).failingPart(output);
    if (ending === "not found")
      return { notice: `The tests${place} could not be started, so nothing was tested.\n${shown}` };
    const headline =
      ending === "failed" ? `Tests fail${place}.` : `The tests${place} were ended after ${seconds} s.`;
    return { failure: `${headline} Command: ${truncate(command, 400)}\n${shown}`.trimEnd() };
  }
  return {};
}

export default defineCheck({
  name: "test-gate",
  summary: "Keeps the agent working until the tests pass.",
  stage: "test",
  options: {
    command: z
      .optional(z.string().check(z.minLength(1)))
      .check(z.describe("A shell command to run at the project's root, instead of the tests that it finds.")),
    timeoutSeconds: z
      ._default(z.number().check(z.gt(0), z.lte(MAX_SECONDS)), 300)
      .check(z.describe("How long the tests may run before they are ended.")),
  },
  trust: { timeoutSeconds: "harmless" },
  files: (path) => !NOT_SOURCE.test(path),
  silencers: SILENCERS,
  events: ["Stop", "TaskCompleted"],
  timeout: MAX_SECONDS + 30,
  async run({ event, changes }, { project, options }) {
    const once = (notice: string): Report => (firstTimeInSession(event.sessionId, notice) ? { notice } : {});
    const files = changes.map(({ path }) => path).filter((path) => !isOverlayPath(project, path));
    if (files.length === 0) return once("Edits in the sandbox are not tested until they are applied.");
    const tests = await testsFor(project, files, options.command);
    if (tests.length === 0) return once(`Nothing was tested. ${NO_TESTS}`);
    return runTests(tests, project, options.timeoutSeconds);
  },
  setup: {
    async problems({ project, options }) {
      const tests = await testsFor(project, [join(project, "any file")], options.command);
      return tests.length > 0 ? [] : [{ problem: NO_TESTS }];
    },
  },
});
