import { join } from "node:path";
import {
  displayPath,
  type EventContext,
  firstTimeInSession,
  type HookEvent,
  listSome,
  sessionValue,
  toPosix,
  truncate,
} from "hookpack";
import { sessionChanges } from "hookpack/changes";
import { defineCheck, type Report, type Silencer } from "hookpack/checks";
import type { TestResult, TestRun } from "hookpack/checks/tests";
import { recordTest } from "hookpack/project";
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

type Context = EventContext<{ timeoutSeconds: number }>;

const lastFailure = sessionValue<{ moment: string; failure: string }>("test-gate-failure");

const isSource = (path: string): boolean => !NOT_SOURCE.test(path);
const engine = (): Promise<typeof import("hookpack/checks/tests")> => import("hookpack/checks/tests");

async function testsFor(project: string, files: string[], command?: string): Promise<TestRun[]> {
  return command ? [{ folder: project, command }] : (await engine()).planTests(project, files);
}

/** What the person should know of a run, whether or not it holds the agent. */
function notesOn(
  { ending, old, flaky }: TestResult,
  place: string,
  isNews: (text: string) => boolean,
): string[] {
  const untold = old.filter((name) => isNews(`old test${place} ${name}`));
  const none = `No tests were found${place}, so nothing was tested.`;
  return [
    ...(untold.length > 0 ? [`Failing${place} without the agent's changes too: ${listSome(untold)}`] : []),
    ...(flaky.length > 0 ? [`Flaky${place}, passing on a second try: ${listSome(flaky)}`] : []),
    ...(ending === "no tests" && isNews(none) ? [none] : []),
  ];
}

async function runAll(tests: TestRun[], event: HookEvent, context: Context): Promise<Report> {
  const { project, options } = context;
  const { sessionId } = event;
  const { runTests, failingPart } = await engine();
  const changes = (await sessionChanges(event, context)).changes.filter(
    ({ path, undone }) => !undone && isSource(displayPath(project, path)),
  );
  const deadline = Date.now() + options.timeoutSeconds * 1000;
  const notes: string[] = [];
  const { redact } = await import("hookpack/secrets");
  const placeOf = ({ folder }: TestRun): string =>
    folder === project ? "" : ` in ${displayPath(project, folder)}`;
  for (const result of await runTests(tests, { project, sessionId, changes, deadline })) {
    const { ending, broken, old, builds, isBuild, isIndirect } = result;
    const [command, place] = [redact(result.command), placeOf(result)];
    recordTest(project, command, ending === "passed" && old.length > 0 ? "had only old failures" : ending);
    const shown = failingPart(result.output, old.length > 0 ? broken[0] : undefined);
    notes.push(...notesOn(result, place, (text) => firstTimeInSession(sessionId, text)));
    const late = `The tests${place} were ended after ${options.timeoutSeconds} s.`;
    const unable = isBuild
      ? `The build${place} could not be run, so the tests used the last one`
      : `The tests${place} could not be started, so nothing was tested`;
    if (ending === "not found") notes.push(`${unable}.\n${shown}`);
    if (ending === "timed out" && isIndirect) notes.push(`${late} Not all that uses the change was tested.`);
    if (ending !== "failed" && (ending !== "timed out" || isIndirect)) continue;
    const headline = ending === "failed" ? `${isBuild ? "The build fails" : "Tests fail"}${place}.` : late;
    const needs = builds.map((build) => `It needs \`${build.command}\`${placeOf(build)} first.\n`).join("");
    const which =
      old.length > 0 ? `Only these failures are new, so leave the others: ${listSome(broken, 10)}\n` : "";
    // With full paths, a few files would fill the room.
    const short = command.replaceAll(`${toPosix(result.folder)}/`, "./");
    const failure = `${headline} Command: ${truncate(short, 400)}\n${needs}${which}${shown}`.trimEnd();
    return { failure, notice: notes.join("\n") };
  }
  return { notice: notes.join("\n") };
}

export default defineCheck({
  name: "test-gate",
  summary: "Keeps the agent working until the tests that it broke pass.",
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
  files: isSource,
  silencers: SILENCERS,
  events: ["Stop", "TaskCompleted"],
  timeout: MAX_SECONDS + 30,
  async run({ event, changes }, context) {
    const { project, options } = context;
    const once = (notice: string): Report => (firstTimeInSession(event.sessionId, notice) ? { notice } : {});
    const files = changes.map(({ path }) => path);
    const tests = await testsFor(project, files, options.command);
    if (tests.length === 0) return once(`Nothing was tested. ${NO_TESTS}`);
    // An agent that was held, and stops again without an edit or a command, need not wait for the same failure.
    const { step, commands } = await sessionChanges(event, context);
    const moment = `${project} ${step} ${commands}`;
    const last = lastFailure.get(event.sessionId);
    if (last?.moment === moment) return { failure: last.failure };
    const report = await runAll(tests, event, context);
    if (report.failure) lastFailure.set(event.sessionId, { moment, failure: report.failure });
    return report;
  },
  setup: {
    async problems({ project, options }) {
      const tests = await testsFor(project, [join(project, "any file")], options.command);
      return tests.length > 0 ? [] : [{ problem: NO_TESTS }];
    },
  },
});
