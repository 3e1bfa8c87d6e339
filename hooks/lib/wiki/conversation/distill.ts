import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { agentHome } from "../../clients/homes.ts";
import { UsageError } from "../../system/errors.ts";
import { userConfigFolder } from "../../system/paths.ts";
import { redactStrictly } from "../../secrets/redact.ts";
import type { NewSource } from "../sources/store.ts";
import { isMarkdown, type VaultSettings } from "../vault.ts";
import { type Extract, extractConversation } from "./extract.ts";
import { inboxExtracts } from "./inbox.ts";
import { readSaved } from "./save.ts";

const BUDGET = { characters: 1_000_000 };

function transcriptOf(sessionId: string | undefined, folder: string): string | undefined {
  if (!sessionId || !existsSync(folder)) return undefined;
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  const file = files.find((each) => each.endsWith(`${sessionId}.jsonl`));
  return file && join(folder, file);
}

/** The conversation that runs this command, or else the project's last one. */
export function currentConversation(settings: VaultSettings): string {
  const { CLAUDE_CODE_SESSION_ID, CODEX_THREAD_ID } = process.env;
  const path =
    transcriptOf(CLAUDE_CODE_SESSION_ID, join(userConfigFolder() ?? "", "projects")) ??
    transcriptOf(CODEX_THREAD_ID, join(agentHome("codex") ?? "", "sessions")) ??
    inboxExtracts(settings)[0];
  if (path) return path;
  throw new UsageError("No conversation is running and the inbox is empty. Name a transcript.");
}

function savedExtract(path: string): Extract | undefined {
  const { title, origin, saved, markdown } = readSaved(path);
  // The version that saved the extract may have hidden less.
  return saved ? { title: redactStrictly(title), origin, markdown: redactStrictly(markdown) } : undefined;
}

export function distill(path: string): NewSource {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) throw new Error(`${path} is not a file.`);
  const extract = isMarkdown(path) ? savedExtract(path) : extractConversation(path, BUDGET);
  if (!extract) {
    throw new Error(
      `${path} holds no conversation. It must be a UTF-8 transcript of Claude Code or Codex, or an extract from the inbox.`,
    );
  }
  return { title: extract.title, origin: extract.origin, content: extract.markdown, extension: ".md" };
}
