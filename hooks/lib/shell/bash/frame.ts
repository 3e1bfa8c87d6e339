/** The state of one running shell, and the ways in which a piece of it can end. */
import { mergeScopes, type Scope } from "../scope.ts";
import type { Surroundings } from "../session.ts";
import type { Syntax } from "./parse.ts";

export interface Frame extends Surroundings {
  /** The text that positions in the syntax tree refer to. */
  source: string;
  functions: Map<string, { body: Syntax.Function["body"]; source: string }>;
  traps: string[];
  /** The variables that the running function has declared local. */
  locals?: Set<string>;
  /** A failure here is being tested for, so `set -e` does not apply. */
  tested?: boolean;
}

export interface Ending {
  scope: Scope;
  /** Undefined when it may succeed or fail. */
  ok?: boolean;
  jump?: "exit" | "return" | "break" | "continue";
}

const MOST_SCOPES = 8;

/** Joins the endings that differ only in their status, and merges them when they grow too many. */
export function distinct(endings: Ending[]): Ending[] {
  const result: Ending[] = [];
  for (const ending of endings) {
    const alike = result.filter(({ jump }) => jump === ending.jump);
    const twin = alike.find(({ scope }) => scope === ending.scope) ?? alike[MOST_SCOPES - 1];
    if (!twin) result.push({ ...ending });
    else {
      if (twin.scope !== ending.scope) twin.scope = mergeScopes(twin.scope, ending.scope);
      if (twin.ok !== ending.ok) twin.ok = undefined;
    }
  }
  return result;
}

/** The endings in which the status is `ok`, and the rest. One that may go either way is in both. */
export function splitByStatus(endings: Ending[], ok: boolean): [taken: Ending[], rest: Ending[]] {
  return [
    endings.filter((ending) => !ending.jump && ending.ok !== !ok).map((ending) => ({ ...ending, ok })),
    endings
      .filter((ending) => ending.jump || ending.ok !== ok)
      .map((ending) => (ending.jump ? ending : { ...ending, ok: !ok })),
  ];
}

export function commonStatus(endings: Ending[]): boolean | undefined {
  const ok = endings[0]?.ok;
  return endings.every((ending) => ending.ok === ok) ? ok : undefined;
}
