import type { HookEvent } from "../api/events.ts";
import { writeUserFile } from "../state/drafts.ts";
import { readBytes } from "../system/files.ts";
import { acceptEdit } from "./edits.ts";
import { recall, updateLedger } from "./ledger.ts";
import { recordRewrite } from "./provenance.ts";
import { expectRewrite } from "./writes.ts";

export async function applyRewrite(
  { sessionId, subagent }: HookEvent,
  project: string,
  { path, before, after }: { path: string; before: Buffer; after: Buffer },
): Promise<boolean> {
  if (!readBytes(path)?.equals(before)) return false;
  writeUserFile(path, after);
  recordRewrite(sessionId, path, before);
  try {
    expectRewrite(sessionId, path, before, after);
    await updateLedger(sessionId, project, async (ledger) => {
      if (!ledger.files[path]) await recall(ledger);
      acceptEdit(ledger, path, subagent?.id);
    });
  } catch {
    // A file can be formatted even where the state folder cannot be used.
  }
  return true;
}
