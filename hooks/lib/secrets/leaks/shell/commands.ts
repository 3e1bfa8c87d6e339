/** Loads only the checks that a command line needs. Most lines need none. */
import type { ToolCall } from "../../../api/events.ts";
import { type Objection, strongest } from "../../../api/outcomes.ts";
import { resolveFrom } from "../../../system/paths.ts";
import { analyse } from "../../../shell/analyse.ts";
import { localWrites, type SimpleCommand } from "../../../shell/analysis.ts";
import { follow } from "../../../shell/follow.ts";
import { isKnown } from "../../../shell/words.ts";
import type { SecretContext } from "../../../../secret-guard.ts";
import { mayBringInSecrets, readsOnlyOperands } from "./programs.ts";

/** The analysis counts every stage of a PowerShell pipeline as shown. These load or count a file unseen. */
const CONSUMES_PIPELINE =
  /\|\s*(?:measure\b|(?:%|foreach(?:-object)?)\s*\{[^]*(?:Set-Item|SetEnvironmentVariable))/i;

function stages({ name, words }: SimpleCommand): boolean {
  return name === "git" && ["add", "stage", "commit"].some((verb) => words.includes(verb));
}

export async function judgeCommand(
  call: ToolCall & { kind: "shell" },
  cwd: string,
  context: SecretContext,
): Promise<Objection | undefined> {
  const analysis = await analyse(call, cwd);
  const writes = localWrites(analysis);
  const writesText = writes.some(({ kind, command }) => kind !== "delete" && command.name !== "mkdir");
  const isConsumed = call.shell === "powershell" && CONSUMES_PIPELINE.test(call.command);
  const readers = isConsumed ? [] : analysis.commands.filter(mayBringInSecrets);
  const commits = analysis.commands.some(stages);
  if (readers.length === 0 && !commits && !writesText) return undefined;

  const secrets = await (await import("../secrets.ts")).secretsOf(context);
  const objections: Objection[] = [];
  const isHarmless = (reader: SimpleCommand): boolean =>
    readsOnlyOperands(reader) &&
    reader.words.slice(1).every((word) => isKnown(word) && !secrets.at(resolveFrom(reader.cwd, word)));
  if (!readers.every(isHarmless) || writes.some(({ source, command }) => source || command.name === "ln")) {
    const { followSecrets } = await import("./flow.ts");
    // Expanding `find` can take seconds, so that is done only when a guess says that it matters.
    const lister = analysis.commands.find(
      ({ name, cwd }) => (name === "find" || name === "ls") && isKnown(cwd),
    );
    const guessed = await followSecrets(analysis, secrets, call.shell === "powershell" ? cwd : lister?.cwd);
    objections.push(...(guessed ?? (await followSecrets(await follow(call, cwd, true), secrets))!));
  }
  if (writesText) objections.push(...(await import("./written.ts")).judgeWrites(writes, secrets));
  if (commits) objections.push(...(await import("./staging.ts")).judgeStaging(analysis, secrets));
  return strongest(objections);
}
