/** A change to a linter's config can fault any file, so all are linted, with and without the session's changes. */
import { join, relative } from "node:path";
import { git } from "../../system/git.ts";
import { readSource } from "../../system/files.ts";
import { newFindings, type PlacedFinding } from "../findings.ts";
import { inBaseline } from "../tests/baseline.ts";
import { foldersUp, type Use } from "../tools/find.ts";
import type { ServiceContext } from "../worker/service.ts";
import { type ChangedFile, findingsIn } from "./compare.ts";
import { type Linter, SYNTAX } from "./linter.ts";
import { linterFinder } from "./linters.ts";

const MAX_FILES = 500;

/** Undefined outside git, for too many files, and where the earlier config gives no verdict. */
export async function newUnderConfig(
  changes: ChangedFile[],
  { tool, folder }: Use<Linter>,
  context: ServiceContext,
): Promise<PlacedFinding[] | undefined> {
  const { project } = context;
  const root = foldersUp(project, folder).at(-1)!;
  const lintersFor = linterFinder(project);
  const isOwn = (path: string): boolean =>
    lintersFor(path).some((use) => use.tool === tool && use.folder === folder);
  const paths = git(folder, ["ls-files", "-zco", "--exclude-standard"])
    ?.split("\0")
    .map((name) => join(folder, name))
    .filter((path) => tool.files.test(path));
  if (!paths || paths.length > MAX_FILES) return undefined;

  async function lintIn(tree: string, files: string[]): Promise<PlacedFinding[]> {
    const inTree = (path: string): string => join(tree, relative(root, path));
    const sources = [...new Set(files.filter(isOwn).map(inTree))].flatMap((path) => {
      const text = readSource(path);
      return text === undefined ? [] : { path, text };
    });
    const found = await findingsIn(sources, { tool, folder: inTree(folder) }, { ...context, project: tree });
    return found.map((each) => ({ ...each, path: join(root, relative(tree, each.path)) }));
  }

  const now = await lintIn(root, paths);
  if (now.length === 0) return now;
  const undone = changes.map(({ path, before = null }) => ({ path, before: () => before }));
  const suspects = [...now, ...changes].map(({ path }) => path);
  const old = await inBaseline(root, undone, (copy) =>
    lintIn(copy, suspects)
      .catch(() => undefined)
      .finally(() => process.chdir(project)),
  );
  // A warning that has become an error is new.
  const isAsGrave = (each: PlacedFinding): boolean =>
    !each.isWarning || now.some(({ code, isWarning }) => isWarning && code === each.code);
  const wasParsed = ({ path }: PlacedFinding): boolean =>
    !old?.some((each) => each.code === SYNTAX && each.path === path);
  return old && newFindings(old.filter(isAsGrave), now).filter(wasParsed);
}
