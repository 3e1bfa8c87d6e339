import { existsSync } from "node:fs";
import * as z from "zod/mini";
import { commandLine } from "./lib/system/command-line.ts";
import { changesFile, type HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Flag } from "./lib/api/commands.ts";
import type { Context } from "./lib/api/context.ts";
import { firstTimeInSession } from "./lib/state/once.ts";
import { type OutcomeOf, tellModel, tellPerson } from "./lib/api/outcomes.ts";
import { overlayFolder } from "./lib/project/overlay.ts";
import { isInside } from "./lib/system/paths.ts";
import { listSome, plural } from "./lib/system/text.ts";

type SandboxContext = Context<{ paths: string[] }>;

const json: Flag = { summary: "Print JSON." };
const review = (): Promise<typeof import("./lib/sandbox/review.ts")> => import("./lib/sandbox/review.ts");

async function pendingNames(project: string): Promise<string[]> {
  if (!existsSync(overlayFolder(project))) return [];
  return (await import("./lib/sandbox/store.ts")).changedCopies(project).map(({ name }) => name);
}

async function briefing(_: HookEvent, { project, options }: SandboxContext): Promise<{ context: string }> {
  const pending = await pendingNames(project);
  const covered = options.paths.join() === "*" ? "this project's files" : options.paths.join(", ");
  const lines = [
    `Changes to ${covered} go to copies: <path> has its copy at ${overlayFolder(project)}/<path>.`,
    "To change a file, Read that copy (reading makes it), then Edit it. Write new files there too.",
    "Searches, builds and tests see only the real files. Do not write, move or delete those through the shell.",
    "The person reviews the copies and applies them.",
    pending.length > 0 ? `Already changed: ${listSome(pending, 10)}.` : "",
  ];
  return tellModel(lines.join(" ").trim());
}

async function route(
  event: HookEvent<"PreToolUse" | "PreSkillShellCommand">,
  { project, options }: SandboxContext,
): Promise<OutcomeOf<"PreToolUse"> | undefined> {
  const { call, cwd } = event;
  const sandbox = { project, patterns: options.paths };
  if (call.kind === "other") return undefined;
  if (call.kind === "shell") {
    const { analyse } = await import("./lib/shell/analyse.ts");
    return (await import("./lib/sandbox/shell.ts")).judgeShell(await analyse(call, cwd), sandbox);
  }
  if (call.kind === "grep" || call.kind === "glob") {
    if (!existsSync(overlayFolder(project))) return undefined;
    return (await import("./lib/sandbox/redirect.ts")).missedCopies([call.path], sandbox);
  }
  const mayHaveCopy = isInside(overlayFolder(project), call.path) || existsSync(overlayFolder(project));
  if (call.kind === "read" && !mayHaveCopy) return undefined;
  return (await import("./lib/sandbox/redirect.ts")).routeFileCall(event, call, sandbox);
}

export default defineHook({
  name: "sandbox",
  summary: "Sends the agent's edits to an overlay, for you to review and apply.",
  stage: "redirect",
  options: {
    paths: z
      ._default(z.array(z.string().check(z.minLength(1))), ["*"])
      .check(
        z.describe("What is covered, as .gitignore patterns. The last match decides, and `!` frees a path."),
      ),
  },
  on: {
    SessionStart: { timeout: 10, run: briefing },
    SubagentStart: { timeout: 10, run: briefing },
    PreToolUse: {
      matcher: "Bash|Monitor|PowerShell|Read|Write|Edit|NotebookEdit|Grep|Glob",
      timeout: 10,
      // A call that another guard has refused needs no copy.
      run: (event, context) => (context.decision === "deny" ? undefined : route(event, context)),
    },
    PreSkillShellCommand: {
      timeout: 10,
      async run(event, context) {
        const { decision, reason } = (await route(event, context)) ?? {};
        return decision && { decision, reason };
      },
    },
    PostToolBatch: {
      timeout: 10,
      async run({ calls }, { project, options }) {
        const failed = calls.filter((call) => call.failed && changesFile(call));
        if (failed.length === 0) return undefined;
        const { explainFailedEdits } = await import("./lib/sandbox/redirect.ts");
        const hints = new Set(explainFailedEdits(failed, { project, patterns: options.paths }));
        return hints.size > 0 ? tellModel([...hints].join("\n")) : undefined;
      },
    },
    Stop: {
      timeout: 10,
      async run({ sessionId }, { project, script }) {
        const pending = await pendingNames(project);
        if (pending.length === 0 || !firstTimeInSession(sessionId, `sandbox ${pending.join()}`))
          return undefined;
        return tellPerson(`${plural(pending.length, "change")} to review: ${commandLine(script, "diff")}`);
      },
    },
  },
  groupCommands: true,
  commands: {
    status: {
      summary: "List the changes that wait in the sandbox.",
      operands: "[paths...]",
      example: "--json",
      flags: { json },
      run: async (call) => (await review()).status(call),
    },
    diff: {
      summary: "Show what apply would do to the real files.",
      operands: "[paths...]",
      example: "src",
      flags: { json },
      run: async (call) => (await review()).diff(call),
    },
    apply: {
      summary: "Write the changes to the real files, merging where those have changed too.",
      operands: "[paths...]",
      example: "src/index.ts",
      flags: { force: { summary: "On a conflict take the copy. The overwritten text is saved." } },
      run: async (call) => (await review()).apply(call),
    },
    discard: {
      summary: "Drop changes from the sandbox. They are saved for restore.",
      operands: "[paths...]",
      example: "src/index.ts",
      run: async (call) => (await review()).discard(call),
    },
    restore: {
      summary: "Undo a discard, the latest by default.",
      operands: "[id]",
      example: "3fa9c1",
      run: async (call) => (await review()).restore(call),
    },
  },
});
