/** The programs that stay warm, and the results that serve as baselines. */
import { join, posix } from "node:path";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { readPackageJson } from "../../project/package-manager.ts";
import { messageOf } from "../../system/errors.ts";
import { memoized } from "../../system/memoized.ts";
import { realPath } from "../../system/paths.ts";
import type { ServiceContext } from "../worker/service.ts";
import { classicCompiler } from "./classic.ts";
import { type Compiler, findTypeScript } from "./compiler.ts";
import type { TypeFinding } from "./diagnostics.ts";
import { copyInputs, differences } from "./inputs.ts";
import { nativeCompiler } from "./native.ts";
import { findingsOf, moveTo, openUnit, type Unit, unload } from "./unit.ts";
import type { View } from "./view.ts";

const MAX_LOADED = 8;
const MAX_BASELINES = 4;

let service: ServiceContext;
const compilerIn = memoized(loadCompiler);
/** By config. The least recently used comes first. */
const units = new Map<string, Unit>();

/** By config. One that the compiler cannot load must not keep the others from being checked. */
export const loadFailures = new Map<string, string>();

function markUsed(unit: Unit): void {
  units.delete(unit.config);
  units.set(unit.config, unit);
  [...units.values()]
    .filter(({ program }) => program)
    .slice(0, -MAX_LOADED)
    .forEach(unload);
}

let collection: NodeJS.Timeout | undefined;

/** Unloads the config's program. An idle process would keep its memory, so that is collected once the answer is out. */
export function release(config: string): void {
  const unit = loadedUnit(config);
  if (!unit) return;
  unload(unit);
  clearTimeout(collection);
  collection = setTimeout(() => {
    setFlagsFromString("--expose-gc");
    runInNewContext('gc({ type: "major", flavor: "last-resort" })');
  }, 500).unref();
}

export function dropUnits(): void {
  const dropped = [...units.values()];
  units.clear();
  dropped.forEach(unload);
}

/**
 * All work with programs runs in here.
 * A compiler that fails part-way, or whose process is gone, is in no known state: the work starts afresh.
 */
export async function withUnits<Value>(context: ServiceContext, work: () => Promise<Value>): Promise<Value> {
  service = context;
  const wasWarm = units.size > 0;
  try {
    return await work();
  } catch (error) {
    dropUnits();
    if (wasWarm) return withUnits(context, work);
    throw error;
  }
}

export async function loadCompiler(installed: string): Promise<Compiler> {
  const folder = realPath(installed);
  const isNative = Number.parseInt(String(readPackageJson(folder)?.version)) >= 7;
  return isNative ? nativeCompiler(folder) : classicCompiler(folder);
}

export async function compilerFor(config: string, view: View): Promise<Compiler | undefined> {
  const installed = findTypeScript(posix.dirname(config));
  if (!installed) return undefined;
  service.restartOnChange(join(installed, "package.json"));
  return compilerIn(view.realPath(installed));
}

/** As it was last left. */
export function loadedUnit(config: string): Unit | undefined {
  const unit = units.get(config);
  return unit?.program && unit;
}

/** The config's program as `view` has it, or undefined where there is no TypeScript that can load it. */
async function unitAt(config: string, view: View): Promise<Unit | undefined> {
  const compiler = await compilerFor(config, view);
  if (!compiler) return undefined;
  const known = units.get(config);
  if (known?.compiler === compiler) {
    const wasLoaded = known.program;
    moveTo(known, view);
    if (known.program && !wasLoaded) markUsed(known);
    return known;
  }
  if (known) unload(known);
  try {
    const unit = openUnit(config, compiler, view);
    markUsed(unit);
    loadFailures.delete(config);
    return unit;
  } catch (error) {
    loadFailures.set(config, messageOf(error));
    return undefined;
  }
}

export async function unitsAt(configs: string[], view: View): Promise<Unit[]> {
  const found: Unit[] = [];
  for (const config of configs) {
    const unit = await unitAt(config, view);
    if (unit) found.push(unit);
  }
  return found;
}

export function errorsAt(unit: Unit, view: View, wanted: (file: string) => boolean): TypeFinding[] {
  if (unit.view !== view) moveTo(unit, view);
  const findings = findingsOf(unit, wanted);
  markUsed(unit);
  return findings;
}

/** The errors without the session's changes. The agent's edits do not alter those, so they are cached. */
export function baselineErrors(unit: Unit, view: View, wanted: (file: string) => boolean): TypeFinding[] {
  const known = unit.baselines;
  const baseline = known.find(({ inputs }) => !differences(inputs, view)) ?? {
    findings: errorsAt(unit, view, wanted),
    inputs: copyInputs(unit.inputs),
  };
  unit.baselines = [baseline, ...known.filter((each) => each !== baseline)].slice(0, MAX_BASELINES);
  return baseline.findings;
}
