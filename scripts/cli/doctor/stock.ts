/** The stock hooks that do the job of a hand-written one, as far as its words tell. */
import { names } from "../../../hooks/lib/shell/words.ts";
import { plainCommand } from "../installation/entry-command.ts";
import { withoutComments } from "./command-text.ts";
import { readScript } from "./programs.ts";
import type { InspectedEntry } from "./started.ts";

const AFTER_EDITS = "PostToolUse PostToolBatch Stop";
const JOBS: [hook: string, events: string, sign: RegExp][] = [
  [
    "shell-guard",
    "PreToolUse",
    /\brm(\\+s[+*]?| )+(?!-f )[-(.]|reset.{1,4}--hard|push.{1,12}--force|drop.{1,14}table/i,
  ],
  ["secret-guard", "PreToolUse", /(?<!process|meta)\.env\b|id_rsa|\.pem\b/],
  [
    "protect-files",
    "PreToolUse",
    /package-lock|pnpm-lock|yarn\\?\.lock|protected.(file|path)|generated file/i,
  ],
  ["format", AFTER_EDITS, /\b(prettier|gofmt|rustfmt|black|(biome|ruff) format|cargo fmt)\b/],
  ["lint", AFTER_EDITS, /\b(eslint|oxlint|biome (lint|check)|ruff check)\b/],
  ["typecheck", AFTER_EDITS, /\b(tsc|mypy|pyright|svelte-check|(npm run|pnpm|yarn) type-?check)\b/],
  ["test-gate", "Stop", /\b(vitest|jest|pytest|(npm|pnpm|yarn|bun|go|cargo) (run )?test)\b/],
  ["notify", "Stop Notification", /\b(osascript|notify-send|terminal-notifier|afplay|paplay|ntfy)\b|slack/i],
  ["session-context", "SessionStart", /\bgit\W{1,4}(status|log|branch)\b/],
  ["env-loader", "SessionStart CwdChanged", /^(?=[^]*CLAUDE_ENV_FILE)[^]*(\.env\b|direnv)/],
  ["setup", "SessionStart Setup", /^\W*(npm (ci|install)|(pnpm|yarn|bun) install)\b(?! -g)/m],
];

export function stockFor({ event, entry, started }: InspectedEntry): string[] | undefined {
  if (plainCommand(entry)) return undefined;
  const scripts = started.flatMap((each) => readScript(each) ?? []).map(({ text }) => withoutComments(text));
  const text = [[entry.command, ...(entry.args ?? [])].join(" "), ...scripts].join("\n");
  const jobs = JOBS.filter(([, events, sign]) => names(events).includes(event) && sign.test(text));
  return jobs.length > 0 ? jobs.map(([hook]) => hook) : undefined;
}
