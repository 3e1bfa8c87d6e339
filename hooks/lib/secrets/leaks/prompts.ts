import { existsSync } from "node:fs";
import { deny } from "../../api/outcomes.ts";
import { homeFolder, resolveFrom } from "../../system/paths.ts";
import { findCredentials } from "../credentials.ts";
import { describeCredentials } from "./messages.ts";
import type { SecretContext } from "../../../secret-guard.ts";
import { secretsOf } from "./secrets.ts";

/** A word in the prompt needs no stored state, so the way through cannot break. */
const SEND_ANYWAY = "#send-secret";
/** `@file`, `@file#L1-5` or `@"a file"`. The client attaches these with no tool call. */
const MENTION = /(?<!\S)@(?:"([^"#\n]+)|([^\s#]{0,500}\w))/g;

async function attachedSecret(
  prompt: string,
  cwd: string,
  context: SecretContext,
): Promise<string | undefined> {
  const paths = [...prompt.matchAll(MENTION)]
    .map(([, quoted, bare]) => (quoted ?? bare)!.replace(/^~(?=\/)/, () => homeFolder() ?? "~"))
    .map((word) => resolveFrom(cwd, word))
    .filter(existsSync);
  if (paths.length === 0) return undefined;
  const file = paths.map((await secretsOf(context)).at).find(Boolean);
  return file && `attaches ${file.name}, a file of secrets`;
}

export async function judgePrompt(
  prompt: string,
  cwd: string,
  context: SecretContext,
): Promise<ReturnType<typeof deny> | undefined> {
  if (prompt.includes(SEND_ANYWAY)) return undefined;
  const found = findCredentials(prompt);
  const cause =
    found.length > 0 ? `holds ${describeCredentials(found)}` : await attachedSecret(prompt, cwd, context);
  if (!cause) return undefined;
  return deny(
    `Your prompt was not sent, because it ${cause}. ` +
      `Press Up to get it back. Then take the secret out, or add ${SEND_ANYWAY} to send it anyway.`,
  );
}
