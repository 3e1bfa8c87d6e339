/** Puts one source into raw/, or takes one out. */
import { randomUUID } from "node:crypto";
import { copyFileSync, existsSync, rmSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { writeUserFile } from "../../state/drafts.ts";
import { projectState, prune } from "../../state/state.ts";
import { redact, redactDocument } from "../../secrets/redact.ts";
import { withLock } from "../../system/lock.ts";
import { localDay } from "../../system/text.ts";
import { withPrivateFile } from "../file-cache.ts";
import { listFolder } from "../listing.ts";
import { appendLog } from "../log.ts";
import { yamlLines } from "../pages/frontmatter.ts";
import type { Vault } from "../vault.ts";
import { shortLine, plainText, slugOf } from "../text.ts";
import { contentHash, currentHashes, readLedger, recordSources, successors } from "./ledger.ts";

export interface NewSource {
  title: string;
  /** Where it came from. A later capture of the same origin makes the pages that cite this one stale. */
  origin?: string;
  extension: string;
  content: string | Buffer;
}

type Action = "capture" | "distill";

/** What was asked for. Without a scene, a new version goes beside the old. */
interface Filing {
  scene?: string;
  title?: string;
}

export interface Stored {
  file: string;
  duplicate: boolean;
  redacted: boolean;
  /** The version from the same origin that was the newest until now. */
  replaces?: string;
}

/** The day tells versions apart, and keeps a source from sharing a page's name. */
function freeName(vault: Vault, folder: string, title: string, extension: string): string {
  const slug = slugOf(title);
  const start = (/^.{1,60}(?=-|$)|^.{60}/u.exec(slug) ?? ["source"])[0];
  const stem = `${folder}/${start}-${localDay()}`;
  for (let count = 1; ; count++) {
    const file = `${stem}${count > 1 ? `-${count}` : ""}${extension}`;
    if (!existsSync(join(vault.root, file))) return file;
  }
}

function store(vault: Vault, source: NewSource, action: Action, { scene, title: given }: Filing): Stored {
  const text = typeof source.content === "string" ? plainText(source.content) : undefined;
  const safeText = text && redactDocument(text);
  const redacted = safeText !== text;
  const body = Buffer.from(safeText ?? source.content);
  const content = contentHash(body);
  const origin = source.origin && redact(source.origin);

  const ledger = readLedger(vault);
  const present = currentHashes(vault, listFolder(vault, "raw").files);
  const newer = successors(ledger, present);
  const versions = [...present.keys()].filter((file) => origin && ledger.get(file)?.origin === origin);
  const replaces = versions.find((file) => !newer.has(file));
  // Of this origin's versions only the newest can be a duplicate, since going back to an older text is a change.
  const [same] =
    [...present]
      .filter(([file]) => file === replaces || !versions.includes(file))
      .find(([file, hash]) => hash === content || ledger.get(file)?.content === content) ?? [];
  if (same) return { file: same, duplicate: true, redacted };

  const title = shortLine(redact(given ?? source.title), 120);
  const captured = new Date().toISOString();
  const header = `---\n${yamlLines({ title, origin, captured, sha256: content })}---\n\n`;
  const bytes = source.extension === ".md" ? Buffer.concat([Buffer.from(header), body]) : body;
  const usualFolder = `raw/${scene ?? vault.scene}${action === "distill" ? "/sessions" : ""}`;
  const folder = replaces && !scene ? posix.dirname(replaces) : usualFolder;
  const file = freeName(vault, folder, title, source.extension);
  writeUserFile(join(vault.root, file), bytes);
  recordSources(vault, [{ file, hash: contentHash(bytes), content, origin, captured }]);
  appendLog(vault, action, file);
  return { file, duplicate: false, redacted, replaces };
}

/** One at a time, or two agents could give different sources one name. */
export async function storeSource(
  vault: Vault,
  source: NewSource,
  action: Action,
  filing: Filing,
): Promise<Stored> {
  const lock = withPrivateFile(vault, "storing", (path) => path);
  const work = async (): Promise<Stored> => store(vault, source, action, filing);
  return lock ? withLock(lock, work) : work();
}

/** Pasted text or a conversation may exist nowhere else, so this keeps a private copy, and returns its path. */
export function removeSource(vault: Vault, file: string): string {
  const kept = projectState(vault.project, "removed-sources");
  prune(kept, { days: 30, entries: Infinity });
  const copy = join(kept, `${randomUUID().slice(0, 8)}-${basename(file)}`);
  copyFileSync(join(vault.root, file), copy);
  recordSources(vault, [{ file }]);
  rmSync(join(vault.root, file));
  appendLog(vault, "remove", file);
  return copy;
}
