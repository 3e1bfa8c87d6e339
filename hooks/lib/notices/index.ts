/** `hookpack/notices`: ways to reach the person on the desktop, in the terminal or through a webhook. */
export { deliverCommand, failedChannels, startDelivery } from "./delivery.ts";
export { desktopState, soundPlayer } from "./desktop.ts";
export { type Notice, safeLine } from "./notice.ts";
export { terminalSequence } from "./terminal.ts";
export { finalApiError } from "../clients/transcript.ts";
export type { Webhook } from "./webhooks.ts";
