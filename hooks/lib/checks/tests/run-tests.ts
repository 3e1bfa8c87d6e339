import { join } from "node:path";
import type { Change } from "../../changes/session-changes.ts";
import { changesFolder } from "../../changes/call-times.ts";
import { gate, type GateEvent, type Verdict } from "../gate.ts";
import type { Context } from "../../api/context.ts";
import type { SetupProblem } from "../../api/setup.ts";
import { firstTimeInSession } from "../../state/once.ts";
import type { OutcomeOf } from "../../api/outcomes.ts";
import { isOverlayPath } from "../../project/overlay.ts";
import { displayPath } from "../../system/paths.ts";
import { readState, writeState } from "../../state/state.ts";
import { truncate } from "../../system/text.ts";
import { planTests, type TestRun } from "./plan.ts";

export type TestContext = Context<{ command?: string; timeoutSeconds: number }>;

const NOT_SOURCE =
  /\.(?:md|rst|adoc|log|png|jpe?g|gif|svg|webp|ico|pdf)$|^(?:\.claude|\.github|\.vscode|\.idea)\/|(?:^|\/)(?:(?:LICEN[CS]E|README|NOTES|TODO|notes|todo)(?:\.txt)?|\.git\w+)$/;
const NO_TESTS = 'No test command was found. Set "command" under "test-gate" in .claude/hookpack.json.';

/** Undefined when all pass. */
async function runAll(runs: TestRun[], { project, options }: TestContext): Promise<Verdict | undefined> {
  const [{ runUserCommand }, { failingPart }] = await Promise.all([
    import("../../system/user-command.ts"),
    import("./failing-part.ts"),
  ]);
  const deadline = Date.now() + options.timeoutSeconds * 1000;
  for (const { folder, command } of runs) {
    // CI=true and no terminal turn watch mode off in the runners that start in it.
    const { ending, output } = await runUserCommand(command, {
      cwd: folder,
      env: { CI: "true" },
      limitMs: deadline - Date.now(),
    });
    if (ending === "passed") continue;
    const place = folder === project ? "" : ` in ${displayPath(project, folder)}`;
    const shown = failingPart(output);
    if (ending === "not found")
      return { notice: `The tests${place} could not be started, so nothing was tested.\n${shown}` };
    const headline =
      ending === "failed"
        ? `Tests fail${place}.`
        : `The tests${place} were ended after ${options.timeoutSeconds} s.`;
    return { problems: `${headline} Command: ${truncate(command, 400)}\n${shown}`.trimEnd() };
  }
  return undefined;
}

export function holdForTests(event: GateEvent, context: TestContext): Promise<OutcomeOf<"Stop"> | undefined> {
  const { project, options } = context;
  const once = (notice: string): Verdict => (firstTimeInSession(event.sessionId, notice) ? { notice } : {});
  async function check(changes: Change[], lastStep: number): Promise<Verdict | undefined> {
    // A completed task is often followed at once by Stop.
    const passedFile = join(changesFolder(event.sessionId, project), "tests-passed.json");
    if (lastStep <= (readState<number>(passedFile) ?? 0)) return undefined;

    const real = changes.map(({ path }) => path).filter((path) => !isOverlayPath(project, path));
    if (real.length === 0) return once("Edits in the sandbox are not tested until they are applied.");
    const runs = options.command ? [{ folder: project, command: options.command }] : planTests(project, real);
    if (runs.length === 0) return once(`Nothing was tested. ${NO_TESTS}`);
    const verdict = await runAll(runs, context);
    if (!verdict) writeState(passedFile, lastStep);
    return verdict;
  }
  return gate("test-gate", event, project, check, (path) => !NOT_SOURCE.test(displayPath(project, path)));
}

export function setupProblems({ project, options }: Omit<TestContext, "script">): SetupProblem[] {
  const hasTests = options.command || planTests(project, [join(project, "any file")]).length > 0;
  return hasTests ? [] : [{ problem: NO_TESTS }];
}
