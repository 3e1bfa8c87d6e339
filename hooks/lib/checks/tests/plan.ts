/** Which commands test a set of changed files, and where they run. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellQuote } from "../../system/command-line.ts";
import { readText } from "../../system/files.ts";
import { isInside, toPosix } from "../../system/paths.ts";
import { foldersUp, pythonProgram } from "../tools/find.ts";
import { firstPresent, pythonSetupMatches } from "../tools/known.ts";
import { importersOf } from "./importers.ts";
import { followsImports, isImported, nodeTests } from "./node-tests.ts";

export interface TestRun {
  folder: string;
  command: string;
}

interface Toolchain {
  files: RegExp;
  /** Undefined when the folder has no tests of this kind. */
  command: (folder: string, changed: string[], project: string) => string | undefined;
}

/** Each costs a start of the runner, and running out of time would hold the agent. */
const MAX_IMPORTERS = 10;

const given =
  (marker: string, command: string): Toolchain["command"] =>
  (folder) =>
    existsSync(join(folder, marker)) ? command : undefined;

function pytest(folder: string, _: string[], project: string): string | undefined {
  const isUsed =
    firstPresent(folder, ["pytest.ini", "tests/conftest.py"]) || pythonSetupMatches(folder, /\bpytest\b/);
  return isUsed ? `${shellQuote(toPosix(pythonProgram("pytest", project, folder)))} -q` : undefined;
}

const NODE: Toolchain = { files: /\.(?:[cm]?[jt]sx?|vue|svelte)$/, command: nodeTests };
const LANGUAGES: Toolchain[] = [
  NODE,
  { files: /\.pyi?$/, command: pytest },
  { files: /\.go$/, command: given("go.mod", "go test ./...") },
  { files: /\.rs$/, command: given("Cargo.toml", "cargo test --no-fail-fast") },
];

const MAKE: Toolchain = {
  files: /^/,
  command: (folder) =>
    /^test\s*:/m.test(readText(join(folder, "Makefile")) ?? "") ? "make test" : undefined,
};

/** The nearest folder with tests in the file's own language, else the nearest with any. */
function ownerOf(project: string, path: string): { folder: string; toolchain: Toolchain } | undefined {
  const folders = foldersUp(project, dirname(path));
  for (const toolchains of [LANGUAGES.filter(({ files }) => files.test(path)), [...LANGUAGES, MAKE]]) {
    for (const folder of folders) {
      const toolchain = toolchains.find(({ command }) => command(folder, [], project));
      if (toolchain) return { folder, toolchain };
    }
  }
  return undefined;
}

export function planTests(project: string, changed: string[]): TestRun[] {
  const groups: { folder: string; toolchain: Toolchain; files: Set<string> }[] = [];
  function add(folder: string, toolchain: Toolchain, path: string): void {
    const group = groups.find((each) => each.folder === folder && each.toolchain === toolchain);
    if (group) group.files.add(path);
    else groups.push({ folder, toolchain, files: new Set([path]) });
  }
  for (const path of changed) {
    const owner = ownerOf(project, path);
    if (owner) add(owner.folder, owner.toolchain, path);
  }
  // Tests that run from a folder above a package have its tests among them.
  const isCovered = (folder: string, path: string): boolean =>
    groups.some((each) => each.files.has(path) && isInside(each.folder, folder));
  const importers = [...importersOf(foldersUp(project, project).at(-1)!, changed.filter(isImported))].filter(
    ([folder, files]) => followsImports(folder, files) && !files.every((path) => isCovered(folder, path)),
  );
  for (const [folder, files] of importers.slice(0, MAX_IMPORTERS))
    for (const path of files) add(folder, NODE, path);
  return groups.map(({ folder, toolchain, files }) => ({
    folder,
    command: toolchain.command(folder, [...files], project)!,
  }));
}
