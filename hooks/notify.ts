import * as z from "zod/mini";
import type { HookEvent } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import type { Context } from "./lib/api/context.ts";
import type { OptionsOf } from "./lib/api/options.ts";
import { readTurn, saveTurn } from "./lib/notices/turn.ts";
import type { Occasion } from "./lib/notices/wording.ts";

const address = (description: string): z.ZodMiniOptional<z.ZodMiniString> =>
  z.optional(z.string()).check(z.describe(description));

const options = {
  minSeconds: z
    ._default(z.number().check(z.gte(0)), 10)
    .check(z.describe("A turn that ends sooner than this is not announced.")),
  show: z
    ._default(z.enum(["auto", "desktop", "terminal", "none"]), "auto")
    .check(z.describe("Where notices appear. `auto` is the terminal over SSH or without a desktop.")),
  slackUrl: address("A Slack incoming webhook. Or set HOOKPACK_SLACK_URL."),
  discordUrl: address("A Discord webhook. Or set HOOKPACK_DISCORD_URL."),
  ntfyUrl: address("An ntfy topic's address. Or set HOOKPACK_NTFY_URL."),
  webhookUrl: address("Any address that takes a POST of JSON. Or set HOOKPACK_WEBHOOK_URL."),
};

export type Options = OptionsOf<typeof options>;

type Announcement = Promise<{ terminal?: string; notice?: string }>;

async function announce(event: HookEvent, context: Context<Options>, occasion: Occasion): Announcement {
  return (await import("./lib/notices/announce.ts")).announce(event, context, occasion);
}

async function announceTurnEnd(
  event: HookEvent,
  context: Context<Options>,
  occasion: Occasion,
): Announcement {
  const outcome = await announce(event, context, occasion);
  saveTurn(event.sessionId, { phase: "announced" });
  return outcome;
}

export default defineHook({
  name: "notify",
  summary: "Tells you when the agent is done, needs you or has failed.",
  stage: "report",
  options,
  trust: { slackUrl: "personal", discordUrl: "personal", ntfyUrl: "personal", webhookUrl: "personal" },
  on: {
    UserPromptSubmit: {
      timeout: 5,
      run({ sessionId, fromPerson }) {
        // A background task that reports back carries on the turn that started it.
        if (!fromPerson && readTurn(sessionId).phase === "working") return;
        saveTurn(sessionId, { phase: "working", startedAt: Date.now() });
      },
    },
    Stop: {
      timeout: 5,
      run(event, context) {
        const sentBack = context.decision === "keep-working";
        if (event.subagent || sentBack) return;
        const { phase, startedAt } = readTurn(event.sessionId);
        if (event.backgroundTasks > 0) return saveTurn(event.sessionId, { phase: "working", startedAt });
        // A gate in another process sent the agent back after this turn was announced.
        if (event.continued && phase === "announced") return;
        const seconds = startedAt === undefined ? Infinity : (Date.now() - startedAt) / 1000;
        if (seconds < context.options.minSeconds)
          return saveTurn(event.sessionId, { phase: "ended", startedAt });
        return announceTurnEnd(event, context, { kind: "done", text: event.lastMessage });
      },
    },
    StopFailure: {
      timeout: 5,
      run(event, context) {
        if (event.subagent) return;
        return announceTurnEnd(event, context, { kind: "failure", text: event.lastMessage || event.error });
      },
    },
    // `claude -p` ends a StopFailure hook before Node has started, but waits for this one.
    SessionEnd: {
      timeout: 5,
      async run(event, context) {
        if (!event.transcriptPath || readTurn(event.sessionId).phase !== "working") return;
        const text = await (await import("./lib/notices/transcript.ts")).finalApiError(event.transcriptPath);
        return text ? announceTurnEnd(event, context, { kind: "failure", text }) : undefined;
      },
    },
    // The notification comes only if the prompt goes unanswered, and does not say what it is about.
    PermissionRequest: {
      timeout: 5,
      async run({ sessionId, call }, { project }) {
        const request = (await import("./lib/notices/wording.ts")).describeRequest(call, project);
        saveTurn(sessionId, { ...readTurn(sessionId), request });
      },
    },
    Notification: {
      matcher: "permission_prompt|elicitation_dialog|elicitation_url_dialog|agent_needs_input|idle_prompt",
      timeout: 5,
      run(event, context) {
        const { request, ...turn } = readTurn(event.sessionId);
        if (event.type === "permission_prompt") {
          saveTurn(event.sessionId, turn);
          return announce(event, context, { kind: "permission", text: request ?? event.message });
        }
        const occasion: Occasion = { kind: "input", text: event.message };
        if (event.type !== "idle_prompt") return announce(event, context, occasion);
        // It comes a minute after every turn, and is news only after one that ended unannounced.
        if (turn.phase === "working" || turn.phase === "announced") return;
        return announceTurnEnd(event, context, occasion);
      },
    },
  },
  setup: {
    problems: async ({ options: { show } }) =>
      show === "auto" ? (await import("./lib/notices/desktop.ts")).desktopProblems() : [],
  },
  commands: {
    deliver: {
      summary: "Sends one notice to its channels, apart from the hook's process.",
      example: "",
      hidden: true,
      run: async () => (await import("./lib/notices/deliver.ts")).deliver(),
    },
  },
});
