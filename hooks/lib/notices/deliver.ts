/** Runs in a process of its own, which the agent never waits for. */
import { setTimeout as delay } from "node:timers/promises";
import { messageOf, UsageError } from "../system/errors.ts";
import { endTree } from "../system/process-tree.ts";
import { excerpt } from "../secrets/redact.ts";
import { type Delivery, DELIVERY_VARIABLE, recordFailure } from "./delivery.ts";
import { showOnDesktop } from "./desktop.ts";
import { post } from "./webhooks.ts";

const PATIENCE_SECONDS = 10;

export async function deliver(): Promise<void> {
  const order = process.env[DELIVERY_VARIABLE];
  if (!order) throw new UsageError("Only the hook itself runs this command.");
  const { sessionId, notice, desktop, webhooks } = JSON.parse(order) as Delivery;
  const sending = webhooks.map((webhook): [string, Promise<void>] => [
    webhook.service,
    post(webhook, notice),
  ]);
  if (desktop) sending.push(["desktop", showOnDesktop(notice)]);

  let gaveUp = false;
  const deadline = delay(PATIENCE_SECONDS * 1000, undefined, { ref: false }).then(() => {
    gaveUp = true;
    throw new Error(`no answer within ${PATIENCE_SECONDS} s`);
  });
  await Promise.allSettled(
    sending.map(([channel, sent]) =>
      Promise.race([sent, deadline]).catch((error) =>
        recordFailure(sessionId, channel, excerpt(messageOf(error), 200)),
      ),
    ),
  );
  // This process leads its own group, so a notifier that hangs ends with it.
  if (gaveUp) endTree(process.pid);
}
