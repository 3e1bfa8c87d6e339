import { deny } from "../lib/outcomes.ts";
import { findCredentials } from "../lib/secrets/credentials.ts";
import { describeCredentials } from "./messages.ts";

/** A word in the prompt needs no stored state, so the way through cannot break. */
const SEND_ANYWAY = "#send-secret";

export function judgePrompt(prompt: string): ReturnType<typeof deny> | undefined {
  const found = prompt.includes(SEND_ANYWAY) ? [] : findCredentials(prompt);
  if (found.length === 0) return undefined;
  return deny(
    `Your prompt was not sent, because it holds ${describeCredentials(found)}. ` +
      `Press Up to get it back. Then take the secret out, or add ${SEND_ANYWAY} to send it anyway.`,
  );
}
