/** Decides which variables reach the shell. */
import { displayPath } from "../system/paths.ts";
import type { EnvFile } from "./env-files.ts";

export interface Variable {
  name: string;
  value: string;
  /** Why it is exported only when included. */
  risk?: string;
}

export interface Selection {
  exported: Variable[];
  withheld: { name: string; reason: string }[];
}

/** A command's environment and arguments share a limit, which is as low as 256 KB on some systems. */
const MAX_BYTES = 65_536;

function cannotExport({ name, value }: Variable): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(name)) return "not a name that a shell takes";
  return value.includes("\0") || value.includes("\uFFFD") ? "not UTF-8 text" : undefined;
}

function rivalry({ name, value }: Variable, others: EnvFile[], project: string): string | undefined {
  const rival = others.find(({ values }) => Object.hasOwn(values, name) && values[name] !== value);
  return rival && `set differently in ${displayPath(project, rival.path)}`;
}

function namePattern(wildcard: string): RegExp {
  return new RegExp(`^${wildcard.replace(/[^\w*]/g, "\\$&").replace(/\*+/g, ".*")}$`);
}

/** Of two variables with one name, the later counts. `others` are the env files that were not loaded. */
export function selectVariables(
  variables: Variable[],
  others: EnvFile[],
  include: string[],
  project: string,
): Selection {
  const included = include.map(namePattern);
  const isIncluded = (name: string): boolean => included.some((pattern) => pattern.test(name));
  const latest = new Map(variables.map((variable) => [variable.name, variable]));
  const selection: Selection = { exported: [], withheld: [] };
  let room = MAX_BYTES;
  for (const variable of latest.values()) {
    const { name, value } = variable;
    if (Object.hasOwn(process.env, name)) continue;
    const bytes = Buffer.byteLength(`${name}=${value}`);
    const reason =
      cannotExport(variable) ??
      (bytes > room ? `over the limit of ${MAX_BYTES / 1024} KB in all` : undefined) ??
      (isIncluded(name) ? undefined : (variable.risk ?? rivalry(variable, others, project)));
    if (reason) selection.withheld.push({ name, reason });
    else {
      selection.exported.push(variable);
      room -= bytes;
    }
  }
  return selection;
}
