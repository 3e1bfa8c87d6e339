import { basename } from "node:path";
import {
  changesFile,
  type Context,
  currentBranch,
  defineHook,
  displayPath,
  findProgram,
  firstTimeInSession,
  type HookEvent,
  mainCheckout,
  type OptionsOf,
  type OutcomeOf,
  sessionValue,
  type ToolCall,
} from "hookpack";
import {
  deliverCommand,
  desktopState,
  failedChannels,
  finalApiError,
  type Notice,
  safeLine,
  soundPlayer,
  startDelivery,
  terminalSequence,
} from "hookpack/notices";
import * as z from "zod/mini";

// A delivery fails in the background, where a mistyped address would go unseen. An empty one means none.
function checkAddress({ value, issues }: z.core.ParsePayload<string>): void {
  if (!/^\s*(?:https?:|$)/i.test(value))
    issues.push({ code: "custom", input: value, message: "must start with http(s)://" });
}
const address = (description: string): z.ZodMiniOptional<z.ZodMiniString> =>
  z.optional(z.string().check(checkAddress)).check(z.describe(description));

const OCCASIONS = ["done", "permission", "input", "failure"] as const;

const options = {
  occasions: z._default(z.array(z.enum(OCCASIONS)), [...OCCASIONS]).check(z.describe("What is announced.")),
  minSeconds: z
    ._default(z.number().check(z.gte(0)), 10)
    .check(z.describe("A turn that ends sooner than this is not announced.")),
  show: z
    ._default(z.enum(["auto", "desktop", "terminal", "none"]), "auto")
    .check(z.describe("Where notices appear. `auto` is the terminal over SSH or without a desktop.")),
  sound: z._default(z.boolean(), false).check(z.describe("Also play a sound.")),
  command: z
    .optional(z.string())
    .check(
      z.describe("A shell command to run, with `$HOOKPACK_TITLE`, `$HOOKPACK_BODY` and `$HOOKPACK_KIND`."),
    ),
  slackUrl: address("A Slack incoming webhook. Or set HOOKPACK_SLACK_URL."),
  discordUrl: address("A Discord webhook. Or set HOOKPACK_DISCORD_URL."),
  ntfyUrl: address("An ntfy topic's address. Or set HOOKPACK_NTFY_URL."),
  webhookUrl: address("Any address that takes a POST of JSON. Or set HOOKPACK_WEBHOOK_URL."),
};

type Options = OptionsOf<typeof options>;
type Phase = "working" | "ended" | "announced";

/** The body of each kind of notice. `text` is what the agent or the client said, and may be empty. */
const BODIES: Record<Notice["kind"], (text: string) => string> = {
  done: (text) => text || "Done.",
  permission: (text) => text || "Needs your permission.",
  input: (text) => text || "Needs your input.",
  failure: (text) => `Failed: ${text || "the model did not answer."}`,
};
const MAX_TEXT = 200;

function describeRequest(call: ToolCall, project: string): string {
  if (call.tool === "AskUserQuestion") return "Has a question for you.";
  if (call.tool === "ExitPlanMode") return "Has a plan for you to approve.";
  const needs = "Needs your permission to";
  if (call.kind === "shell") return `${needs} run: ${call.command}`;
  if (!("path" in call)) return `${needs} use ${call.tool}`;
  return `${needs} ${changesFile(call) ? "change" : "read"} ${displayPath(project, call.path)}`;
}

/** Drops code blocks, and the marks of headings and bold text. A value joins its label, which shows if it is secret. */
function withoutMarkdown(markdown: string): string {
  return markdown
    .slice(0, 20_000)
    .replace(/^ {0,8}```[^]*?^ {0,8}```/gm, "")
    .replace(/^#{1,6} (.*)/gm, "$1:")
    .replace(/(?<!\w)\*\*(\S[^*\n]{0,200})\*\*/g, "$1")
    .replace(/:\s+/g, ": ");
}

async function compose(project: string, kind: Notice["kind"], text: string): Promise<Notice> {
  const name = await safeLine(basename(mainCheckout(project)), 60);
  const branch = await safeLine(currentBranch(project) ?? "", 60);
  const body = BODIES[kind](await safeLine(text, MAX_TEXT));
  return { kind, title: branch ? `${name} (${branch})` : name, body };
}

async function announce(
  { sessionId }: HookEvent,
  { project, script, options }: Context<Options>,
  kind: Notice["kind"],
  text: string,
  startedAt?: number,
): Promise<OutcomeOf<"StopFailure">> {
  if (!options.occasions.includes(kind)) return {};
  const notice = await compose(project, kind, text);
  const failures = failedChannels.get(sessionId) ?? {};
  let { show } = options;
  if (show === "auto") show = !failures.desktop && desktopState() === "ready" ? "desktop" : "terminal";
  const desktop = show === "desktop";
  const webhooks = (["slack", "discord", "ntfy", "webhook"] as const).flatMap((service) => {
    const url = process.env[`HOOKPACK_${service.toUpperCase()}_URL`] || options[`${service}Url`];
    return url ? { service, url } : [];
  });
  // Where no player would reach the person, the terminal's bell does. A terminal notice ends with one anyway.
  const sound = options.sound && !failures.sound ? soundPlayer() : undefined;
  const bell = options.sound && !sound ? "\x07" : undefined;
  const { command } = options;
  // Both StopFailure and SessionEnd may announce a turn's failure.
  const once = kind === "failure" && startedAt;
  if (desktop || sound || command || webhooks.length > 0)
    startDelivery(script, {
      sessionId,
      notice,
      desktop,
      webhooks,
      sound,
      command,
      cwd: mainCheckout(project),
      once,
    });

  return {
    terminal: show === "terminal" ? terminalSequence(notice) : bell,
    notice: Object.entries(failures)
      .filter(([channel]) => firstTimeInSession(sessionId, `notify ${channel}`))
      .map(([channel, cause]) => `An earlier ${channel} notice was not delivered: ${cause}`)
      .join("\n"),
  };
}

/** A session's latest turn. `request` is what the agent has asked permission for, in words. */
const turn = sessionValue<{ phase?: Phase; startedAt?: number; request?: string }>("turn");

const announceTurnEnd: typeof announce = async (event, context, kind, text, startedAt) => {
  const outcome = await announce(event, context, kind, text, startedAt);
  turn.set(event.sessionId, { phase: "announced", startedAt });
  return outcome;
};

export default defineHook({
  name: "notify",
  summary: "Tells you when the agent is done, needs you or has failed.",
  stage: "report",
  options,
  trust: {
    command: "personal",
    slackUrl: "personal",
    discordUrl: "personal",
    ntfyUrl: "personal",
    webhookUrl: "personal",
  },
  on: {
    UserPromptSubmit: {
      timeout: 5,
      run({ sessionId, fromPerson }) {
        // A background task that reports back carries on the turn that started it.
        if (!fromPerson && turn.get(sessionId)?.phase === "working") return;
        turn.set(sessionId, { phase: "working", startedAt: Date.now() });
      },
    },
    Stop: {
      timeout: 5,
      run(event, context) {
        const { sessionId } = event;
        if (event.subagent || context.decision === "keep-working") return;
        const { phase, startedAt } = turn.get(sessionId) ?? {};
        if (event.backgroundTasks > 0) return turn.set(sessionId, { phase: "working", startedAt });
        // A hook in another process sent the agent back to work after this turn was announced.
        if (event.continued && phase === "announced") return;
        const isShort = startedAt !== undefined && Date.now() - startedAt < context.options.minSeconds * 1000;
        if (isShort) return turn.set(sessionId, { phase: "ended", startedAt });
        return announceTurnEnd(event, context, "done", withoutMarkdown(event.lastMessage), startedAt);
      },
    },
    StopFailure: {
      timeout: 5,
      run(event, context) {
        if (event.subagent) return;
        const { startedAt } = turn.get(event.sessionId) ?? {};
        return announceTurnEnd(event, context, "failure", event.lastMessage || event.error, startedAt);
      },
    },
    // `claude -p` may end a StopFailure hook at any point, with the delivery that it began, but waits for this one.
    SessionEnd: {
      timeout: 5,
      async run(event, context) {
        const { phase, startedAt } = turn.get(event.sessionId) ?? {};
        const error = startedAt && event.transcriptPath && finalApiError(event.transcriptPath);
        if (!error) return;
        const outcome = await announceTurnEnd(event, context, "failure", error, startedAt);
        if (phase === "working") return outcome;
      },
    },
    // A Notification follows only if the prompt goes unanswered, and does not say what it is about.
    PermissionRequest: {
      timeout: 5,
      async run({ sessionId, call }, { project }) {
        const request = await safeLine(describeRequest(call, project), MAX_TEXT);
        turn.set(sessionId, { ...turn.get(sessionId), request });
      },
    },
    Notification: {
      matcher: "permission_prompt|elicitation_dialog|elicitation_url_dialog|agent_needs_input|idle_prompt",
      timeout: 5,
      run(event, context) {
        const { phase, startedAt, request } = turn.get(event.sessionId) ?? {};
        if (event.type === "permission_prompt") {
          turn.set(event.sessionId, { phase, startedAt });
          return announce(event, context, "permission", request ?? event.message);
        }
        if (event.type !== "idle_prompt") return announce(event, context, "input", event.message);
        // idle_prompt comes a minute after every turn. It matters only if that turn's end was not announced.
        if (phase === "working" || phase === "announced") return;
        return announceTurnEnd(event, context, "input", event.message, startedAt);
      },
    },
  },
  setup: {
    problems({ options: { show } }) {
      if (show !== "auto" || desktopState() !== "no notify-send") return [];
      const problem = "Desktop notices need notify-send (libnotify). Until then they go to the terminal.";
      return [{ problem, fix: findProgram("apt") ? "sudo apt install libnotify-bin" : undefined }];
    },
  },
  commands: { deliver: deliverCommand },
});
