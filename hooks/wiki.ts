import type { CommonFields } from "./lib/api/events.ts";
import { defineHook } from "./lib/api/hook.ts";
import { commands } from "./lib/wiki/commands.ts";
import { options } from "./lib/wiki/options.ts";
import { mayTouch } from "./lib/wiki/session/touch.ts";
import { hasChanged } from "./lib/wiki/session/watch.ts";
import { findVault, liesInProject, type VaultSettings } from "./lib/wiki/vault.ts";

async function saveConversation(event: CommonFields, settings: VaultSettings): Promise<void> {
  if (findVault(settings)) (await import("./lib/wiki/conversation/save.ts")).saveToInbox(event, settings);
}

export default defineHook({
  name: "wiki",
  summary: "Keeps a Markdown knowledge base that outlasts the conversation.",
  options,
  trust: {
    vault: (vault: string, project) => (liesInProject(vault, project) ? "harmless" : "personal"),
    scene: "harmless",
    digestCharacters: "harmless",
    captureMegabytes: "harmless",
    captureSeconds: "harmless",
  },
  on: {
    SessionStart: {
      timeout: 15,
      async run(event, context) {
        const vault = findVault(context);
        return vault && (await import("./lib/wiki/session/start.ts")).startSession(event, vault, context);
      },
    },
    PreToolUse: {
      matcher: "Write|Edit|NotebookEdit|Bash|Monitor|PowerShell",
      timeout: 30,
      run(event, context) {
        const vault = findVault(context);
        if (!vault || !mayTouch(event, vault)) return;
        return import("./lib/wiki/session/guard.ts").then(({ guard }) => guard(event, vault, context.script));
      },
    },
    Stop: {
      timeout: 60,
      run(event, context) {
        const vault = findVault(context);
        if (!vault || !hasChanged(event.sessionId, vault)) return;
        return import("./lib/wiki/session/review.ts").then(({ review }) =>
          review(event, vault, context.script),
        );
      },
    },
    PreCompact: { timeout: 10, run: saveConversation },
    SessionEnd: { timeout: 1.5, run: saveConversation },
  },
  setup: {
    install: async (context) => (await import("./lib/wiki/setup.ts")).install(context),
    uninstall: async (context) => (await import("./lib/wiki/setup.ts")).uninstall(context),
  },
  groupCommands: true,
  commands,
});
