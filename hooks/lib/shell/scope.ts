/** A shell's folder, options and variables. A scope never changes, so branches can share one. */
import { UNKNOWN } from "./words.ts";

interface Binding {
  name: string;
  /** A plain variable is a list of one. An empty list is unset. `@` holds the arguments. */
  values: string[];
  exported: boolean;
}

interface Link {
  /** `process` lets only exported variables through, `machine` none. */
  entry: Binding | "process" | "machine";
  outer?: Link;
  length: number;
}

export interface Scope {
  cwd: string;
  /** From `set` and `shopt`, by their long names. */
  options: readonly string[];
  bindings?: Link;
}

// The client gives this to hooks, but not to the agent's shell.
const HOOK_ONLY = ["CLAUDE_PROJECT_DIR", "OLDPWD"];

function linked(scope: Scope, entry: Link["entry"]): Scope {
  return { ...scope, bindings: { entry, outer: scope.bindings, length: (scope.bindings?.length ?? 0) + 1 } };
}

function findBinding(scope: Scope, name: string): Binding | undefined {
  let inherited = false;
  for (let link = scope.bindings; link; link = link.outer) {
    const { entry } = link;
    if (entry === "machine") return undefined;
    if (entry === "process") inherited = true;
    else if (entry.name === name) return inherited && !entry.exported ? undefined : entry;
  }
  const value = Object.hasOwn(process.env, name) && !HOOK_ONLY.includes(name) ? process.env[name] : undefined;
  return value === undefined ? undefined : { name, values: [value], exported: true };
}

/** Undefined for a variable that nothing here sets. The agent's shell may still have it from a profile. */
export function lookUp(scope: Scope, name: string): string[] | undefined {
  return name === "PWD" ? [scope.cwd] : findBinding(scope, name)?.values;
}

export function assign(scope: Scope, name: string, values: string[], exported = false): Scope {
  const isExported = exported || scope.options.includes("allexport") || findBinding(scope, name)?.exported;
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
  return withEnvironment(linked({ cwd: UNKNOWN, options: [] }, "machine"), { HOME: "/~" });
}

/** One scope that stands for both: whatever differs is unknown. */
export function mergeScopes(first: Scope, second: Scope): Scope {
  const changed = new Set<string>();
  let [a, b] = [first.bindings, second.bindings];
  while (a !== b) {
    if ((a?.length ?? 0) < (b?.length ?? 0)) [a, b] = [b, a];
    if (typeof a!.entry === "object") changed.add(a!.entry.name);
    a = a!.outer;
  }
  let merged = { ...second, cwd: first.cwd === second.cwd ? first.cwd : UNKNOWN };
  for (const name of changed) {
    const [one, other] = [first, second].map((scope) => lookUp(scope, name)?.join("\n"));
    if (one !== other && other !== UNKNOWN) merged = assign(merged, name, [UNKNOWN]);
  }
  return merged;
}
