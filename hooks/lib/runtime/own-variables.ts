/**
 * What own hooks do to `process.env` as they load, as dotenv does. A process of its own has those changes only
 * on the events for which it loads an own hook. The mod's process runs their top-level code once, so it takes
 * the changes back after each event, and they are made again when an own hook is next asked for.
 */
import { ignoringErrors } from "../system/errors.ts";

type Variables = Record<string, string | undefined>;

const original: Variables = {};
const changed: Variables = {};

/** `undo` is set once an own hook has loaded, so that other bundles carry none of this. */
export const loading: { undo?: () => void } = {};

function setVariables(variables: Variables): void {
  for (const [name, value] of Object.entries(variables))
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
}

/** A change of the working folder is dropped, since each event has its own. */
export function notingChanges<Loaded>(load: () => Loaded): Loaded {
  loading.undo = (): void => setVariables(original);
  setVariables(changed);
  const [before, folder] = [{ ...process.env }, ignoringErrors(() => process.cwd())];
  try {
    return load();
  } finally {
    if (folder) ignoringErrors(() => process.chdir(folder));
    const after = { ...process.env };
    for (const name of Object.keys({ ...before, ...after }).filter((each) => before[each] !== after[each])) {
      if (!(name in original)) original[name] = before[name];
      changed[name] = after[name];
    }
  }
}
