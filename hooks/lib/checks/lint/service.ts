/** Runs in the worker: hands each changed file to its linters. */
import { MAX_TEXT_BYTES, type Version, versionStore } from "../../changes/versions.ts";
import { messageOf } from "../../system/errors.ts";
import { readSource, statOf } from "../../system/files.ts";
import type { Finding } from "../findings.ts";
import type { Use } from "../tools/find.ts";
import type { ServiceContext } from "../worker/service.ts";
import { type ChangedFile, fixed, forgetFindings, newIn } from "./compare.ts";
import type { Fix } from "./fix-files.ts";
import { type Linter, UNRESOLVED_IMPORT } from "./linter.ts";
import { linterFinder, lintersSetBy, warmLinters } from "./linters.ts";
import { newUnderConfig } from "./new-config.ts";

export interface LintInput {
  changes: { path: string; beforeVersion: Version }[];
  /** Lints everything again, since a finding may depend on other files. */
  afresh: boolean;
}

/** The new findings, and why any linter could not run. A syntax error has the code `syntax`. */
export interface LintResult {
  findings: Finding[];
  failures: string[];
}

type LintedFile = ChangedFile & { uses: Use<Linter>[] };

interface Group {
  use: Use<Linter>;
  files: ChangedFile[];
  hasNewConfig?: boolean;
}

let hasLinted = false;

/** Import resolvers remember that a file is missing for as long as they run. The worker asks a new process instead. */
function confirmUnresolved(findings: Finding[]): void {
  if (hasLinted && findings.some(({ code }) => UNRESOLVED_IMPORT.test(code))) process.exit();
}

function readChanges(project: string, changes: LintInput["changes"]): LintedFile[] {
  const [versions, lintersFor] = [versionStore(project), linterFinder(project)];
  return changes.flatMap(({ path, beforeVersion }) => {
    if ((statOf(path)?.size ?? 0) > MAX_TEXT_BYTES) return [];
    const before = versions.text(beforeVersion, path);
    // With no earlier text on record, old findings cannot be told from new ones.
    if (before === undefined) return [];
    return { path, now: readSource(path), before: before ?? undefined, uses: lintersFor(path) };
  });
}

/** One group for each linter and config. `configs` are the files that may have changed one. */
function grouped(project: string, files: LintedFile[], configs: LintedFile[] = []): Group[] {
  const groups = new Map<string, Group>();
  function groupOf(use: Use<Linter>): Group {
    const key = `${use.tool.name} ${use.folder}`;
    return groups.get(key) ?? groups.set(key, { use, files: [] }).get(key)!;
  }
  for (const file of files) for (const use of file.uses) groupOf(use).files.push(file);
  for (const { path } of configs)
    for (const use of lintersSetBy(project, path)) groupOf(use).hasNewConfig = true;
  return [...groups.values()];
}

export async function check({ changes, afresh }: LintInput, context: ServiceContext): Promise<LintResult> {
  forgetFindings(afresh, changes.length);
  const all = readChanges(context.project, changes);
  const configs = all.filter(({ before }) => afresh && before !== undefined);
  const findings: Finding[][] = [];
  const failures: string[] = [];
  for (const { use, files, hasNewConfig } of grouped(context.project, all, configs)) {
    try {
      const everywhere = hasNewConfig ? await newUnderConfig(all, use, context) : undefined;
      findings.push(everywhere ?? (await newIn(files, use, context)));
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  if (afresh) confirmUnresolved(findings.flat());
  hasLinted = true;
  return { findings: findings.flat(), failures };
}

/** Writes nothing, since the answer may come too late. A linter that fails is reported by `check`. */
export async function fixes({ changes }: LintInput, context: ServiceContext): Promise<Fix[]> {
  const found: Fix[] = [];
  const all = readChanges(context.project, changes);
  // The findings are remembered, so a linter is started again only for a file that has some.
  for (const { use, files } of all.length > 1 ? grouped(context.project, all) : [])
    await newIn(files, use, context).catch(() => {});
  for (const file of all) {
    if (!file.now) continue;
    let now = file.now;
    for (const use of file.uses) now = await fixed({ ...file, now }, use, context).catch(() => now);
    if (now !== file.now) found.push({ path: file.path, from: file.now, to: now });
  }
  return found;
}

export async function warmUp(target: string, context: ServiceContext): Promise<void> {
  hasLinted = true;
  for (const { tool, folder } of warmLinters(context.project, target))
    await tool.warm?.(folder, target, context);
}
