/** Loads only the checks that a command line needs. Most lines need none. */
import type { ToolCall } from "../../lib/events.ts";
import { type Objection, strongest } from "../../lib/outcomes.ts";
import { analyse, analyseAfresh } from "../../lib/shell/analyse.ts";
import { localWrites, type SimpleCommand } from "../../lib/shell/analysis.ts";
import type { SecretContext } from "../secret-guard.ts";
import { mayBringInSecrets } from "./programs.ts";

function stages({ name, words }: SimpleCommand): boolean {
  return name === "git" && ["add", "stage", "commit"].some((verb) => words.includes(verb));
}

export async function judgeCommand(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  context: SecretContext,
): Promise<Objection | undefined> {
  const analysis = await analyse(call, cwd);
  const writes = localWrites(analysis).filter(
    ({ kind, command }) => kind !== "delete" && command.name !== "mkdir",
  );
  const reads = analysis.commands.some(mayBringInSecrets);
  const commits = analysis.commands.some(stages);
  if (!reads && !commits && writes.length === 0) return undefined;

  const secrets = await (await import("../secrets.ts")).secretsOf(context);
  const objections: Objection[] = [];
  if (reads) {
    const { followSecrets } = await import("./flow.ts");
    // Expanding `find` can take seconds, so that is done only when a guess says that it matters.
    const guessed = await followSecrets(analysis, secrets, true);
    objections.push(
      ...(guessed ?? (await followSecrets(await analyseAfresh(call, cwd, true), secrets, false))!),
    );
  }
  if (writes.length > 0) objections.push(...(await import("./written.ts")).judgeWrites(writes, secrets));
  if (commits) objections.push(...(await import("./staging.ts")).judgeStaging(analysis, secrets));
  return strongest(objections);
}
