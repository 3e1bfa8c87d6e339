import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import type { CommonFields } from "../../api/events.ts";
import { prune } from "../../state/state.ts";
import { localDay } from "../../system/times.ts";
import { yamlLines } from "../pages/frontmatter.ts";
import type { VaultSettings } from "../vault.ts";
import { extractConversation } from "./extract.ts";
import { extractName, inboxFolder } from "./inbox.ts";

// The client allows 1.5 s at the end of a session, whatever the transcript's size.
const BUDGET = { characters: 100_000, tailBytes: 16 * 2 ** 20 };
const KEPT = { days: 90, entries: 50 };

/** Saves an extract of the conversation, without secrets, in the vault's inbox. */
export function saveToInbox({ sessionId, transcriptPath }: CommonFields, settings: VaultSettings): void {
  const folder = inboxFolder(settings);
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
