/** Which commands test a set of changed files, and where they run. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { runScriptCommand } from "../../project/package-manager.ts";
import { shellQuote } from "../../system/command-line.ts";
import { readText } from "../../system/files.ts";
import { memoized } from "../../system/memoized.ts";
import { isInside, toPosix } from "../../system/paths.ts";
import { foldersUp, pythonProgram, topFolder } from "../tools/find.ts";
import { firstPresent, pythonSetupMatches } from "../tools/known.ts";
import { changedLibraries } from "./importers.ts";
import { nodeTests, rewritesSources } from "./node-tests.ts";

export interface TestRun {
  folder: string;
  command: string;
  /** It makes what the later runs import. They all happen in a copy, so that the project's own build stays as it is. */
  isBuild?: boolean;
  /** It is there for the users of a changed package, and may take far longer than the change deserves. */
  isIndirect?: boolean;
  /** It would also format or fix files that are not the agent's, so it happens in a copy. */
  rewrites?: boolean;
}

interface Toolchain {
  files: RegExp;
  /** Undefined when the folder has no tests of this kind. */
  command: (folder: string, changed: string[], project: string) => string | undefined;
}

interface Group {
  folder: string;
  toolchain: Toolchain;
  files: Set<string>;
  isIndirect?: boolean;
  needsBuild?: boolean;
}

/** Each costs a start of the runner. */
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

const NODE: Toolchain = {
  files: /\.(?:[cm]?[jt]sx?|vue|svelte)$/,
  command: (folder, changed) => nodeTests(folder)?.command(changed),
};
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
function ownerOf(project: string, path: string): Pick<Group, "folder" | "toolchain"> | undefined {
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
  const groups: Group[] = [];
  // In a workspace, one file may import hundreds of changed packages.
  const ownerFor = memoized((path) => ownerOf(project, path));
  const groupsIn = memoized((): Group[] => []);
  function groupFor(path: string, mayAdd: (folder: string) => unknown): Group | undefined {
    const owner = ownerFor(path);
    if (!owner) return undefined;
    const known = groupsIn(owner.folder).find(({ toolchain }) => toolchain === owner.toolchain);
    if (known || !mayAdd(owner.folder)) return known;
    const group: Group = { ...owner, files: new Set() };
    groups.push(group);
    groupsIn(owner.folder).push(group);
    return group;
  }
  for (const path of changed) groupFor(path, () => true)?.files.add(path);

  const most = groups.length + MAX_IMPORTERS;
  const canSelect = memoized((folder) => nodeTests(folder)?.canSelect ?? false);
  const builders = new Set<string>();
  for (const { sources, importers, builder } of changedLibraries(topFolder(project), changed)) {
    // Tests that run from a folder above both packages cover both, unless they are selected through a build.
    const covering = groups.filter(
      ({ folder, files }) => sources.some((path) => files.has(path)) && !(builder && canSelect(folder)),
    );
    for (const path of importers) {
      if (covering.some(({ folder }) => isInside(folder, path))) continue;
      const group = groupFor(path, (folder) => groups.length < most && canSelect(folder));
      if (!group) continue;
      group.files.add(path);
      group.isIndirect = true;
      if (!builder) continue;
      builders.add(builder);
      group.needsBuild = true;
    }
  }
  const toRun = ({ folder, toolchain, files, isIndirect }: Group): TestRun => ({
    folder,
    command: toolchain.command(folder, [...files], project)!,
    isIndirect,
    rewrites: (toolchain === NODE && rewritesSources(folder)) || undefined,
  });
  return [
    ...groups.filter(({ needsBuild }) => !needsBuild).map(toRun),
    ...[...builders].map((folder) => ({
      folder,
      command: runScriptCommand(folder, "build"),
      isBuild: true,
      isIndirect: true,
    })),
    ...groups.filter(({ needsBuild }) => needsBuild).map(toRun),
  ];
}
