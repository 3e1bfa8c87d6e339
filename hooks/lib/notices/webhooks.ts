import { setTimeout as delay } from "node:timers/promises";
import { escapeMarkup, type Notice } from "./notice.ts";

/** An address to post notices to, and the service whose format it takes. */
export interface Webhook {
  service: "slack" | "discord" | "ntfy" | "webhook";
  url: string;
}

const SUPPRESS_EMBEDS = 1 << 2;
const MAX_RETRY_SECONDS = 8;

const json = (body: object): { headers: Record<string, string>; body: string } => ({
  headers: { "content-type": "application/json" },
  body: JSON.stringify(body),
});
const escapeMarkdown = (text: string): string => text.replace(/^[-+]|[\\*_~`|<>#[\]]/g, "\\$&");

const REQUESTS: Record<Webhook["service"], (notice: Notice) => ReturnType<typeof json>> = {
  // Slack reads mentions and links only between angle brackets.
  slack: ({ title, body }) =>
    json({
      text: escapeMarkup(`${title}\n${body}`),
      mrkdwn: false,
      unfurl_links: false,
      unfurl_media: false,
    }),
  discord: ({ title, body }) =>
    json({
      content: `**${escapeMarkdown(title)}**\n${escapeMarkdown(body)}`,
      allowed_mentions: { parse: [] },
      flags: SUPPRESS_EMBEDS,
    }),
  // A header holds only ASCII, and ntfy decodes RFC 2047.
  ntfy: ({ title, body }) => ({
    headers: {
      title: /[^ -~]|=\?/.test(title) ? `=?UTF-8?B?${Buffer.from(title).toString("base64")}?=` : title,
    },
    body,
  }),
  webhook: json,
};

/** No error names the address, which is a credential. */
export async function post({ service, url }: Webhook, notice: Notice): Promise<void> {
  if (!/^\s*https?:/i.test(url) || !URL.canParse(url))
    throw new Error("its address is not an http or https URL");
  const target = new URL(url);
  const { headers, body } = REQUESTS[service](notice);
  // fetch refuses a password in the address, which is how a private ntfy topic is written.
  if (target.username || target.password) {
    // Unlike decodeURIComponent, `unescape` takes a bare `%` for itself.
    headers.authorization = `Basic ${btoa(unescape(`${target.username}:${target.password}`))}`;
    target.username = target.password = "";
  }
  async function send(): Promise<Response> {
    const response = await fetch(target, { method: "POST", headers, body, redirect: "manual" }).catch(
      ({ cause }: { cause?: { code?: string } }) => {
        throw new Error(`the server could not be reached (${cause?.code ?? "no connection"})`);
      },
    );
    await response.body?.cancel();
    return response;
  }
  let response = await send();
  const seconds = Number(response.headers.get("retry-after") ?? 1);
  if (response.status === 429 && seconds <= MAX_RETRY_SECONDS)
    response = await delay(seconds * 1000).then(send);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
}
