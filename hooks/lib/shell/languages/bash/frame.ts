/** The state of one running shell, and the ways in which a piece of it can end. */
import { mergeScopes, type Scope } from "../../scope.ts";
import type { Surroundings } from "../../pass.ts";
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

const MAX_SCOPES = 4;

/** Joins endings that differ only in their status. Past MAX_SCOPES with one status, their scopes are merged. */
export function distinct(endings: Ending[]): Ending[] {
  let result: Ending[] = [];
  for (const ending of endings) {
    const twin = result.find(({ scope, jump }) => scope === ending.scope && jump === ending.jump);
    const alike = result.filter(({ ok, jump }) => ok === ending.ok && jump === ending.jump);
    if (twin) twin.ok = twin.ok === ending.ok ? twin.ok : undefined;
    else if (alike.length < MAX_SCOPES) result.push({ ...ending });
    else {
      const scope = alike.reduce((merged, each) => mergeScopes(each.scope, merged), ending.scope);
      result = [...result.filter((each) => !alike.includes(each)), { ...ending, scope }];
    }
  }
  return result;
}

/** Merges the endings that have not jumped into one. */
export function mergeOpen(endings: Ending[]): Ending[] {
  const open = endings.filter(({ jump }) => !jump).map(({ scope }) => scope);
  return open.length > 1
    ? [...endings.filter(({ jump }) => jump), { scope: open.reduce(mergeScopes) }]
    : endings;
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
