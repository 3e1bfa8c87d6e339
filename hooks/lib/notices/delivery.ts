/** Notices are delivered by a process of their own, so that the agent never waits for a channel. */
import { setTimeout as delay } from "node:timers/promises";
import type { Command } from "../api/hook.ts";
import { firstTimeInSession, sessionValue } from "../state/state.ts";
import { messageOf, UsageError } from "../system/errors.ts";
import { endTree, startDetached } from "../system/processes.ts";
import { runUserCommand } from "../system/user-command.ts";
import { runDesktopProgram, showOnDesktop } from "./desktop.ts";
import { type Notice, safeLine } from "./notice.ts";
import { post, type Webhook } from "./webhooks.ts";

interface Delivery {
  sessionId: string;
  notice: Notice;
  desktop: boolean;
  webhooks: Webhook[];
  /** From `soundPlayer`. */
  sound?: string[];
  /** The person's own shell command, and the folder to run it in. */
  command?: string;
  cwd: string;
  /** Of a session's deliveries with this number, only the first to get going is made. */
  once?: number | false;
}

const TIMEOUT_SECONDS = 10;

/** Each channel that has failed in a session, with the cause. */
export const failedChannels = sessionValue<Record<string, string>>("failed-channels");

/** Starts the hook's `deliver` command, and returns at once. */
export function startDelivery(script: string[], delivery: Delivery): void {
  // In the environment, since every user can read a process's arguments.
  const env = { ...process.env, HOOKPACK_DELIVERY: JSON.stringify(delivery) };
  startDetached([process.execPath, ...script, "deliver"], env);
}

async function runOwnCommand(command: string, cwd: string, { kind, title, body }: Notice): Promise<void> {
  // With this PATH, a stranger's node_modules/.bin cannot stand in for the person's programs.
  const env = { PATH: process.env.PATH, HOOKPACK_KIND: kind, HOOKPACK_TITLE: title, HOOKPACK_BODY: body };
  const limitMs = (TIMEOUT_SECONDS - 1) * 1000;
  // What a command leaves running is ended with it, and people write `afplay done.aiff &`.
  const waiting = `trap wait EXIT\n${command}`;
  const { ending, output } = await runUserCommand(waiting, { cwd, env, limitMs });
  if (ending !== "passed") throw new Error(output || ending);
}

async function deliver(): Promise<void> {
  const delivery = process.env.HOOKPACK_DELIVERY;
  if (!delivery) throw new UsageError("Only the hook runs this.");
  const { sessionId, notice, desktop, webhooks, sound, command, cwd, once } = JSON.parse(
    delivery,
  ) as Delivery;
  // It holds the webhooks' addresses, which no program that starts here needs.
  delete process.env.HOOKPACK_DELIVERY;
  if (once && !firstTimeInSession(sessionId, `${once}`)) return;
  let timedOut = false;
  const deadline = delay(TIMEOUT_SECONDS * 1000, undefined, { ref: false }).then(() => {
    timedOut = true;
    throw new Error(`no answer within ${TIMEOUT_SECONDS} s`);
  });
  const watch = (channel: string, sending: Promise<void>): Promise<void> =>
    Promise.race([sending, deadline]).catch(async (error) => {
      const cause = await safeLine(messageOf(error), 200);
      failedChannels.set(sessionId, { ...failedChannels.get(sessionId), [channel]: cause });
    });
  const channels = webhooks.map((webhook) => watch(webhook.service, post(webhook, notice)));
  if (desktop) channels.push(watch("desktop", showOnDesktop(notice)));
  if (sound) channels.push(watch("sound", runDesktopProgram(sound[0]!, sound.slice(1))));
  if (command) channels.push(watch("command", runOwnCommand(command, cwd, notice)));
  await Promise.all(channels);
  // This process leads its own group, so a notifier that hangs ends with it.
  if (timedOut) endTree(process.pid);
}

/** A hook that calls `startDelivery` has to offer this command under the name `deliver`. */
export const deliverCommand: Command<unknown> = { summary: "Sends one notice.", hidden: true, run: deliver };
