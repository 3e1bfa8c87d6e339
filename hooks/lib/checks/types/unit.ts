/** One tsconfig file's program, kept up to date by checking again only what a change can reach. */
import { groupBy } from "../../system/group-by.ts";
import type { Compiler, Program } from "./compiler.ts";
import { type Graph, redirected, withDependents } from "./dependents.ts";
import { toFindings, type TypeFinding } from "./diagnostics.ts";
import { copyInputs, type Differences, differences, type Inputs, recording } from "./inputs.ts";
import type { View } from "./view.ts";

export interface Unit {
  config: string;
  view: View;
  inputs: Inputs;
  /** Absent after `unload`, until it is needed again. */
  program?: Program;
  compiler: Compiler;
  files: Set<string>;
  graph: Graph;
  /** Each file's declarations. While they stay the same, its importers need no new check. */
  declarations: Map<string, string | undefined>;
  findings: Map<string, TypeFinding[]>;
  /** Errors that belong to no source file. */
  setup?: TypeFinding[];
  globals?: TypeFinding[];
  /** The latest results without the session's changes, each with the inputs that it holds for. */
  baselines: { inputs: Inputs; findings: TypeFinding[] }[];
}

export const isInstalled = (path: string): boolean => /\/node_modules(?:\/|$)|^bundled:/.test(path);
export const sourcesOf = (unit: Unit): string[] => [...unit.files].filter((file) => !isInstalled(file));

function load(unit: Unit, edited?: string[]): Program {
  const isPartial = unit.program && edited;
  if (!isPartial) unit.inputs = copyInputs();
  unit.program ??= unit.compiler(unit.config, recording(unit));
  unit.files = new Set(unit.program.load(isPartial));
  // An edit may have dropped another edited file from the program, which then did not read it.
  for (const file of isPartial ?? []) unit.inputs.read.set(file, unit.view.read(file));
  return unit.program;
}

export function openUnit(config: string, compiler: Compiler, view: View): Unit {
  const unit: Unit = {
    config,
    compiler,
    view,
    inputs: copyInputs(),
    files: new Set(),
    graph: new Map(),
    declarations: new Map(),
    findings: new Map(),
    baselines: [],
  };
  try {
    load(unit);
    return unit;
  } catch (error) {
    unload(unit);
    throw error;
  }
}

/** Frees the compiler's memory, and keeps what is known. */
export function unload(unit: Unit): void {
  unit.program?.close();
  unit.program = undefined;
}

function declarationsOf(unit: Unit, file: string): string | undefined {
  if (!unit.declarations.has(file)) {
    // Declarations leave out a private member's type, which `object["member"]` still reaches.
    const hidden = unit.inputs.read.get(file)?.match(/\bprivate\b.*/g) ?? [];
    const declared = /\.d\.(?:\w+\.)?[cm]?ts$|\.json$/.test(file)
      ? undefined
      : unit.program?.declarations(file);
    unit.declarations.set(file, declared && [declared, ...hidden].join("\n"));
  }
  return unit.declarations.get(file);
}

export function loadedDeclarations(unit: Unit, file: string): string | undefined {
  if (!unit.program && !unit.declarations.has(file)) load(unit);
  return unit.files.has(file) ? declarationsOf(unit, file) : undefined;
}

/** A module that other files use without an import of their own. */
function isImplicitlyImported({ view }: Unit, file: string): boolean {
  return (
    /\/jsx(?:-dev)?-runtime\b/.test(file) ||
    (file.endsWith(".d.ts") && /\bexport as namespace\b/.test(view.read(file) ?? ""))
  );
}

function completeGraph(unit: Unit, program: Program): void {
  for (const file of sourcesOf(unit)) {
    if (unit.graph.has(file)) continue;
    const { imports, isGlobal } = program.links(file);
    unit.graph.set(file, {
      imports,
      isGlobal: (isGlobal && !file.endsWith(".json")) || isImplicitlyImported(unit, file),
    });
  }
}

function forgetAll(unit: Unit): void {
  for (const known of [unit.graph, unit.declarations, unit.findings]) known.clear();
  unit.globals = undefined;
}

function applyChange(unit: Unit, { edited, moved }: Differences): void {
  const { files: oldFiles, graph, declarations, findings } = unit;
  const sources = edited.filter((file) => oldFiles.has(file));
  const others = [...moved, ...edited.filter((file) => !oldFiles.has(file))];
  const affectsAll =
    sources.some(isInstalled) || others.some((path) => path.endsWith(".json") || isInstalled(path));
  if (affectsAll || findings.size === 0) {
    forgetAll(unit);
    load(unit, affectsAll || others.length > 0 ? undefined : sources);
    return;
  }
  const oldDeclarations = sources.map((file) => declarationsOf(unit, file));
  const program = load(unit, others.length === 0 ? sources : undefined);
  const added = [...unit.files].filter((file) => !oldFiles.has(file));
  const removed = [...oldFiles].filter((file) => !unit.files.has(file));
  if ([...added, ...removed].some(isInstalled)) return forgetAll(unit);

  // A file outside the program, such as untyped JavaScript, also changes what an import finds.
  const relinked = redirected(graph, [...added, ...removed, ...moved]);
  const touched = [...sources, ...removed, ...relinked];
  const wasGlobal = new Set(touched.filter((file) => graph.get(file)?.isGlobal));
  for (const file of touched) for (const known of [graph, declarations, findings]) known.delete(file);
  completeGraph(unit, program);
  const redeclared = sources.filter(
    (file, index) =>
      !oldDeclarations[index] ||
      !unit.files.has(file) ||
      declarationsOf(unit, file) !== oldDeclarations[index],
  );
  const reached = [...withDependents(graph, [...redeclared, ...added, ...removed, ...relinked])];
  const isGlobal = reached.some((file) => wasGlobal.has(file) || graph.get(file)?.isGlobal);
  const redone = new Set(sources);
  for (const file of isGlobal ? unit.files : reached) {
    findings.delete(file);
    if (!redone.has(file)) declarations.delete(file);
  }
}

export function moveTo(unit: Unit, view: View): void {
  const change = differences(unit.inputs, view);
  unit.view = view;
  if (!change) return;
  unit.setup = undefined;
  applyChange(unit, change);
}

/** The errors in the unit's configuration and in those of its source files that are `wanted`. */
export function findingsOf(unit: Unit, wanted: (file: string) => boolean): TypeFinding[] {
  const { config, view, findings } = unit;
  const files = sourcesOf(unit).filter(wanted);
  const due = files.filter((file) => !findings.has(file));
  if (due.length > 0 || !unit.setup || !unit.globals) {
    const program = unit.program ?? load(unit);
    const found = due.length > 0 ? toFindings(program.check(due), view, config) : [];
    const byFile = groupBy(found, ({ path }) => [path]);
    for (const file of due) findings.set(file, byFile.get(file) ?? []);
    unit.globals ??= toFindings(program.checkGlobals(), view, config);
    unit.setup ??= toFindings(program.checkSetup(), view, config);
    completeGraph(unit, program);
  }
  return [...unit.setup, ...unit.globals, ...files.flatMap((file) => findings.get(file)!)];
}
