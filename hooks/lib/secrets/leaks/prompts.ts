import { existsSync } from "node:fs";
import { homeFolder, resolveFrom } from "../../system/paths.ts";
import { type Credential, findCredentials } from "../credentials.ts";
import type { SecretScope, SecretSource } from "./leak.ts";
import { secretsOf } from "./secrets.ts";

/** `@file`, `@file#L1-5` or `@"a file"`. The client attaches these with no tool call. */
const MENTION = /(?<!\S)@(?:"([^"#\n]+)|([^\s#]{0,500}\w))/g;

export async function leakOfPrompt(
  prompt: string,
  cwd: string,
  scope: SecretScope,
): Promise<Credential[] | SecretSource | undefined> {
  const credentials = findCredentials(prompt);
  if (credentials.length > 0) return credentials;
  const paths = [...prompt.matchAll(MENTION)]
    .map(([, quoted, bare]) => (quoted ?? bare)!.replace(/^~(?=\/)/, () => homeFolder() ?? "~"))
    .map((word) => resolveFrom(cwd, word))
    .filter(existsSync);
  return paths.length > 0 ? paths.map((await secretsOf(scope)).at).find(Boolean) : undefined;
}
