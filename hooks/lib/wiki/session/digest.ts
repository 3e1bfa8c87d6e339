/** The parts of the vault that the agent is shown when a conversation starts. */
import { basename } from "node:path";
import { redact } from "../../secrets/redact.ts";
import { readText } from "../../system/files.ts";
import { extractName, inboxExtracts } from "../conversation/inbox.ts";
import type { Catalog } from "../pages/catalog.ts";
import { textField } from "../pages/frontmatter.ts";
import { indexLine } from "../pages/index-page.ts";
import { parsePage, readPage } from "../pages/page.ts";
import { handoffFile, type Vault, type VaultSettings } from "../vault.ts";
import { newestFirst } from "../watch.ts";

const SHORTEST_INDEX_LINE = 40;
const TOOL_LINE = /^- `.*`$/gm;

/** This project's handoff page without its secrets, if it has been written. */
export function readHandoff(
  vault: Vault,
  { pages }: Catalog,
): { file: string; updated: string; text: string } | undefined {
  const file = handoffFile(vault);
  if (!pages.some((page) => page.file === file)) return undefined;
  const { text, bodyStart, fields } = readPage(vault, file);
  return { file, updated: textField(fields, "updated"), text: redact(text.slice(bodyStart)) };
}

/** The newest conversation in the inbox without its tool calls, unless it is this session's own. */
export function lastConversation(
  sessionId: string,
  settings: VaultSettings,
): Record<"path" | "title" | "saved" | "text", string> | undefined {
  const [path] = inboxExtracts(settings);
  if (!path || basename(path) === extractName(sessionId)) return undefined;
  const { text, bodyStart, fields } = parsePage(path, readText(path) ?? "");
  const words = text.slice(bodyStart).replace(TOOL_LINE, "");
  return { path, title: textField(fields, "title"), saved: textField(fields, "saved"), text: words };
}

/** The index lines of the newest pages, without secrets, as far as `room` characters go. */
export function newestIndexLines(pages: Catalog["pages"], room: number): string[] {
  const lines: string[] = [];
  for (const page of newestFirst(pages, Math.ceil(room / SHORTEST_INDEX_LINE))) {
    const line = redact(indexLine(page));
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  return lines;
}
