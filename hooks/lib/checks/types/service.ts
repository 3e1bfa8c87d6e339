/** The check itself, as it runs in the worker. */
import { join, relative } from "node:path";
import { recordedChanges } from "../../changes/session-changes.ts";
import { isOverlayPath } from "../../project/overlay.ts";
import { newFindings } from "../findings.ts";
import type { ServiceContext } from "../worker/service.ts";
import { findConfigs, mainConfigsAbove, otherConfigsAbove, withReferences } from "./configs.ts";
import type { TypeFinding } from "./diagnostics.ts";
import { differences } from "./inputs.ts";
import { type Sides, sidesOf } from "./sides.ts";
import { type Unchecked, uncheckedFiles, uncovered } from "./unchecked.ts";
import type { Unit } from "./unit.ts";
import { baselineErrors, errorsAt, ownedBy, recovering, unitsAt } from "./units.ts";
import { affectsTypes, type View } from "./view.ts";

export interface TypeCheckInput {
  sessionId: string;
  /** At the gate: the changed files that this agent answers for. */
  only?: string[];
}

/** The new errors, and the changed files that could not be checked. */
export interface TypeCheckResult {
  findings: TypeFinding[];
  unchecked: Unchecked[];
}

const WARM_UP_MS = 20_000;

let knownConfigs: string[] | undefined;

function sidesFor({ sessionId, only }: TypeCheckInput, project: string): Sides {
  const wanted = only && new Set(only);
  const all = recordedChanges(sessionId, project);
  const changes = all.filter(({ path }) => wanted?.has(path) ?? affectsTypes(path));
  return sidesOf(
    project,
    changes,
    all.some(({ path }) => isOverlayPath(project, path)),
  );
}

function configsIn(view: View, { root, changed }: Sides): string[] {
  knownConfigs ??= findConfigs(root);
  return withReferences(view, [
    ...changed.flatMap((path) => mainConfigsAbove(view, root, path)),
    ...knownConfigs,
  ]);
}

async function currentUnits(sides: Sides, context: ServiceContext): Promise<Unit[]> {
  const { now, root } = sides;
  const units = await unitsAt(configsIn(now, sides), now, context);
  for (const path of uncovered(sides, units)) {
    for (const config of otherConfigsAbove(now, root, path)) {
      if (units.some(({ files }) => files.has(path))) break;
      const [unit] = await unitsAt([config], now, context);
      if (unit?.files.has(path)) units.push(unit);
    }
  }
  return units;
}

/** A file in two programs has its errors twice. */
function distinct(findings: TypeFinding[]): TypeFinding[] {
  const key = ({ path, line, column, code, message }: TypeFinding): string =>
    [path, line, column, code, message].join();
  return [...new Map(findings.map((finding) => [key(finding), finding])).values()];
}

async function compare(sides: Sides, context: ServiceContext): Promise<TypeCheckResult> {
  const { now, before } = sides;
  const units = await currentUnits(sides, context);
  const unchecked = uncheckedFiles(sides, units);
  const affected = units.filter(({ inputs }) => differences(inputs, before));
  const errors = distinct(affected.flatMap((unit) => errorsAt(unit, now, ownedBy(unit, units))));
  if (errors.length === 0) return { findings: [], unchecked };

  // A package that has moved had its errors under a config that is gone.
  const gone = configsIn(before, sides).filter((config) => !now.isFile(config));
  const earlier = [
    ...affected.filter(({ config }) => before.isFile(config)),
    ...(await unitsAt(gone, before, context)),
  ];
  const old = distinct(earlier.flatMap((unit) => baselineErrors(unit, before, ownedBy(unit, units))));
  const place = (a: TypeFinding, b: TypeFinding): number =>
    a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;
  return { findings: newFindings(old, errors).sort(place), unchecked };
}

/** The errors that the session's changes have brought. */
export async function check(input: TypeCheckInput, context: ServiceContext): Promise<TypeCheckResult> {
  const sides = sidesFor(input, context.project);
  if (sides.changed.length === 0) return { findings: [], unchecked: [] };
  if (input.only) knownConfigs = undefined;
  const { findings, unchecked } = await recovering(() => compare(sides, context));
  const inProject = <Each extends { path: string }>(each: Each): Each => ({
    ...each,
    path: join(context.project, relative(sides.root, each.path)),
  });
  return { findings: findings.map(inProject), unchecked: unchecked.map(inProject) };
}

export function warm(input: TypeCheckInput, context: ServiceContext): Promise<void> {
  const deadline = Date.now() + WARM_UP_MS;
  const sides = sidesFor(input, context.project);
  knownConfigs = undefined;
  return recovering(async () => {
    const units = await unitsAt(configsIn(sides.before, sides), sides.before, context);
    for (const unit of units) {
      if (Date.now() < deadline) baselineErrors(unit, sides.before, ownedBy(unit, units));
    }
  });
}
