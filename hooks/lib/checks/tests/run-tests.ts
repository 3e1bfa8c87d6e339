/** Runs a test command, and sorts its failures into new, old and flaky. */
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Change } from "../../changes/session-changes.ts";
import { redact } from "../../secrets/redact.ts";
import { sessionState } from "../../state/state.ts";
import { statOf } from "../../system/files.ts";
import { toPosix } from "../../system/paths.ts";
import { type CommandRun, runUserCommand } from "../../system/user-command.ts";
import { withSessionEnvironment } from "../session-environment.ts";
import { foldersUp } from "../tools/find.ts";
import { inBaseline } from "./baseline.ts";
import { failedTests, foundNoTests, without } from "./failed-tests.ts";
import type { TestRun } from "./plan.ts";

export interface TestResult {
  /** `passed` also where every failure is old or flaky. */
  ending: CommandRun["ending"] | "no tests";
  output: string;
  /** Names of tests. Where the output names none, a flaky run goes by its command. */
  broken: string[];
  old: string[];
  flaky: string[];
}

export interface TestSetting {
  project: string;
  sessionId: string;
  changes: Change[];
  deadline: number;
}

/** The copy links to the real packages, which uv and pnpm would otherwise install anew for it. */
const NO_INSTALL = {
  UV_NO_SYNC: "1",
  npm_config_verify_deps_before_run: "false",
  pnpm_config_verify_deps_before_run: "false",
};

export async function runTests(
  { folder, command }: TestRun,
  { project, sessionId, changes, deadline }: TestSetting,
): Promise<TestResult> {
  const root = foldersUp(project, folder).at(-1)!;
  let isImportable = true;
  async function runIn(tree: string): Promise<CommandRun & { failed: string[] }> {
    const cwd = tree + folder.slice(root.length);
    // An editable install would otherwise import the real sources into the copy's tests.
    const own = isImportable ? [join(cwd, "src"), cwd] : [];
    const PYTHONPATH = [...own, process.env.PYTHONPATH ?? []].flat().join(delimiter);
    const moved = command.replaceAll(`${toPosix(root)}/`, () => `${toPosix(tree)}/`);
    // CI=true and no terminal turn watch mode off in the runners that start in it.
    const run = await runUserCommand(withSessionEnvironment(sessionId, moved), {
      cwd,
      env: { CI: "true", ...(tree !== root && { PYTHONPATH, ...NO_INSTALL }) },
      limitMs: deadline - Date.now(),
    });
    return { ...run, failed: failedTests(redact(run.output.replaceAll(tree, root))) };
  }

  const first = await runIn(root);
  const result: TestResult = { ...first, broken: [], old: [], flaky: [] };
  if (first.ending !== "failed") return result;
  if (foundNoTests(first.output)) return { ...result, ending: "no tests" };

  // Where the project is not installed, only the copy could import it, and every failure would look new.
  isImportable = ![...first.output.matchAll(/No module named '(\w+)'/g)].some(([, name]) =>
    [name!, `${name}.py`, `src/${name}`].some((each) => existsSync(join(folder, each))),
  );
  const isNamed = first.failed.length > 0;
  const since = statOf(sessionState(sessionId))?.birthtimeMs;
  const earlier = (isNamed && (await inBaseline(root, changes, runIn, { since }))?.failed) || [];
  const fresh = without(first.failed, earlier);
  result.old = without(first.failed, fresh);
  // The copy shares the packages, where its run may have generated code for the old sources. This puts that right.
  const second = await runIn(root);
  if (isNamed && fresh.length === 0) return { ...result, ending: "passed" };
  if (second.ending === "passed")
    return { ...result, ending: "passed", flaky: isNamed ? fresh : [redact(command)] };
  if (second.ending !== "failed" || !isNamed || second.failed.length === 0)
    return { ...result, broken: fresh };
  const flaky = without(fresh, without(second.failed, earlier));
  const broken = without(fresh, flaky);
  return { ...result, ending: broken.length > 0 ? "failed" : "passed", broken, flaky };
}
