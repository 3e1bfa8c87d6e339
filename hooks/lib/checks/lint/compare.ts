/** Lints files as they are and as they were, and keeps the difference. */
import { join } from "node:path";
import { groupBy } from "../../system/group-by.ts";
import { type PlacedFinding, newFindings, placeIn } from "../findings.ts";
import { hasConflict } from "../../changes/conflicts.ts";
import { fileStamp, readText } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { limitToTouchedLines } from "../format/touched-lines.ts";
import { foldersUp, type Use } from "../tools/find.ts";
import type { Source } from "../tools/shadow.ts";
import type { ServiceContext } from "../worker/service.ts";
import { type Linter, type LinterMessage, SYNTAX, UNUSED_NAME } from "./linter.ts";
import { isLeftOutByScripts } from "./script-paths.ts";

export interface ChangedFile {
  path: string;
  now?: string;
  before?: string;
}

type LintFinding = PlacedFinding & Pick<LinterMessage, "hasNoFix">;

const STRICT = /(?:max|deny|error-on)-?warnings/i;
const MAX_REMEMBERED = 100;
const remembered = new Map<string, LintFinding[]>();

/** Forgets everything on request, or once it is mostly about texts that are gone. */
export function forgetFindings(all: boolean, changedFiles: number): void {
  if (all || remembered.size > MAX_REMEMBERED + 2 * changedFiles) remembered.clear();
}

export async function findingsIn(
  sources: Source[],
  { tool, folder }: Use<Linter>,
  context: ServiceContext,
): Promise<LintFinding[]> {
  const folders = foldersUp(context.project, folder);
  const configs = folders.flatMap((each) => tool.configs.map((name) => join(each, name)));
  const setup = tool.name + configs.map(fileStamp).join();
  const manifests = folders.map((each) => join(each, "package.json"));
  const failsOnWarnings = [...manifests, ...configs].some((file) => STRICT.test(readText(file) ?? ""));
  const keyed = sources.map((source) => ({ ...source, key: shortHash(setup + source.path + source.text) }));
  const unknown = keyed.filter(({ key }) => !remembered.has(key));
  const messages = unknown.length > 0 ? await tool.lint(unknown, folder, context) : [];
  const byPath = groupBy(messages, ({ path }) => [path]);
  for (const { key, path, text } of unknown) {
    const lines = text.split("\n");
    const own = byPath.get(path) ?? [];
    const isLeftOut = own.length > 0 && isLeftOutByScripts(tool.name.toLowerCase(), path, context.project);
    const findings = own
      .sort((a, b) => a.line - b.line || a.column - b.column)
      .map(({ code, message, line, column, endColumn, isWarning, hasNoFix }) => ({
        path,
        hasNoFix,
        isWarning: isLeftOut || (isWarning && !failsOnWarnings),
        code,
        message,
        ...placeIn(lines, line, column, endColumn),
      }));
    remembered.set(key, findings);
  }
  return keyed.flatMap(({ key }) => remembered.get(key)!);
}

/** A syntax error in the earlier text hid its findings, so a finding on a line that was already there counts as old. */
function wasHidden({ code, line }: PlacedFinding, file: ChangedFile, unparsed: ChangedFile[]): boolean {
  // Rules that use types cannot parse a file that is gone, which may have moved here.
  const origins = unparsed.filter((each) => each === file || (!each.now && !file.before));
  return (
    code !== SYNTAX &&
    origins.some(({ before }) => before!.includes(file.now!.split("\n")[line - 1]?.trim() ?? ""))
  );
}

export async function newIn(
  files: ChangedFile[],
  use: Use<Linter>,
  context: ServiceContext,
): Promise<LintFinding[]> {
  const lint = (when: "now" | "before", some: ChangedFile[]): Promise<LintFinding[]> =>
    findingsIn(
      some.flatMap(({ path, [when]: text }) => (text === undefined ? [] : { path, text })),
      use,
      context,
    );
  const byPath = new Map(files.map((file) => [file.path, file]));
  const filesOf = (findings: PlacedFinding[]): ChangedFile[] => [
    ...new Set(findings.map(({ path }) => byPath.get(path)!)),
  ];
  // Git wrote the conflict markers, but an agent that changes the file has to remove them.
  const excuses = ({ code, path }: PlacedFinding): boolean =>
    code !== SYNTAX || !hasConflict(byPath.get(path)!.before);
  const now = await lint("now", files);
  // Most findings are old ones in their own file. Only one that may have moved needs the others' earlier texts.
  if (newFindings((await lint("before", filesOf(now))).filter(excuses), now).length === 0) return [];
  const old = await lint("before", files);
  const unparsed = filesOf(old.filter(({ code }) => code === SYNTAX));
  return newFindings(old.filter(excuses), now).filter(
    (finding) => !wasHidden(finding, byPath.get(finding.path)!, unparsed),
  );
}

const countOf = (name: string, text: string): number =>
  text.split(/[^\w$]+/).filter((word) => word === name).length;

/** The file's text with the linter's fixes to the lines that differ from its earlier text. */
export async function fixed(
  file: ChangedFile & { now: string },
  use: Use<Linter>,
  context: ServiceContext,
): Promise<string> {
  const { path, now, before = "" } = file;
  const findings = await newIn([file], use, context);
  const mayFix =
    use.tool.fixesMore || findings.some(({ code, hasNoFix }) => !hasNoFix && !UNUSED_NAME.test(code));
  if (!mayFix || findings.some(({ code }) => code === SYNTAX)) return now;
  const fix = async (text: string): Promise<string> => use.tool.fix({ path, text }, use.folder, context);
  const whole = await fix(now);
  const text = await limitToTouchedLines({ before, edited: now, whole }, fix);
  if (text === now || text.trim() === "") return now;
  const lint = (each: string): Promise<PlacedFinding[]> => findingsIn([{ path, text: each }], use, context);
  const [found, left] = [await lint(now), await lint(text)];
  // Half of a fix may be taken, such as a new name without the import that an old line would have brought too.
  const brought = newFindings(found, left);
  if (brought.length > 0 && newFindings(await lint(whole), brought).length > 0) return now;
  // The use of a new name often arrives with the next edit, and not every linter can be told to keep it.
  const isUnused = ({ code }: PlacedFinding): boolean => UNUSED_NAME.test(code);
  // A fix may also put a name to use, as when `test` becomes `it`.
  const isPutToUse = ({ subject }: PlacedFinding): boolean =>
    subject.match(/[\w$]+/g)?.some((name) => countOf(name, text) > countOf(name, now)) ?? false;
  const toKeep = found.filter((each) => isUnused(each) && !isPutToUse(each));
  return toKeep.length > left.filter(isUnused).length ? now : text;
}
