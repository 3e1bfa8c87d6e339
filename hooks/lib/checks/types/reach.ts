/** Which of a project's configs a change can reach. The others' programs, of hundreds of megabytes each, stay unloaded. */
import { isDeepStrictEqual } from "node:util";
import { ignoringErrors } from "../../system/errors.ts";
import { differences } from "./inputs.ts";
import type { Sides } from "./sides.ts";
import { isInstalled, loadedDeclarations, openUnit, sourcesOf, type Unit, unload } from "./unit.ts";
import { compilerFor, loadedUnit, unitsAt } from "./units.ts";
import type { View } from "./view.ts";

/** A program in which every installed package is empty. It loads quickly, and still has all the project's own files. */
type Outline = Pick<Unit, "config" | "files" | "inputs">;

const outlines = new Map<string, Outline>();
/** By config and file: its text and declarations without the session's changes, and the program's files then. */
const earlier = new Map<string, Map<string, { text?: string; declarations?: string; files?: Set<string> }>>();

function withoutPackages(view: View): View {
  const isLeftOut = (path: string): boolean =>
    !path.endsWith(".json") && isInstalled(path) && view.isFile(path) && isInstalled(view.realPath(path));
  return { ...view, read: (path) => (isLeftOut(path) ? "" : view.read(path)) };
}

/** Undefined where no TypeScript can load the config. */
async function outlineAt(config: string, view: View): Promise<Outline | undefined> {
  const known = outlines.get(config);
  if (known && !differences(known.inputs, withoutPackages(view))) return known;
  const compiler = await compilerFor(config, view);
  const unit = compiler && ignoringErrors(() => openUnit(config, compiler, withoutPackages(view)));
  if (!unit) return undefined;
  unload(unit);
  return outlines.set(config, { config, files: unit.files, inputs: unit.inputs }).get(config);
}

/** The length of the config's folder if the file lies below it, else 0. */
function nearness(config: string, file: string): number {
  const folder = config.slice(0, config.lastIndexOf("/") + 1);
  return file.startsWith(folder) ? folder.length : 0;
}

/** Those in the nearest folder above the file that has any. */
export function nearestConfigs(configs: string[], file: string): string[] {
  const nearest = Math.max(1, ...configs.map((config) => nearness(config, file)));
  return configs.filter((config) => nearness(config, file) === nearest);
}

/** Where programs overlap, a file's errors are those under the nearest config above it, as in an editor. */
export async function ownedBy(
  unit: Unit,
  { configs, units, view }: { configs: string[]; units: Unit[]; view: View },
): Promise<(file: string) => boolean> {
  const isNearer = (config: string, file: string): boolean =>
    nearness(config, file) > nearness(unit.config, file);
  const sources = sourcesOf(unit);
  const others: Outline[] = [...units];
  for (const config of configs) {
    const isRival =
      !units.some((each) => each.config === config) && sources.some((file) => isNearer(config, file));
    const outline = isRival && (await outlineAt(config, view));
    if (outline) others.push(outline);
  }
  return (file) => !others.some(({ config, files }) => files.has(file) && isNearer(config, file));
}

/** Those of the edited `files` that the config's program has, and whose declarations there are as they were. */
async function declaredAsBefore(
  config: string,
  files: string[],
  { before, now }: Sides,
): Promise<{ same: string[]; hasSameFiles: boolean }> {
  const known = earlier.get(config) ?? earlier.set(config, new Map()).get(config)!;
  for (const file of files) {
    const text = before.read(file);
    if (known.get(file)?.text === text) continue;
    // Until the first check of an edit, a warm program still has the earlier text.
    const warm = loadedUnit(config);
    const [unit] = warm && warm.inputs.read.get(file) === text ? [warm] : await unitsAt([config], before);
    known.set(file, { text, declarations: unit && loadedDeclarations(unit, file), files: unit?.files });
  }
  const [unit] = await unitsAt([config], now);
  const same = files.filter((file) => {
    const { declarations } = known.get(file)!;
    return unit && declarations && declarations === loadedDeclarations(unit, file);
  });
  const lists = new Set(same.map((file) => known.get(file)!.files));
  return { same, hasSameFiles: [...lists].every((list) => isDeepStrictEqual(list, unit!.files)) };
}

/** The edited files whose declarations are as they were, so that other packages should see no difference. */
export async function unseenChanges(sides: Sides, configs: string[]): Promise<Set<string>> {
  const { changed, before, now } = sides;
  const edited = changed.filter((file) => !file.endsWith(".json") && before.isFile(file) && now.isFile(file));
  const homes = edited.map((file) => nearestConfigs(configs, file));
  const unseen: string[][] = [];
  for (const config of new Set(homes.flat())) {
    const own = edited.filter((_, index) => homes[index]!.includes(config));
    if (before.isFile(config)) unseen.push((await declaredAsBefore(config, own, sides)).same);
  }
  return new Set(unseen.flat());
}

/**
 * Whether the changes can alter the errors of a config that is not their own. Under its options and globals an
 * `unseen` file may have other declarations after all, which only a `thorough` look rules out.
 */
export async function isReached(
  config: string,
  sides: Sides,
  { unseen, thorough }: { unseen: Set<string>; thorough: boolean },
): Promise<boolean> {
  const { changed, before, now } = sides;
  if (!thorough && changed.every((file) => unseen.has(file))) return false;
  // A loaded program answers sooner for itself, and one that fails has to be tried so that it is reported.
  const outline = !loadedUnit(config) && (await outlineAt(config, now));
  if (!outline) return true;
  const { edited = [], moved = [] } = differences(outline.inputs, withoutPackages(before)) ?? {};
  const read = [...new Set([...edited, ...changed.filter((file) => outline.files.has(file))])];
  if (moved.length > 0 || read.some((file) => !unseen.has(file))) return true;
  if (!thorough || read.length === 0) return false;
  const { same, hasSameFiles } = await declaredAsBefore(config, read, sides);
  return same.length < read.length || !hasSameFiles;
}
