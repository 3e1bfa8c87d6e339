/** Sets a notice on its way, without waiting for any channel. */
import { spawn } from "node:child_process";
import { dirname } from "node:path";
import type { HookEvent } from "../api/events.ts";
import type { Context } from "../api/context.ts";
import { firstTimeInSession } from "../state/once.ts";
import { type Delivery, DELIVERY_VARIABLE, failedChannels } from "./delivery.ts";
import { hasDesktop } from "./desktop.ts";
import type { Options } from "../../notify.ts";
import { terminalSequence } from "./terminal.ts";
import { configuredWebhooks } from "./webhooks.ts";
import { composeNotice, type Occasion } from "./wording.ts";

function startDelivery(script: string[], delivery: Delivery): void {
  // In the environment, since every user can read a process's arguments.
  const env = { ...process.env, [DELIVERY_VARIABLE]: JSON.stringify(delivery) };
  // Windows cannot remove a folder that a process stands in.
  const cwd = dirname(process.execPath);
  spawn(process.execPath, [...script, "deliver"], {
    cwd,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  }).unref();
}

export function announce(
  { sessionId }: HookEvent,
  { project, script, options }: Context<Options>,
  occasion: Occasion,
): { terminal?: string; notice?: string } {
  const notice = composeNotice(project, occasion);
  const failures = failedChannels(sessionId);
  const automatic = (): string => (!failures.desktop && hasDesktop() ? "desktop" : "terminal");
  const place = options.show === "auto" ? automatic() : options.show;
  const desktop = place === "desktop";
  const webhooks = configuredWebhooks(options);
  if (desktop || webhooks.length > 0) startDelivery(script, { sessionId, notice, desktop, webhooks });
  const news = Object.entries(failures)
    .filter(([channel]) => firstTimeInSession(sessionId, `notify ${channel}`))
    .map(([channel, cause]) => `An earlier ${channel} notice was not delivered: ${cause}`);
  return { terminal: place === "terminal" ? terminalSequence(notice) : undefined, notice: news.join("\n") };
}
