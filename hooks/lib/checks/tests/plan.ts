/** Which commands test a set of changed files, and where they run. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { shellQuote } from "../../system/command-line.ts";
import { readText } from "../../system/files.ts";
import { toPosix } from "../../system/paths.ts";
import { foldersUp, pythonProgram } from "../tools/find.ts";
import { firstPresent, pythonSetupMatches } from "../tools/known.ts";
import { nodeTests } from "./node-tests.ts";

export interface TestRun {
  folder: string;
  command: string;
}

interface Toolchain {
  files: RegExp;
  /** Undefined when the folder has no tests of this kind. */
  command: (folder: string, changed: string[], project: string) => string | undefined;
}

const given =
  (marker: string, command: string): Toolchain["command"] =>
  (folder) =>
    existsSync(join(folder, marker)) ? command : undefined;

function pytest(folder: string, _: string[], project: string): string | undefined {
  const isUsed =
    firstPresent(folder, ["pytest.ini", "tests/conftest.py"]) || pythonSetupMatches(folder, /\bpytest\b/);
  return isUsed ? `${shellQuote(toPosix(pythonProgram("pytest", project, folder)))} -q` : undefined;
}

const LANGUAGES: Toolchain[] = [
  { files: /\.(?:[cm]?[jt]sx?|vue|svelte)$/, command: nodeTests },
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
  const groups: { folder: string; toolchain: Toolchain; files: string[] }[] = [];
  for (const path of changed) {
    const owner = ownerOf(project, path);
    const group = groups.find(
      ({ folder, toolchain }) => folder === owner?.folder && toolchain === owner.toolchain,
    );
    if (group) group.files.push(path);
    else if (owner) groups.push({ ...owner, files: [path] });
  }
  return groups.map(({ folder, toolchain, files }) => ({
    folder,
    command: toolchain.command(folder, files, project)!,
  }));
}
