/** The programs that stay warm, and the results that serve as baselines. */
import { join, posix } from "node:path";
import type { ServiceContext } from "../lib/worker/service.ts";
import { findTypeScript, loadCompiler } from "./compiler.ts";
import type { TypeFinding } from "./diagnostics.ts";
import { remembering } from "./disk.ts";
import { copyInputs, differences, type Inputs } from "./inputs.ts";
import { findingsOf, moveTo, openUnit, type Unit, unload } from "./unit.ts";
import type { View } from "./view.ts";

const MOST_LOADED = 8;
const MOST_BASELINES = 4;

const compilerIn = remembering(loadCompiler);
/** By config. The least recently used comes first. */
const units = new Map<string, Unit>();
const baselines = new WeakMap<Unit, { inputs: Inputs; findings: TypeFinding[] }[]>();

function markUsed(unit: Unit): void {
  units.delete(unit.config);
  units.set(unit.config, unit);
  [...units.values()]
    .filter(({ program }) => program)
    .slice(0, -MOST_LOADED)
    .forEach(unload);
}

/** A compiler that failed part-way is in no known state. */
export function dropUnits(): void {
  const dropped = [...units.values()];
  units.clear();
  dropped.forEach(unload);
}

/** The config's program as `view` has it, or undefined where no TypeScript is installed. */
export async function unitAt(config: string, view: View, context: ServiceContext): Promise<Unit | undefined> {
  const installed = findTypeScript(posix.dirname(config));
  if (!installed) return undefined;
  context.restartOnChange(join(installed, "package.json"));
  const compiler = await compilerIn(view.realPath(installed));
  let unit = units.get(config);
  if (unit?.compiler === compiler) {
    const wasLoaded = unit.program;
    moveTo(unit, view);
    if (wasLoaded || !unit.program) return unit;
  } else {
    if (unit) unload(unit);
    unit = openUnit(config, compiler, view);
  }
  markUsed(unit);
  return unit;
}

export function errorsAt(unit: Unit, view: View, wanted: (file: string) => boolean): TypeFinding[] {
  if (unit.view !== view) moveTo(unit, view);
  const findings = findingsOf(unit, wanted);
  markUsed(unit);
  return findings;
}

/** The agent's own edits leave the baseline as it was, so it is seldom checked twice. */
export function baselineErrors(unit: Unit, view: View, wanted: (file: string) => boolean): TypeFinding[] {
  const known = baselines.get(unit) ?? [];
  const baseline = known.find(({ inputs }) => !differences(inputs, view)) ?? {
    findings: errorsAt(unit, view, wanted),
    inputs: copyInputs(unit.inputs),
  };
  baselines.set(unit, [baseline, ...known.filter((each) => each !== baseline)].slice(0, MOST_BASELINES));
  return baseline.findings;
}

/** Where programs overlap, a file's errors are those under the nearest config above it, as in an editor. */
export function ownedBy(unit: Unit, all: Unit[]): (file: string) => boolean {
  const nearness = ({ config }: Unit, file: string): number => {
    const folder = config.slice(0, config.lastIndexOf("/") + 1);
    return file.startsWith(folder) ? folder.length : 0;
  };
  return (file) =>
    !all.some((other) => other.files.has(file) && nearness(other, file) > nearness(unit, file));
}
