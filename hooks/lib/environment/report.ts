/** What the model is told: names, never values. */
import { listSome } from "../system/text.ts";
import type { LoadedEnvironment } from "./load.ts";

const MAX_NAMES = 30;

const listNames = (names: string[]): string => listSome(names, MAX_NAMES);

export function describeEnvironment({ exported, withheld, virtualEnv }: LoadedEnvironment): string {
  const reasons = [...new Set(withheld.map(({ reason }) => reason))];
  const namesFor = (wanted: string): string[] =>
    withheld.flatMap(({ name, reason }) => (reason === wanted ? name : []));
  return [
    exported.length > 0 && `Set in your Bash commands: ${listNames(exported.map(({ name }) => name))}`,
    virtualEnv && `The Python environment ${virtualEnv} is active.`,
    ...reasons.slice(0, 10).map((reason) => `Not exported (${reason}): ${listNames(namesFor(reason))}`),
  ]
    .filter(Boolean)
    .join("\n");
}
