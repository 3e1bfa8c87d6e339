/** Writes and reads the extracts in the inbox. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import type { CommonFields } from "../../api/events.ts";
import { prune } from "../../state/state.ts";
import { readText } from "../../system/files.ts";
import { localDay } from "../../system/text.ts";
import { textField, yamlLines } from "../pages/frontmatter.ts";
import { parsePage } from "../pages/page.ts";
import { plainText } from "../text.ts";
import type { VaultSettings } from "../vault.ts";
import { type Extract, extractConversation } from "./extract.ts";
import { extractName, inboxFolder } from "./inbox.ts";

// The client allows 1.5 s at the end of a session, whatever the transcript's size.
const BUDGET = { characters: 100_000, tailBytes: 16 * 2 ** 20 };
const KEPT = { days: 90, entries: 50 };

/** Saves an extract of the conversation, without secrets, in the inbox. */
export function saveToInbox({ sessionId, transcriptPath }: CommonFields, settings: VaultSettings): void {
  const folder = inboxFolder(sessionId, settings);
  if (!folder || !transcriptPath || !existsSync(transcriptPath)) return;
  const extract = extractConversation(transcriptPath, BUDGET);
  // A conversation that never got an answer must not take the place of the last real one.
  if (!extract || !/^## Assistant$/m.test(extract.markdown)) return;
  const { title, origin, markdown } = extract;
  // Before the extract, so that there is no moment at which git could add it.
  writeUserFile(join(dirname(folder), ".gitignore"), "*\n");
  const text = `---\n${yamlLines({ title, origin, saved: localDay() })}---\n\n${markdown}`;
  writeUserFile(join(folder, extractName(sessionId)), text, 0o600);
  prune(folder, KEPT);
}

export function readSaved(path: string): Extract & { saved: string } {
  const { text, bodyStart, fields } = parsePage(path, plainText(readText(path) ?? ""));
  const field = (key: string): string => textField(fields, key);
  const markdown = text.slice(bodyStart).trimStart();
  return { title: field("title"), origin: field("origin") || undefined, saved: field("saved"), markdown };
}
