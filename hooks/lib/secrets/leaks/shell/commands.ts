/** Loads only the checks that a command line needs. Most lines need none. */
import { resolveFrom } from "../../../system/paths.ts";
import type { EventContext } from "../../../api/hook.ts";
import { analyse, analysisOf } from "../../../shell/analyse.ts";
import { localWrites, type ShellCall, type SimpleCommand } from "../../../shell/analysis.ts";
import { isKnown } from "../../../shell/words.ts";
import type { Leak, SecretScope } from "../leak.ts";
import { mayBringInSecrets, readsOnlyOperands } from "./programs.ts";

/** PowerShell stages that load a file, count it or list its names without showing a value, which the analysis does not tell apart. */
const CONSUMES_PIPELINE =
  /\|\s*(?:measure\b|(?:%|foreach(?:-object)?)\s*\{[^]*(?:Set-Item|SetEnvironmentVariable|split\W{1,3}=[^)]*\)\[0\]))/i;

function stages({ name, words }: SimpleCommand): boolean {
  return name === "git" && ["add", "stage", "commit"].some((verb) => words.includes(verb));
}

export async function leaksOfCommand(
  call: ShellCall,
  cwd: string,
  context: SecretScope & Pick<EventContext, "shared">,
): Promise<Leak[]> {
  const analysis = await analysisOf(context);
  const writes = localWrites(analysis);
  const writesText = writes.some(({ kind, command }) => kind !== "delete" && command.name !== "mkdir");
  const isConsumed = call.shell === "powershell" && CONSUMES_PIPELINE.test(call.command);
  const readers = isConsumed ? [] : analysis.commands.filter(mayBringInSecrets);
  const commits = analysis.commands.some(stages);
  if (readers.length === 0 && !commits && !writesText) return [];

  const secrets = await (await import("../secrets.ts")).secretsOf(context);
  const leaks: Leak[] = [];
  const isHarmless = (reader: SimpleCommand): boolean =>
    readsOnlyOperands(reader) &&
    reader.words.slice(1).every((word) => isKnown(word) && !secrets.at(resolveFrom(reader.cwd, word)));
  if (!readers.every(isHarmless) || writes.some(({ source, command }) => source || command.name === "ln")) {
    const { followSecrets } = await import("./flow.ts");
    // Working out what `find` lists can take seconds, so it is done only if its folder holds a secret file.
    const lister = analysis.commands.find(
      ({ name, cwd }) => (name === "find" || name === "ls") && isKnown(cwd),
    );
    const found = await followSecrets(analysis, secrets, call.shell === "powershell" ? cwd : lister?.cwd);
    leaks.push(...(found ?? (await followSecrets(await analyse(call, cwd, { thorough: true }), secrets))!));
  }
  if (writesText) leaks.push(...(await import("./written.ts")).leaksOfWrites(writes, secrets));
  if (commits) leaks.push(...(await import("./staging.ts")).leaksOfStaging(analysis, secrets));
  return leaks;
}
