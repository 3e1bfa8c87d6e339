/**
 * What a session's background entries and its other processes know of each other. It is a folder that a shell
 * can read without starting Node: a file for each call whose end is awaited, and a hidden one for each
 * background entry that is at work.
 */
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ignoringErrors } from "../system/errors.ts";
import { statOf } from "../system/files.ts";
import { shortHash } from "../system/hash.ts";
import { stateRoot } from "./state-root.ts";

/** Longer than any command runs. Such a call was refused or interrupted. */
const AWAITED_MS = 3_600_000;

/** Shell text for the start of a background entry. Where it finds no folder, the entry simply runs. */
export function backgroundPrelude(followsUp: boolean): string {
  const root = "${HOOKPACK_STATE_DIR:-${XDG_STATE_HOME:-${LOCALAPPDATA:-$HOME/.local/state}}/hookpack}";
  return [
    `hp_calls="${root}/background/\${CLAUDE_CODE_SESSION_ID:-none}"`,
    ...(followsUp
      ? ['for hp_call in "$hp_calls"/*; do [ -d "$hp_calls" ] && [ ! -e "$hp_call" ] && exit 0; done']
      : []),
    "export HOOKPACK_BACKGROUND=1",
    `true 2>/dev/null >"$hp_calls/.$$" && trap 'rm -f "$hp_calls/.$$"' EXIT`,
  ].join("; ");
}

/** Does nothing under a client that does not name the session to the shell, or on a disk that refuses. */
function inFolder<Value>(work: (folder: string) => Value): Value | undefined {
  const session = process.env.CLAUDE_CODE_SESSION_ID ?? "";
  if (!/^[\w-]+$/.test(session)) return undefined;
  return ignoringErrors(() => {
    const folder = join(stateRoot(), "background", session);
    if (!statOf(folder)) mkdirSync(folder, { recursive: true, mode: 0o700 });
    return work(folder);
  });
}

const ageOf = (file: string): number => Date.now() - (statOf(file)?.mtimeMs ?? 0);

/** Before a call: has the handlers with `background: "follow-up"` run after it. */
export function followUp(call: { id: string }): void {
  inFolder((folder) => writeFileSync(join(folder, shortHash(call.id)), ""));
}

/** As a follow-up entry's shell text finds. */
export function awaitsNothing(): boolean {
  return inFolder((folder) => readdirSync(folder).every((name) => name.startsWith("."))) ?? false;
}

/** These calls are over, or will not run. */
export function endCalls(calls: { id: string }[]): void {
  const ended = calls.map(({ id }) => shortHash(id));
  inFolder((folder) => {
    for (const name of readdirSync(folder))
      if (ended.includes(name) || ageOf(join(folder, name)) > AWAITED_MS) rmSync(join(folder, name));
  });
}

/** Events are handled in their order, so what a background entry is still recording comes first. */
export async function earlierRecords(patienceMs: number): Promise<void> {
  const isAtWork = (folder: string): boolean =>
    readdirSync(folder).some(
      (name) => name.startsWith(".") && Math.abs(ageOf(join(folder, name))) < patienceMs,
    );
  while (!process.env.HOOKPACK_BACKGROUND && inFolder(isAtWork))
    await new Promise((resolve) => setTimeout(resolve, 2));
}
