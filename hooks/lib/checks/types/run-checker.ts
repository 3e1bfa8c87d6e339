/** Runs a checker on the tree as it is and, in a copy, as it would be without the session's changes. */
import { delimiter, join, resolve } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Change } from "../../changes/session-changes.ts";
import { virtualEnvIn } from "../../project/virtual-env.ts";
import { projectState } from "../../state/state.ts";
import { readSource, readText } from "../../system/files.ts";
import { shortHash } from "../../system/hash.ts";
import { memoized } from "../../system/memoized.ts";
import { isInside } from "../../system/paths.ts";
import { walk } from "../../system/walk.ts";
import { placeIn } from "../findings.ts";
import { inBaseline } from "../tests/baseline.ts";
import { foldersUp, type Use } from "../tools/find.ts";
import { runTool, toolFailure } from "../tools/run.ts";
import { pointBuildsAtSources } from "./built.ts";
import { keyOf } from "./checker-uses.ts";
import type { Checker } from "./checkers.ts";
import type { TypeFinding } from "./diagnostics.ts";

const LIMIT_MS = 275_000;
// The last keeps PyPI's pyright from asking the network for a newer one.
const QUIET = {
  ASTRO_TELEMETRY_DISABLED: "1",
  PYTHONDONTWRITEBYTECODE: "1",
  PYRIGHT_PYTHON_IGNORE_WARNINGS: "1",
};

/** The folders that editable installs point at, which in a copy would lead back to the real sources. */
function editableFolders(project: string, folder: string): string[] {
  const environment = foldersUp(project, folder).map(virtualEnvIn).find(Boolean);
  const enters = ({ name }: { name: string }): boolean => /^(?:lib|python.*|site-packages)$/i.test(name);
  return [...(environment ? walk(environment, { enters }) : [])].flatMap(({ path }) =>
    path.endsWith(".pth") ? (readText(path)?.split(/\r?\n/) ?? []) : [],
  );
}

/** With `undone`, the errors without those changes. Throws where the checker gives no verdict. */
export async function checkerErrors(
  use: Use<Checker>,
  project: string,
  undone?: Change[],
): Promise<TypeFinding[]> {
  const { tool, folder } = use;
  const root = foldersUp(project, folder).at(-1)!;
  // mypy takes a file with the same size and second for unchanged, so the two sides share no cache.
  const cache = projectState(project, "checkers", shortHash(`${keyOf(use)} ${!undone}`));
  const commands = tool.commands({ project, folder, cache });

  async function runIn(tree: string): Promise<TypeFinding[]> {
    const inTree = (path: string): string => tree + path.slice(root.length);
    const cwd = inTree(folder);
    const borrowed = tool.isFramework ? pointBuildsAtSources(cwd, tree) : [];
    const editable = editableFolders(project, folder).filter((each) => each.startsWith(root));
    const PYTHONPATH = [...editable.map(inTree), process.env.PYTHONPATH ?? []].flat().join(delimiter);
    const env = { ...QUIET, ...(tree !== root && { PYTHONPATH }) };
    const run = commands.map((command) => runTool(tool, command, { cwd, env, limitMs: LIMIT_MS })).at(-1)!;
    const output = stripVTControlCharacters(`${run.stdout}\n${run.stderr}`);
    const errors = [...output.replaceAll("\r", "").matchAll(tool.error)];
    if (errors.length === 0 && run.status !== 0) throw toolFailure(tool, run);
    const linesOf = memoized((path) => readSource(path)?.split("\n") ?? []);
    return errors.flatMap(({ groups }) => {
      const { path, line, column = 1, code = tool.name, message } = groups!;
      const file = resolve(cwd, path!);
      // TypeScript checks these under their own config.
      if (/\.[cm]?tsx?$/.test(file) && borrowed.some((each) => isInside(each, file))) return [];
      const text = /^"(?:\\.|[^"\\])*"$/.test(message!) ? String(JSON.parse(message!)) : message!;
      return {
        ...placeIn(linesOf(file), Number(line), Number(column)),
        path: isInside(tree, file) ? join(root, file.slice(tree.length)) : file,
        code: code.replace(/^\d/, "TS$&"),
        message: text.replaceAll(tree, root),
        isSyntax: code === "syntax",
      };
    });
  }

  if (!undone && !tool.isFramework) return runIn(root);
  const sources = undone?.filter(({ before }) => before() !== undefined) ?? [];
  const errors = await inBaseline(root, sources, runIn);
  if (!errors) throw new Error(`${tool.name} needs a copy of the repository, and none could be made`);
  return errors;
}
