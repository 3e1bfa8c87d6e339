/** Makes a fresh clone or worktree ready for work. `hookpack/environment/setup` does the work in the background. */
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import {
  changesFile,
  type Context,
  defineHook,
  displayPath,
  type HookEvent,
  type OptionsOf,
  sessionValue,
  tellModel,
  tellPerson,
} from "hookpack";
import { mayWrite } from "hookpack/changes";
import {
  addToShellPath,
  comingPath,
  copyIntoWorktree,
  dueSteps,
  jobOf,
  pinnedNode,
  startJob,
  type Step,
  workCommand,
} from "hookpack/environment/setup";
import * as z from "zod/mini";

const words = z.string().check(z.regex(/\S/));
/** Git finds the files. It knows no `{a,b}` or `~`, and lists nothing at all if one path leads outside. */
const glob = words.check(
  z.regex(/^(?!~\/|(?:.*\/)?\.\.\/|.*\{.*,.*\})/, "must be in the project, and without {a,b}"),
);
const list = (
  description: string,
  initial: string[] = [],
  entry = words,
): z.ZodMiniDefault<z.ZodMiniArray<z.ZodMiniString>> =>
  z._default(z.array(entry), initial).check(z.describe(description));

const options = {
  folders: list("The folders whose lockfiles are installed from. `[]` installs nothing.", ["."]),
  copy: list("Ignored files to copy from the main checkout into a new worktree, such as `.env`.", [], glob),
  run: list("Shell commands to run once in each checkout, and again after each install."),
  webOnly: z._default(z.boolean(), false).check(z.describe("Install and run only in sessions on the web.")),
};

type SetupContext = Context<OptionsOf<typeof options>>;
type News = { context?: string; notice?: string };

const WAIT_SECONDS = 540;
const POLL_MS = 100;

/** For each checkout that the session has been in: whether it has yet to hear how a job there ended. */
const awaited = sessionValue<Record<string, boolean>>("setup-awaited");

function setAwaited(sessionId: string, project: string, value: boolean): void {
  awaited.set(sessionId, { ...awaited.get(sessionId), [project]: value });
}

async function describe(steps: Step[], project: string): Promise<string> {
  if (steps.length === 0) return "";
  const { redact } = await import("hookpack/secrets");
  const place = (folder: string): string => (folder === project ? "" : ` in ${displayPath(project, folder)}`);
  return steps.map(({ command, folder }) => `\`${redact(command)}\`${place(folder)}`).join(", ");
}

async function begin({ name, sessionId }: HookEvent, context: SetupContext): Promise<News> {
  const { project, options, script, installedByPerson } = context;
  setAwaited(sessionId, project, false);
  copyIntoWorktree(project, options.copy);
  // The sandbox is still being copied. Its first tool call starts the job there, so the real tree is left alone.
  if (name === "SessionStart" && comingPath(sessionId, project) !== project) return {};
  if (options.webOnly && process.env.CLAUDE_CODE_REMOTE !== "true") return {};
  const folders = options.folders.map((folder) => resolve(project, folder));
  const plan = (): Step[] => dueSteps(project, folders, options.run);
  if (installedByPerson) {
    // No flag makes an install safe: a Gemfile is code, and so is the Yarn that a project names.
    const due = await describe(plan(), project);
    return due ? tellPerson(`Not run, since this hook is not installed in the project: ${due}.`) : {};
  }
  const steps = await startJob(script, project, plan);
  if (steps.length === 0) return {};
  setAwaited(sessionId, project, true);
  const running = `Running in the background: ${await describe(steps, project)}.`;
  return {
    ...tellPerson(running),
    ...tellModel(`${running} Your commands wait for it, so do not repeat it.`),
  };
}

/** Waits at most `seconds` for the job, and reports its end to a session that has not yet heard of it. */
async function ending({ sessionId }: HookEvent, project: string, seconds: number): Promise<News> {
  if (!awaited.get(sessionId)?.[project]) return {};
  const deadline = Date.now() + seconds * 1000;
  while (jobOf(project).current && Date.now() < deadline) await delay(POLL_MS);
  const { current, failure, seconds: taken } = jobOf(project);
  if (current) return seconds > 0 ? tellModel(`\`${current}\` is still running, so this may fail.`) : {};
  setAwaited(sessionId, project, false);
  return failure ? { ...tellModel(failure), ...tellPerson(failure) } : tellPerson(`Ready after ${taken} s.`);
}

function joined(...all: News[]): News {
  const part = (name: keyof News): string => all.flatMap((news) => news[name] ?? []).join("\n");
  return { context: part("context"), notice: part("notice") };
}

export default defineHook({
  name: "setup",
  summary: "Installs dependencies and copies ignored files, so that a fresh clone or worktree is ready.",
  options,
  runsProjectTools: true,
  on: {
    SessionStart: {
      matcher: "startup|resume|clear|fork",
      async run(event, context) {
        const { version, folder, isMissing } = pinnedNode(context.project);
        if (folder && event.envFile) addToShellPath(folder, event.sessionId, event.envFile);
        const pin = isMissing ? tellPerson(`This project pins Node ${version}, which was not found.`) : {};
        return joined(pin, await begin(event, context));
      },
    },
    PostToolUse: { tools: ["EnterWorktree"], run: begin },
    // An edit waits too, since the checks that follow it need the project's tools.
    PreToolUse: {
      tools: ["shell", "write", "edit", "notebook"],
      timeout: WAIT_SECONDS + 30,
      async run(event, context) {
        const { call, sessionId } = event;
        if (context.decision === "deny") return;
        // A subagent gets its own worktree with no event to say so.
        const start =
          awaited.get(sessionId)?.[context.project] === undefined ? await begin(event, context) : {};
        const needsResult = changesFile(call) || mayWrite(call);
        return joined(start, await ending(event, context.project, needsResult ? WAIT_SECONDS : 0));
      },
    },
    UserPromptSubmit: (event, { project }) => ending(event, project, 0),
  },
  status({ project }) {
    const { current } = jobOf(project);
    return current && `setup: ${current}`;
  },
  setup: {
    problems: ({ project, options }) =>
      options.folders
        .filter((folder) => !existsSync(resolve(project, folder)))
        .map((folder) => ({ problem: `There is no folder ${folder}. "folders" takes paths, not patterns.` })),
  },
  commands: { work: workCommand },
});
