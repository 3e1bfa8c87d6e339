/** Keeps credentials out of the stored texts of files, and still gives a check the exact earlier text. */
import { secretFileKind } from "../secrets/secret-files.ts";
import { readSmallText } from "../system/files.ts";
import { fingerprint } from "../system/hash.ts";
import { scan } from "../secrets/scan.ts";

// A plain word, so that the code still parses where a mask has to stay.
const MASK = /hookpack_secret_[\da-f]{7}/g;
const maskOf = (secret: string): string => `hookpack_secret_${fingerprint(secret)}`;

export function maskSecrets(path: string, text: string): string {
  // In code, a name like `token` mostly stands beside other code. In JSON, any value of it may be secret.
  const isData = /\.jsonc?$/i.test(path);
  let masked = "";
  let copied = 0;
  for (const { start, end, isReal } of scan(text)) {
    if (end <= copied || !(isReal() || (isData && text[start - 1] === '"'))) continue;
    masked += text.slice(copied, start) + maskOf(text.slice(start, end));
    copied = end;
  }
  return masked + text.slice(copied);
}

/** The masked text, unless it is, or was copied from, a file of secrets. `origin` is where the text was read. */
export function storableText(path: string, text: string, origin: string): string | undefined {
  const isSecret = secretFileKind(path) || (origin !== path && secretFileKind(origin));
  return isSecret ? undefined : maskSecrets(path, text);
}

/** Puts back each secret that the file still holds. */
export function unmaskSecrets(path: string, text: string): string {
  if (text.search(MASK) < 0) return text;
  const now = readSmallText(path) ?? "";
  const secrets = scan(now).map(({ start, end }) => now.slice(start, end));
  const byMask = new Map(secrets.map((secret) => [maskOf(secret), secret]));
  return text.replace(MASK, (mask) => byMask.get(mask) ?? mask);
}
