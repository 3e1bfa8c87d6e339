/** `doctor --fix`: the mechanical fixes, in the settings files that are the user's to change. */
import { basename, join } from "node:path";
import { createScanner } from "jsonc-parser";
import { settingsFiles } from "../../../hooks/lib/project/settings-files.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { projectState, prune } from "../../../hooks/lib/state/state.ts";
import { writeAtomic } from "../../../hooks/lib/system/files.ts";
import { applyChanges, canAsk, type Change, confirm, diffOf, exclusively } from "../changes.ts";
import { findSources, jsonSource, type Source, wiredIn } from "../client/sources.ts";
import { plainCommand } from "../installation/entry-command.ts";
import { places } from "../installation/scopes.ts";
import { parseJson, readExact, unlessFaulty } from "../json/document.ts";
import { changesOf, type Draft, draftOf } from "../json/splice.ts";
import { withNodeRecorded } from "./node.ts";
import { sourceFindings } from "./structure.ts";

const MAX_MENDS = 500;

function withoutCommentsAndTrailingCommas(text: string): string {
  const scanner = createScanner(text);
  const tokens: string[] = [];
  for (let start = 0; start < text.length; start = scanner.getPosition()) {
    scanner.scan();
    const token = text.slice(start, scanner.getPosition());
    const previous = tokens.findLastIndex((each) => each.trim());
    if (/^[\]}]/.test(token) && tokens[previous] === ",") tokens.splice(previous, 1);
    tokens.push(/^\/[/*]/.test(token) ? "\f" : token);
  }
  // A form feed marks where a comment was, so that a line that held nothing else goes with it.
  return tokens.join("").replace(/^[ \t]*\f[ \t]*\r?\n|[ \t]*\f/gm, "");
}

function mended(kind: Source["kind"], file: string): Draft {
  const original = readExact(file);
  let draft = draftOf(parseJson(file, original && withoutCommentsAndTrailingCommas(original)));
  // A mend can move other values, and can bring a hidden fault to light, so each starts from a fresh look.
  for (let count = 0; count < MAX_MENDS; count++) {
    const mend = sourceFindings(jsonSource(kind, draft)).find((finding) => finding.mend)?.mend;
    if (!mend) break;
    draft = mend(draft);
  }
  return { ...draft, original };
}

/** `recordsNode` also puts the Node for hookpack's entries in the person's own settings. */
export function mendingChanges(project: string, recordsNode = false): Change[] {
  const files = new Map(settingsFiles(project).map(({ scope, file }) => [file, scope]));
  const personal = recordsNode && places(project).find(({ scope }) => scope === "user")?.settingsFile;
  if (personal && !files.has(personal)) files.set(personal, "user");
  return [...files].flatMap(([file, scope]) => {
    const draft = scope !== "managed" && unlessFaulty(() => mended(scope, file));
    if (!draft) return [];
    return changesOf((file === personal && unlessFaulty(() => withNodeRecorded(draft))) || draft);
  });
}

export async function mendSettings(call: Call, print: Call["print"]): Promise<void> {
  const { project, flags } = call;
  const wirings = findSources(project).flatMap(wiredIn);
  const hasOurs = wirings.some(({ entry }) => plainCommand(entry));
  const changes = mendingChanges(project, hasOurs);
  for (const change of changes) print(`${diffOf(change, project)}\n`);
  if (changes.length === 0 || flags["dry-run"]) return;
  if (canAsk() && !(await confirm(call, "Make these changes?"))) return;
  // Not beside the file: personal settings can hold secrets, and git would not ignore their backup.
  const stamp = new Date().toISOString().replaceAll(":", "-");
  for (const [index, { path, before }] of changes.entries()) {
    if (!before) continue;
    const backup = join(projectState(project, "backups"), `${stamp}-${index}-${basename(path)}`);
    writeAtomic(backup, before, 0o600);
    print(`Backup: ${backup}`);
  }
  prune(projectState(project, "backups"), { days: 90, entries: 50 });
  await exclusively(join(project, ".claude"), () => applyChanges(changes));
  print("");
}
