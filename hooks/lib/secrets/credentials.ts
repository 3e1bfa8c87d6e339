import { scan } from "./scan.ts";

export interface Credential {
  /** Such as "GitHub token" or "value for DB_PASSWORD". It never holds the secret. */
  kind: string;
  /** Counted from 1. */
  line: number;
  /** For comparing only: no message may repeat it. */
  value: string;
}

/** The credentials that look real. Placeholders, published examples and public keys are left out. */
export function findCredentials(text: string): Credential[] {
  const found: Credential[] = [];
  let line = 1;
  let lineEnd = text.indexOf("\n");
  let covered = 0;
  // The Google key in a Firebase web configuration is sent to every browser.
  const isFirebaseConfig = /authDomain|mobilesdk_app_id/.test(text);
  for (const { kind, start, end, isReal } of scan(text)) {
    if (start < covered || (isFirebaseConfig && text.startsWith("AIza", start)) || !isReal()) continue;
    for (; lineEnd >= 0 && lineEnd < start; line++) lineEnd = text.indexOf("\n", lineEnd + 1);
    found.push({ kind, line, value: text.slice(start, end) });
    covered = end;
  }
  return found;
}
