/** The user's own formatting commands, which rewrite a file in place. */
import { rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { matchesGlob } from "../../system/path-patterns.ts";
import { draftPrefix, removeAbandonedDrafts } from "../../state/drafts.ts";
import { readBytes } from "../../system/files.ts";
import { runUserCommand } from "../../system/user-command.ts";
import { gist } from "../tools/run.ts";
import { LIMIT_MS, type Obstacle } from "./formatter.ts";

const PLACEHOLDER = /"\{file\}"|'\{file\}'|\{file\}/g;

/** The command of the first glob that matches. A glob without a slash matches at any depth. */
export function commandFor(
  commands: Record<string, string>,
  project: string,
  path: string,
): string | undefined {
  return Object.entries(commands).find(([glob]) => matchesGlob(project, glob, path))?.[1];
}

/**
 * The command gets a copy, so that it cannot overwrite a change made while it runs. The copy stands
 * beside the file and its name ends alike, so that the same config applies.
 */
export async function byOwnCommand(
  command: string,
  project: string,
  file: string,
  bytes: Buffer,
): Promise<Buffer | Obstacle | undefined> {
  const prefix = draftPrefix();
  const copy = join(dirname(file), prefix + basename(file));
  const removeCopy = (): void => rmSync(copy, { force: true });
  const template = command.includes("{file}") ? command : `${command.trimEnd()} {file}`;
  removeAbandonedDrafts([file]);
  writeFileSync(copy, bytes, { flag: "wx", mode: 0o600 });
  process.on("exit", removeCopy);
  try {
    const { ending, output } = await runUserCommand(
      template.replace(PLACEHOLDER, () => `"$HOOKPACK_FILE"`),
      { cwd: project, env: { HOOKPACK_FILE: copy, HOOKPACK_ORIGINAL: file }, limitMs: LIMIT_MS },
    );
    if (ending === "passed") return readBytes(copy);
    if (ending === "failed")
      return { kind: "command failed", command, detail: gist(output.replaceAll(prefix, "")) };
    throw new Error(`\`${command}\` ${ending === "not found" ? "was not found" : ending}.`);
  } finally {
    process.off("exit", removeCopy);
    removeCopy();
  }
}
