/** A shell's folder, options and variables. A scope never changes, so branches can share one. */
import { homeFolder, toPosix } from "../system/paths.ts";
import { UNKNOWN } from "./words.ts";

interface Binding {
  name: string;
  /** A plain variable is a list of one. An empty list is unset. `@` holds the arguments. */
  values: string[];
  exported: boolean;
}

interface Link {
  /** A variable, or a barrier. Only exported variables get past `process`, and no value gets past `unknown`. */
  entry: Binding | "process" | "unknown";
  outer?: Link;
  length: number;
}

export interface Scope {
  cwd: string;
  /** From `set` and `shopt`, by their long names. */
  options: readonly string[];
  bindings?: Link;
  isRemote?: boolean;
  /** Every name that was ever assigned in this shell. Any other name needs no search of the bindings. */
  assigned: Set<string>;
}

const MAX_MERGED_NAMES = 50;

// The hook's own values of these variables say nothing about the agent's shell.
const HOOK_ONLY = ["CLAUDE_PROJECT_DIR", "OLDPWD"];

function linked(scope: Scope, entry: Link["entry"]): Scope {
  return { ...scope, bindings: { entry, outer: scope.bindings, length: (scope.bindings?.length ?? 0) + 1 } };
}

export function newScope(cwd: string): Scope {
  return { cwd, options: [], assigned: new Set() };
}

function fromEnvironment(name: string): string | undefined {
  // Windows has no HOME, so its shells make one.
  const home = name === "HOME" && (process.env.HOME ?? homeFolder());
  if (home) return toPosix(home);
  return Object.hasOwn(process.env, name) && !HOOK_ONLY.includes(name) ? process.env[name] : undefined;
}

function findBinding(scope: Scope, name: string): Binding | undefined {
  let inherited = false;
  for (let link = scope.assigned.has(name) ? scope.bindings : undefined; link; link = link.outer) {
    const { entry } = link;
    if (entry === "unknown") return { name, values: [UNKNOWN], exported: true };
    if (entry === "process") inherited = true;
    else if (entry.name === name) return inherited && !entry.exported ? undefined : entry;
  }
  const value = scope.isRemote ? undefined : fromEnvironment(name);
  return value === undefined ? undefined : { name, values: [value], exported: true };
}

/** Undefined for a variable that nothing here sets. The agent's shell may still have it from a profile. */
export function lookUp(scope: Scope, name: string): string[] | undefined {
  return name === "PWD" ? [toPosix(scope.cwd)] : findBinding(scope, name)?.values;
}

export function assign(scope: Scope, name: string, values: string[], exported = false): Scope {
  const isExported = exported || scope.options.includes("allexport") || findBinding(scope, name)?.exported;
  scope.assigned.add(name);
  return linked(scope, { name, values, exported: Boolean(isExported) });
}

export function withEnvironment(scope: Scope, variables: Record<string, string> = {}): Scope {
  return Object.entries(variables).reduce(
    (result, [name, value]) => assign(result, name, [value], true),
    scope,
  );
}

export function childProcess(scope: Scope): Scope {
  return { ...linked(scope, "process"), options: [] };
}

export function otherMachine(): Scope {
  return withEnvironment({ ...newScope(UNKNOWN), isRemote: true }, { HOME: "/~" });
}

/** One scope that stands for both: whatever differs is unknown. */
export function mergeScopes(first: Scope, second: Scope): Scope {
  const changed = new Set<string>();
  let [a, b] = [first.bindings, second.bindings];
  let isAllUnknown = false;
  while (a !== b && !isAllUnknown) {
    if ((a?.length ?? 0) < (b?.length ?? 0)) [a, b] = [b, a];
    if (typeof a!.entry === "object") changed.add(a!.entry.name);
    isAllUnknown = a!.entry === "unknown" || changed.size > MAX_MERGED_NAMES;
    a = a!.outer;
  }
  let merged = { ...second, cwd: first.cwd === second.cwd ? first.cwd : UNKNOWN };
  if (isAllUnknown) return linked(merged, "unknown");
  for (const name of changed) {
    const [one, other] = [first, second].map((scope) => lookUp(scope, name)?.join("\n"));
    if (one !== other && other !== UNKNOWN) merged = assign(merged, name, [UNKNOWN]);
  }
  return merged;
}
