/** Runs the team's own commands on the files that have changed: after an edit, at the gate, or before a command. */
import { existsSync } from "node:fs";
import {
  checkoutsOf,
  type Context,
  deny,
  displayPath,
  type EventContext,
  type HookEvent,
  listSome,
  notSpelled,
  type OptionsOf,
  type OutcomeOf,
  pathMatcher,
  type PathTest,
  plainNames,
  plainPaths,
  realPath,
  sessionValue,
  shellQuote,
  tellPerson,
  truncate,
} from "hookpack";
import { type Change, sessionChanges } from "hookpack/changes";
import type { Outgoing } from "hookpack/changes/outgoing";
import {
  type CheckRun,
  defineCheck,
  type Report,
  runUserCommand,
  withSessionEnvironment,
} from "hookpack/checks";
import { type Analysis, analysisOf, gitLine, matchesRule, showWord } from "hookpack/shell";
import * as z from "zod/mini";

/** For all the checks of one event together. The agent waits less patiently after an edit. */
const MAX_SECONDS = 900;
const MAX_EDIT_SECONDS = 120;
/** The mod ends an event after ten minutes. */
const MAX_COMMAND_SECONDS = 540;
/** For one command line, which has a limit. */
const MAX_FILES = 100;
const FILES = /(["']?)\{files\}\1/g;
const QUOTED = /"(?:\\.|[^"\\])*"|'[^']*'/g;
/** Quotes in which the names are still arguments, as in `test -z "$(gofmt -l {files})"`. */
const HARMLESS_QUOTES = /^(?:.\{files\}.|"\$\([^()"']*\)")$/;
const NOT_ON_DISK = "The checks read the files on disk, but this would commit or push another version of";
const SPLIT_THE_CALL = "Write, merge or switch first. Then commit or push in a call of its own.";

const words = z.string().check(z.regex(/\S/, "must not be empty"));
const patterns = z.union([words, z.array(words)], "must be a text or a list of texts").check(plainPaths());
const check = z.strictObject({
  run: words.check(
    notSpelled(
      /(?<!\S)["']?\{(?:file|\w+_files)\}/,
      "has a placeholder that is not filled in. Write {files}",
    ),
    z.describe("A shell command for the project's root. `{files}` stands for the changed files."),
  ),
  files: z
    ._default(patterns, "*")
    .check(z.describe("It runs only when such a file has changed. Patterns are as in .gitignore.")),
  unless: z._default(patterns, []).check(z.describe("Files that do not count after all.")),
  when: z
    ._default(z.enum(["edit", "stop", "commit", "push"]), "stop")
    .check(z.describe("After an edit, at the end of a turn, or before the agent's commit or push.")),
  before: z
    .optional(words.check(plainNames("write a check for each")))
    .check(z.describe("In place of `when` and `files`: before each such command, such as `gh pr merge`.")),
  timeoutSeconds: z
    ._default(z.number().check(z.gt(0), z.lte(MAX_SECONDS)), 120)
    .check(z.describe("How long it may run before it is ended.")),
});
const sound = z.refine<z.output<typeof check>>(
  ({ before, run, when, files }) => !before || (when === "stop" && files === "*" && !run.includes("{files}")),
  "has before, so it cannot have when, files or {files}",
);
// Inside quotes, as in `sh -c "lint {files}"`, another shell could read a file's name as code.
const namesStayText = z.refine<z.output<typeof check>>(
  ({ run }) => !run.match(QUOTED)?.some((text) => text.includes("{files}") && !HARMLESS_QUOTES.test(text)),
  "has {files} inside a quoted text. Give it as an argument of its own",
);
const options = {
  list: z
    ._default(z.array(check.check(sound, namesStayText)), [])
    .check(z.describe("The checks, in the order in which they run.")),
};

type Options = OptionsOf<typeof options>;
type CustomCheck = Options["list"][number];

const judgesChanges = ({ when, before }: CustomCheck): boolean =>
  !before && (when === "edit" || when === "stop");

async function matcherOf({ files, unless }: CustomCheck, project: string): Promise<PathTest> {
  const isListed = await pathMatcher(project, [files].flat());
  const isExcepted = await pathMatcher(project, [unless].flat());
  return (path) => isListed(path) && !isExcepted(path);
}

/** The names become the shell's own arguments, so they stay text. */
function commandsFor({ run }: CustomCheck, paths: string[], project: string): string[] {
  if (!run.includes("{files}")) return [run];
  const names = paths
    .filter((path) => existsSync(path))
    .map((path) => shellQuote(displayPath(project, path).replace(/^[-+@]/, "./$&")));
  const commands: string[] = [];
  while (names.length > 0)
    commands.push(`set -- ${names.splice(0, MAX_FILES).join(" ")}; ${run.replace(FILES, '"$@"')}`);
  return commands;
}

/** A personal command may set a token. */
async function withoutSecrets(command: string): Promise<string> {
  const { redact } = await import("hookpack/secrets");
  return redact(command);
}

async function runCheck(
  check: CustomCheck,
  paths: string[],
  { cwd, sessionId, deadline }: { cwd: string; sessionId: string; deadline: number },
  env = {},
): Promise<Report> {
  const name = `\`${truncate(await withoutSecrets(check.run), 200)}\``;
  const endsAt = Math.min(deadline, Date.now() + check.timeoutSeconds * 1000);
  const seconds = Math.round((endsAt - Date.now()) / 1000);
  if (Date.now() >= deadline)
    return { failure: `${name} did not run: the checks before it took all the time.` };
  for (const command of commandsFor(check, paths, cwd)) {
    const limitMs = endsAt - Date.now();
    const setting = { cwd, env: { CI: "true", ...env }, limitMs };
    const { ending, output } = await runUserCommand(withSessionEnvironment(sessionId, command), setting);
    if (ending === "passed") continue;
    const { failingPart } = await import("hookpack/checks/tests");
    const shown = failingPart(output);
    if (ending === "not found")
      return { notice: `${name} could not be started, so it checked nothing.\n${shown}` };
    const headline = ending === "failed" ? `${name} fails.` : `${name} was ended after ${seconds} s.`;
    return { failure: `${headline}\n${shown}`.trimEnd() };
  }
  return {};
}

function joined(reports: Report[]): { failure?: string; notice?: string } {
  const all = (part: "failure" | "notice"): string | undefined =>
    reports.flatMap((report) => report[part] ?? []).join("\n") || undefined;
  return { failure: all("failure"), notice: all("notice") };
}

/** For each check: the step of the last change that it was run on, and of the last that it passed. */
type Progress = Record<string, { tried: number; passed: number }>;

async function checkChanges(
  { event, atGate, changes, isPartial }: CheckRun,
  context: Context<Options>,
): Promise<Report> {
  const { project, options } = context;
  const agent = event.subagent?.id;
  const stored = sessionValue<Progress>(`custom-checks-${agent?.replace(/\W/g, "") ?? "main"}`);
  const progress = stored.get(event.sessionId) ?? {};
  const stepOf = ({ steps }: Change): number =>
    agent ? (steps[agent] ?? 0) : Math.max(...Object.values(steps));
  const deadline = Date.now() + (atGate ? MAX_SECONDS : MAX_EDIT_SECONDS) * 1000;
  const reports: Report[] = [];
  for (const check of options.list.filter(
    (each) => judgesChanges(each) && (atGate || each.when === "edit"),
  )) {
    const run = await withoutSecrets(check.run);
    const key = JSON.stringify([project, options.list.indexOf(check), { ...check, run }]);
    const { tried = 0, passed = 0 } = progress[key] ?? {};
    const isMeant = await matcherOf(check, project);
    const due = changes.filter((change) => stepOf(change) > passed && isMeant(change.path));
    const step = due.reduce((latest, change) => Math.max(latest, stepOf(change)), 0);
    // Any file may hold the mend for a failure, so the gate tries again.
    if (step <= (atGate ? passed : tried)) continue;
    const paths = due.map(({ path }) => path);
    const report = await runCheck(check, paths, { cwd: project, sessionId: event.sessionId, deadline });
    progress[key] = { tried: step, passed: report.failure || isPartial ? passed : step };
    stored.set(event.sessionId, progress);
    reports.push(report);
  }
  return joined(reports);
}

/** What the line would commit and push, by checkout. `cd ../topic && git push` reaches another worktree. */
async function outgoingByCheckout(analysis: Analysis, project: string): Promise<[string, Outgoing][]> {
  const { outgoingFiles } = await import("hookpack/changes/outgoing");
  const goesElsewhere = analysis.commands
    .flatMap((command) => (command.name === "git" ? gitLine(command) : []))
    .some(({ verb, folder }) => (verb === "commit" || verb === "push") && folder !== project);
  const others = goesElsewhere ? checkoutsOf(project).filter((each) => each !== realPath(project)) : [];
  return [project, ...others].map((cwd) => [cwd, outgoingFiles(analysis, cwd)]);
}

async function checkBeforeCommand(
  event: HookEvent<"PreToolUse">,
  context: EventContext<Options>,
): Promise<OutcomeOf<"PreToolUse"> | undefined> {
  const { project, options } = context;
  const checks = options.list.filter((check) => !judgesChanges(check));
  if (checks.length === 0 || context.decision === "deny") return;
  const analysis = await analysisOf(context);
  const checkouts = await outgoingByCheckout(analysis, project);
  const deadline = Date.now() + MAX_COMMAND_SECONDS * 1000;
  const reports: Report[] = [];
  for (const [cwd, outgoing, check] of checkouts.flatMap((at) =>
    checks.map((each) => [...at, each] as const),
  )) {
    const isMeant = await matcherOf(check, cwd);
    const { before, when } = check;
    const command = before && cwd === project && analysis.commands.find((each) => matchesRule(each, before));
    const paths = before ? [] : outgoing[when as "commit" | "push"].filter(isMeant);
    if (!command && paths.length === 0) continue;
    if (context.installedByPerson && (await sessionChanges(event, context)).changes.length === 0)
      return tellPerson(
        "Your checks did not run: they wait until the agent has changed a file in this project.",
      );
    const unseen = outgoing.unseen
      .filter((path) => paths.includes(path))
      .map((path) => displayPath(cwd, path));
    if (unseen.length > 0) return deny(`${NOT_ON_DISK} ${listSome(unseen)}. ${SPLIT_THE_CALL}`);
    const env = command ? { HOOKPACK_COMMAND: showWord(command.words.join(" ")) } : {};
    reports.push(await runCheck(check, paths, { cwd, sessionId: event.sessionId, deadline }, env));
  }
  const { failure, notice } = joined(reports);
  return { ...(failure && deny(`${failure}\nMend that in a call of its own, then try again.`)), notice };
}

export default defineCheck({
  name: "custom-checks",
  summary: "Runs your own commands on changed files: after an edit, at the gate, or before a commit or push.",
  stage: "generate",
  options,
  trust: { list: "joins" },
  files: (_path, { list }) => list.some(judgesChanges),
  afterCommands: ({ list }) => list.some(({ when }) => when === "edit"),
  events: ["PostToolBatch", "Stop", "SubagentStop"],
  timeout: MAX_SECONDS + 30,
  run: checkChanges,
  on: { PreToolUse: { tools: ["shell"], timeout: MAX_COMMAND_SECONDS + 30, run: checkBeforeCommand } },
});
