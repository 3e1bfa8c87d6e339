/** The new errors that the frameworks' and Python's checkers find, and how they combine with TypeScript's own. */
import { basename, dirname } from "node:path";
import { recordedChanges } from "../../changes/session-changes.ts";
import { projectFiles } from "../../project/project-files.ts";
import { messageOf } from "../../system/errors.ts";
import { foldersUpTo, isInside } from "../../system/paths.ts";
import { readSource } from "../../system/files.ts";
import { newFindings } from "../findings.ts";
import { checkerUses, isReachedBy, keyOf } from "./checker-uses.ts";
import { configIn } from "./checkers.ts";
import type { TypeFinding } from "./diagnostics.ts";
import type { Installs } from "./installs.ts";
import { checkerErrors } from "./run-checker.ts";
import type { TypeCheckInput, TypeCheckResult } from "./service.ts";

const COMPONENT_FILE = /\.(?:vue|svelte|astro)$/;
const FRAMEWORK_IMPORT = /\.(?:vue|svelte|astro)["']|["'](?:\.\/\$types|astro:)/;

/** How long each took the last time. */
const durations = new Map<string, number>();
/** Only the gate walks the project again. */
let knownFiles: string[] | undefined;

/** After a syntax error, mypy checks nothing. */
const isStopped = (errors: TypeFinding[]): boolean =>
  errors.length > 0 && errors.every(({ isSyntax }) => isSyntax);

const placeOf = ({ path, line, code }: TypeFinding): string => `${path}:${line} ${code}`;

export async function withOtherCheckers(
  { findings, unchecked }: TypeCheckResult,
  { sessionId, only, quickMs }: TypeCheckInput,
  project: string,
  installs: Installs,
): Promise<TypeCheckResult> {
  const wanted = only && new Set(only);
  const changes = recordedChanges(sessionId, project, !only).filter(({ path }) => wanted?.has(path) ?? true);
  const changed = changes.map(({ path }) => path);
  if (only || !knownFiles) knownFiles = projectFiles(project);
  const uses = checkerUses(project, [...knownFiles, ...changed]);
  const isRead = (path: string): boolean =>
    uses.some(({ tool, folder }) => tool.reads.test(path) && isInside(folder, path));
  const found: TypeCheckResult = { findings: [], unchecked: unchecked.filter(({ path }) => !isRead(path)) };
  for (const use of uses) {
    const { tool, folder } = use;
    const key = keyOf(use);
    if (!isReachedBy(use, changed) && !installs.concerns(key)) continue;
    let hasRun = false;
    const start = Date.now();
    // One that only adds to TypeScript's answer must not hold that up to learn that it is slow.
    const expected = durations.get(key) ?? (tool.partConfigs ? Infinity : 0);
    if (only || quickMs === undefined || expected <= quickMs)
      try {
        const errors = await checkerErrors(use, project);
        const needsBaseline = errors.length > 0 || installs.concerns(key);
        const old = needsBaseline ? installs.oldOf(key, await checkerErrors(use, project, changes)) : [];
        const added = newFindings(old, errors);
        if (isStopped(errors) && added.length === 0)
          throw new Error(`an old syntax error in ${basename(errors[0]!.path)} stops ${tool.name}`);
        // What a mended syntax error has hidden in the other files is most likely old.
        const mayBeOld = ({ path }: TypeFinding): boolean => isStopped(old) && !changed.includes(path);
        const known = new Set(tool.partConfigs && findings.map(placeOf));
        for (const each of added)
          if (!known.has(placeOf(each))) found.findings.push({ ...each, isWarning: mayBeOld(each) });
        hasRun = true;
      } catch (error) {
        found.unchecked.push({
          path: changed.findLast((each) => isInside(folder, each)) ?? folder,
          why: messageOf(error).replace(/^This project uses (.*), but it (.*)\.$/, "$1 $2"),
          by: tool.name,
          isGeneral: true,
          isSkip: true,
        });
      } finally {
        durations.set(key, Date.now() - start);
      }
    if (tool.partConfigs) continue;
    // TypeScript alone misreads what comes from a component.
    findings = findings.filter(
      ({ path }) =>
        !tool.isFramework ||
        foldersUpTo(project, dirname(path)).find(configIn) !== folder ||
        !(hasRun || FRAMEWORK_IMPORT.test(readSource(path) ?? "")),
    );
  }
  for (const { path, deleted } of changes) {
    if (COMPONENT_FILE.test(path) && !deleted && !isRead(path))
      found.unchecked.push({ path, why: "the project has no checker for such components", isGeneral: true });
  }
  return { ...found, findings: [...findings, ...found.findings] };
}
