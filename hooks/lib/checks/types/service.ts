/** The check itself, as it runs in the worker. */
import { dirname, join, relative } from "node:path";
import { recordedChanges } from "../../changes/session-changes.ts";
import { isInside } from "../../system/paths.ts";
import { memoized } from "../../system/memoized.ts";
import { newFindings } from "../findings.ts";
import type { ServiceContext } from "../worker/service.ts";
import { checkerUses, keyOf } from "./checker-uses.ts";
import { findConfigs, mainConfigsAbove, otherConfigsAbove, withReferences } from "./configs.ts";
import type { TypeFinding } from "./diagnostics.ts";
import { generatorFor, staleFiles } from "./generated.ts";
import { differences } from "./inputs.ts";
import { type Installs, installsOf } from "./installs.ts";
import { withOtherCheckers } from "./other-checkers.ts";
import { isReached, nearestConfigs, ownedBy, unseenChanges } from "./reach.ts";
import { checkerErrors } from "./run-checker.ts";
import { type Sides, sidesOf } from "./sides.ts";
import { isNeverInstalled, notIn, type Unchecked, uncheckedFiles, uncovered } from "./unchecked.ts";
import type { Unit } from "./unit.ts";
import { baselineErrors, errorsAt, loadedUnit, release, unitsAt, withUnits } from "./units.ts";
import { affectsTypes, type View } from "./view.ts";

export interface TypeCheckInput {
  sessionId: string;
  /** At the gate: the changed files that this agent answers for. */
  only?: string[];
  /** After a batch, a checker that last took longer than this is left to the gate, if there is one. */
  quickMs?: number;
}

export interface WarmInput extends TypeCheckInput {
  /** Default: the project's root. */
  folder?: string;
}

/** The new errors, and the changed files that could not be checked. */
export interface TypeCheckResult {
  findings: TypeFinding[];
  unchecked: Unchecked[];
  /** The command that writes the project's generated types. It is not run, so those may be stale. */
  generator?: string;
}

const WARM_UP_MS = 20_000;
/** The next build replaces these, and their sources are checked themselves. */
const BUILT = /\/dist\/.*\.d\.[cm]?ts$/;

let knownConfigs: string[] | undefined;
/** The configs whose programs are loaded although the agent has edited nothing of theirs. */
const guests = new Set<string>();

function dismissGuests(except: string[] = []): void {
  for (const config of guests) if (!except.includes(config) && guests.delete(config)) release(config);
}

function sidesFor({ sessionId, only }: TypeCheckInput, project: string): Sides {
  const wanted = only && new Set(only);
  const all = recordedChanges(sessionId, project, !only);
  const changes = all.filter(({ path }) => affectsTypes(path) && (wanted?.has(path) ?? true));
  return sidesOf(project, changes);
}

function configsIn(view: View, { root, changed }: Sides): string[] {
  knownConfigs ??= findConfigs(root);
  return withReferences(view, [...mainConfigsAbove(view, root, changed), ...knownConfigs]);
}

/** The programs of the packages that the agent has edited, and of those that its changes can reach. */
async function currentUnits(sides: Sides, atGate: boolean, installs: Installs): Promise<Unit[]> {
  const { now, root, changed } = sides;
  const configs = configsIn(now, sides);
  const wanted = new Set(
    changed.flatMap((path) => (path.endsWith(".json") ? [] : nearestConfigs(configs, path))),
  );
  for (const config of wanted) guests.delete(config);
  const others = configs.filter((config) => !wanted.has(config));
  const unseen = others.length > 0 ? await unseenChanges(sides, configs) : new Set<string>();
  for (const config of others) {
    const wasLoaded = loadedUnit(config);
    const isDue = atGate && installs.concerns(config);
    if (isDue || (await isReached(config, sides, { unseen, thorough: atGate }))) wanted.add(config);
    if (wasLoaded) continue;
    if (wanted.has(config)) guests.add(config);
    else release(config);
  }
  const units = await unitsAt(
    configs.filter((config) => wanted.has(config)),
    now,
  );
  let left = uncovered(sides, units);
  for (const config of otherConfigsAbove(now, root, left)) {
    const below = left.filter((path) => isInside(dirname(config), path));
    const [unit] = below.length > 0 ? await unitsAt([config], now) : [];
    if (!unit || notIn(unit, below).length === below.length) continue;
    units.push(unit);
    left = notIn(unit, left);
  }
  return units;
}

/** A file in two programs has its errors twice. */
function distinct(findings: TypeFinding[]): TypeFinding[] {
  const key = ({ path, line, column, code, message }: TypeFinding): string =>
    [path, line, column, code, message].join();
  return [...new Map(findings.map((finding) => [key(finding), finding])).values()];
}

async function compare(sides: Sides, atGate: boolean, installs: Installs): Promise<TypeCheckResult> {
  const { now, before } = sides;
  const units = await currentUnits(sides, atGate, installs);
  const unchecked = uncheckedFiles(sides, units);
  const affected = units.filter(
    ({ config, inputs }) => installs.concerns(config) || differences(inputs, before),
  );
  const scene = { configs: configsIn(now, sides), units, view: now };
  async function errorsOf(some: Unit[], view: View, find: typeof errorsAt): Promise<TypeFinding[]> {
    const found: TypeFinding[][] = [];
    for (const unit of some) found.push(find(unit, view, await ownedBy(unit, scene)));
    return distinct(found.flat());
  }
  const errors = await errorsOf(affected, now, errorsAt);
  if (errors.length === 0 && !installs.isNoted) return { findings: [], unchecked };

  // A package that has moved had its errors under a config that is gone.
  const gone = configsIn(before, sides).filter((config) => !now.isFile(config));
  const earlier = [
    ...affected.filter(({ config }) => before.isFile(config)),
    ...(await unitsAt(gone, before)),
  ];
  const old = await errorsOf(earlier, before, (unit, ...rest) =>
    installs.oldOf(unit.config, baselineErrors(unit, ...rest)),
  );
  const place = (a: TypeFinding, b: TypeFinding): number =>
    a.path === b.path ? a.line - b.line || a.column - b.column : a.path < b.path ? -1 : 1;
  const isInDoubt = memoized((folder) => isNeverInstalled(sides, folder));
  const stale = new Set(staleFiles(errors));
  const trusted = errors.filter(({ path }) => !stale.has(path));
  const findings = newFindings(old, trusted).map((each) => ({
    ...each,
    isWarning: isInDoubt(dirname(each.path)) || BUILT.test(each.path),
  }));
  return { findings: findings.sort(place), unchecked };
}

async function checkTypeScript(
  input: TypeCheckInput,
  installs: Installs,
  context: ServiceContext,
): Promise<TypeCheckResult> {
  const sides = sidesFor(input, context.project);
  if (sides.changed.length === 0 && !installs.count) return { findings: [], unchecked: [] };
  if (input.only) knownConfigs = undefined;
  const { findings, unchecked } = await withUnits(context, () =>
    compare(sides, input.only !== undefined, installs),
  );
  // A project with one package keeps it loaded, whatever the turn has edited.
  if (input.only && new Set(configsIn(sides.now, sides).map(dirname)).size > 1) dismissGuests();
  const inProject = <Each extends { path: string }>(each: Each): Each => ({
    ...each,
    path: join(context.project, relative(sides.root, each.path)),
  });
  return { findings: findings.map(inProject), unchecked: unchecked.map(inProject) };
}

/** The errors that the session's changes have brought. */
export async function check(input: TypeCheckInput, context: ServiceContext): Promise<TypeCheckResult> {
  const installs = installsOf(input.sessionId, context.project);
  const byTypeScript = await checkTypeScript(input, installs, context);
  const result = await withOtherCheckers(byTypeScript, input, context.project, installs);
  return { ...result, findings: distinct(result.findings), generator: generatorFor(result.findings) };
}

/** Notes the old errors of every program and checker, as many as `quickMs` has time for. */
export async function beforeInstall(input: TypeCheckInput, context: ServiceContext): Promise<void> {
  const { project } = context;
  const deadline = Date.now() + input.quickMs!;
  const installs = installsOf(input.sessionId, project);
  async function note(key: string, find: () => Promise<TypeFinding[] | undefined>): Promise<void> {
    const errors = Date.now() < deadline && (await find().catch(() => undefined));
    // Past the deadline the install is under way.
    if (errors && Date.now() < deadline) installs.note(key, errors);
  }
  if (installs.isNoted) return;
  for (const use of checkerUses(project))
    await note(keyOf(use), () => checkerErrors(use, project, recordedChanges(input.sessionId, project)));
  const sides = sidesFor(input, project);
  const { before: view } = sides;
  const configs = configsIn(view, sides);
  for (const config of configs) {
    const wasLoaded = loadedUnit(config);
    await note(config, () =>
      withUnits(context, async () => {
        const units = await unitsAt([config], view);
        const [unit] = units;
        return unit && baselineErrors(unit, view, await ownedBy(unit, { configs, units, view }));
      }),
    );
    if (!wasLoaded) release(config);
  }
}

/** Loads and checks the programs of the package in `folder`, in place of one that was warmed and never edited. */
export function warm({ folder, ...input }: WarmInput, context: ServiceContext): Promise<void> {
  const deadline = Date.now() + WARM_UP_MS;
  const sides = sidesFor(input, context.project);
  const { before, now: view } = sides;
  knownConfigs = undefined;
  return withUnits(context, async () => {
    const configs = configsIn(view, sides);
    const wanted = nearestConfigs(configs, `${view.realPath(folder ?? context.project)}/`);
    dismissGuests(wanted);
    for (const config of wanted) if (!loadedUnit(config)) guests.add(config);
    const units = await unitsAt(wanted, view);
    for (const unit of units) {
      if (Date.now() > deadline) return;
      const isOwn = await ownedBy(unit, { configs, units, view });
      if (before.isFile(unit.config)) baselineErrors(unit, before, isOwn);
      // A session that is resumed has changes already, and its next edit starts from them.
      errorsAt(unit, view, isOwn);
    }
  });
}
