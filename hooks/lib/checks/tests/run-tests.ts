/** Runs test commands, and sorts their failures into new, old and flaky. */
import { existsSync, lutimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Change } from "../../changes/session-changes.ts";
import { redact } from "../../secrets/redact.ts";
import { sessionState } from "../../state/state.ts";
import { ignoringErrors } from "../../system/errors.ts";
import { statOf } from "../../system/files.ts";
import { toPosix } from "../../system/paths.ts";
import { type CommandRun, runUserCommand } from "../../system/user-command.ts";
import { withSessionEnvironment } from "../session-environment.ts";
import { topFolder } from "../tools/find.ts";
import { inBaseline } from "./baseline.ts";
import { withEarlierContent } from "./earlier-content.ts";
import { failedTests, foundNoTests, without } from "./failed-tests.ts";
import { lendHistory } from "./history.ts";
import type { TestRun } from "./plan.ts";

export interface TestResult extends TestRun {
  /** `passed` also where every failure is old or flaky. */
  ending: CommandRun["ending"] | "no tests";
  output: string;
  /** What was built first, in the copy where this ran. */
  builds: TestRun[];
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

type NamedRun = CommandRun & { failed: string[] };

/** `current` is the root, or a copy of it in which `builds` have run. */
async function runTest(
  test: TestRun,
  { root, current, builds }: { root: string; current: string; builds: TestRun[] },
  { sessionId, changes, deadline }: TestSetting,
): Promise<TestResult> {
  let isImportable = true;
  async function runIn(tree: string, { folder, command }: TestRun = test): Promise<NamedRun> {
    if (test.rewrites && tree !== root) ignoringErrors(() => lendHistory(root, tree));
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
    const output = run.output.replaceAll(tree, root);
    // The names at the end may all be old, while a new one was cut off.
    return { ...run, output, failed: run.isCut ? [] : failedTests(redact(output)) };
  }
  async function buildAndRunIn(tree: string): Promise<NamedRun> {
    for (const build of builds) await runIn(tree, build);
    return runIn(tree);
  }

  const first = await runIn(current);
  const result: TestResult = { ...test, ...first, builds, broken: [], old: [], flaky: [] };
  if (first.ending !== "failed") return result;
  if (foundNoTests(first.output)) return { ...result, ending: "no tests" };

  // Where the project is not installed, only the copy could import it, and every failure would look new.
  isImportable = ![...first.output.matchAll(/No module named '(\w+)'/g)].some(([, name]) =>
    [name!, `${name}.py`, `src/${name}`].some((each) => existsSync(join(test.folder, each))),
  );
  const isNamed = first.failed.length > 0;
  const since = statOf(sessionState(sessionId))?.birthtimeMs;
  const baseline =
    isNamed || test.isIndirect || current !== root
      ? await inBaseline(root, withEarlierContent(changes, since), buildAndRunIn)
      : undefined;
  // Neither says that the change broke a package that merely uses it.
  if (test.isIndirect && baseline?.ending === "timed out") return { ...result, ending: "timed out" };
  if (!isNamed && baseline?.ending === "failed") return { ...result, ending: "not found" };
  const earlier = baseline?.failed ?? [];
  // A test is the same one when its file has moved.
  const moved = changes.filter((each) => each.deleted || each.beforeVersion === null);
  const endings = new Set(
    moved.flatMap(({ path }) =>
      toPosix(path)
        .split("/")
        .map((_, index, parts) => parts.slice(index + 1).join("/")),
    ),
  );
  const keyOf = (name: string): string =>
    name.replace(/[^\s:]+\.\w+/g, (file) => (endings.has(file) ? "" : file));
  const fresh = without(first.failed, earlier, keyOf);
  result.old = without(first.failed, fresh);
  // The copy shares the packages, where its run may have generated code for the old sources. This puts that right.
  const second = await runIn(current);
  if (isNamed && fresh.length === 0) return { ...result, ending: "passed" };
  if (second.ending === "passed")
    return { ...result, ending: "passed", flaky: isNamed ? fresh : [redact(test.command)] };
  if (second.ending !== "failed" || !isNamed || second.failed.length === 0)
    return { ...result, broken: fresh };
  const flaky = without(fresh, without(second.failed, earlier, keyOf));
  const broken = without(fresh, flaky);
  return { ...result, ending: broken.length > 0 ? "failed" : "passed", broken, flaky };
}

/** Runs the commands in turn, up to the first that the session has broken or that leaves the rest no chance. */
export async function runTests(tests: TestRun[], setting: TestSetting): Promise<TestResult[]> {
  const root = topFolder(setting.project);
  const results: TestResult[] = [];
  const builds: TestRun[] = [];
  async function runAll(current: string, some: TestRun[]): Promise<boolean> {
    for (const test of some) {
      const result = await runTest(test, { root, current, builds: [...builds] }, setting);
      const { ending } = result;
      if (test.isBuild && ending === "passed") builds.push(test);
      else results.push(result);
      if (ending === "failed" || ending === "timed out" || (test.isBuild && ending !== "passed"))
        return false;
    }
    return true;
  }
  const firstBuild = tests.findIndex(({ isBuild }) => isBuild);
  const inCopy = tests.filter(({ rewrites }, index) => rewrites || (firstBuild >= 0 && index >= firstBuild));
  const inPlace = tests.filter((test) => !inCopy.includes(test));
  if (!(await runAll(root, inPlace)) || inCopy.length === 0) return results;
  const ran = await inBaseline(root, [], (copy) => {
    // An incremental build goes by the files' times, which copying has shuffled.
    for (const { path } of setting.changes)
      ignoringErrors(() => lutimesSync(copy + path.slice(root.length), new Date(), new Date()));
    return runAll(copy, inCopy);
  });
  // Without a copy or a working build, the builds that are there are better than no test.
  const { isBuild, ending } = results.at(-1) ?? {};
  const withoutBuilds = inCopy.filter(
    (test) =>
      !test.isBuild &&
      !results.some(({ folder, command }) => folder === test.folder && command === test.command),
  );
  if (ran === undefined || (isBuild && ending === "not found")) await runAll(root, withoutBuilds);
  return results;
}
