import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../system/files.ts";
import { redactStrictly } from "../secrets/redact.ts";
import { localDay } from "../system/text.ts";
import { shortLine } from "./text.ts";
import { LOG_FILE, type Vault } from "./vault.ts";

/** One write in append mode, which the system keeps whole however many agents write at once. */
export function appendLog(vault: Vault, action: string, detail = ""): string {
  const entry = `[${localDay()}] ${shortLine(redactStrictly(detail ? `${action} | ${detail}` : action), 1000)}`;
  appendFileSync(join(vault.root, LOG_FILE), `\n## ${entry}\n`);
  return entry;
}

export function logEntries(vault: Vault): string[] {
  return readText(join(vault.root, LOG_FILE))?.match(/(?<=^## )\[.*/gm) ?? [];
}
