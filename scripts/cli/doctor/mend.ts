/** `doctor --fix`: the mechanical fixes, in the settings files that are the user's to change. */
import { basename, join } from "node:path";
import { createScanner } from "jsonc-parser";
import { writeAtomic } from "../../../hooks/lib/system/files.ts";
import type { Call } from "../../../hooks/lib/runtime/commands.ts";
import { settingsFiles } from "../../../hooks/lib/project/settings-files.ts";
import { projectState, prune } from "../../../hooks/lib/state/state.ts";
import { applyChanges, type Change, changeBetween } from "../changes/changes.ts";
import { canAsk, confirm } from "../changes/confirm.ts";
import { diffOf } from "../changes/diff.ts";
import { exclusively } from "../changes/exclusive.ts";
import { wiredIn } from "../client/in-effect.ts";
import { findSources, jsonSource, type Source } from "../client/sources.ts";
import { plainCommand } from "../installation/entry-command.ts";
import { places } from "../installation/scopes.ts";
import { FileFault, parseJson, readExact } from "../json/document.ts";
import { draftOf } from "../json/splice.ts";
import { sourceFindings } from "./diagnose.ts";
import { withNodeRecorded } from "./node.ts";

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

function mended(kind: Source["kind"], file: string): Change[] {
  try {
    const text = readExact(file)!;
    let draft = draftOf(parseJson(file, withoutCommentsAndTrailingCommas(text)));
    // A mend can move other values, and can bring a hidden fault to light, so each starts from a fresh look.
    for (let count = 0; count < MAX_MENDS; count++) {
      const mend = sourceFindings(jsonSource(kind, draft)).find((finding) => finding.mend)?.mend;
      if (!mend) break;
      draft = mend(draft);
    }
    return changeBetween(file, text, draft.text);
  } catch (error) {
    if (error instanceof FileFault) return [];
    throw error;
  }
}

export function mendingChanges(project: string): Change[] {
  return settingsFiles(project).flatMap(({ scope, file }) =>
    scope === "managed" ? [] : mended(scope, file),
  );
}

/** Adds the Node for hookpack's entries to the person's own settings, on top of any other change there. */
function withNodeChange(project: string, changes: Change[]): Change[] {
  const file = places(project).find(({ scope }) => scope === "user")?.settingsFile;
  const wirings = findSources(project).flatMap(wiredIn);
  if (!file || !wirings.some(({ entry }) => plainCommand(entry))) return changes;
  try {
    const before = readExact(file);
    const text = changes.find(({ path }) => path === file)?.after?.toString() ?? before;
    const after = withNodeRecorded(draftOf(parseJson(file, text))).text;
    return [...changes.filter(({ path }) => path !== file), ...changeBetween(file, before, after)];
  } catch (error) {
    if (error instanceof FileFault) return changes;
    throw error;
  }
}

export async function mendSettings(call: Call, print: Call["print"]): Promise<void> {
  const { project, flags } = call;
  const changes = withNodeChange(project, mendingChanges(project));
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
