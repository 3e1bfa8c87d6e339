/** Finds the leaks of a command line. Most lines can leak nothing, and load no more than this. */
import type { EventContext } from "../../../api/hook.ts";
import { analyse, analysisOf } from "../../../shell/analyse.ts";
import { localWrites, type ShellCall, type SimpleCommand } from "../../../shell/analysis.ts";
import { isKnown } from "../../../shell/words.ts";
import { resolveFrom } from "../../../system/paths.ts";
import type { Leak, SecretScope } from "../secrets.ts";
import { printerKind, TERMINAL } from "./programs.ts";

/** PowerShell stages that load a file, count it or list its names without showing a value, which the analysis does not tell apart. */
const CONSUMES_PIPELINE =
  /\|\s*(?:measure\b|(?:%|foreach(?:-object)?)\s*\{[^]*(?:Set-Item|SetEnvironmentVariable|split\W{1,3}=[^)]*\)\[0\]))/i;

const GIT_PRINTS = /^(?:show|diff|log|blame|cat-file|grep|credential)$/;

/** False for a command that can only pass on what it is piped. A line of those needs no closer look. */
function mayBringInSecrets({ name, words, text, stdin, redirections, upload }: SimpleCommand): boolean {
  if (stdin?.file || upload || name === "source" || name === ".") return true;
  if (redirections.some(({ operator }) => operator === "<")) return true;
  const operands = words.slice(1).filter((word) => !word.startsWith("-") && !/^\d+$/.test(word));
  switch (printerKind(name)) {
    case undefined:
      return false;
    case "echo":
      return text.includes("$");
    case "git":
      return operands.length > 1 && operands.some((word) => GIT_PRINTS.test(word));
    case "grep":
      return operands.length > 1 || !stdin || words.some((word) => /^-\w*[rRe]|^--(?:re|de)/.test(word));
    case "oneLiner":
      return !!stdin?.text || words.some((word) => word.startsWith("-"));
    case "whole":
      return operands.length > 0 || (!!stdin && text.includes("$"));
    case "cp":
      return TERMINAL.test(words.at(-1)!);
    case "compose":
      return operands.includes("config");
    case "environment":
    case "ripgrep":
      return true;
    default:
      return operands.length > 0;
  }
}

/** The command can print nothing but the files among its words, and what it is piped. */
function readsOnlyOperands({ name, stdin, text }: SimpleCommand): boolean {
  const isFilter = /^(?:whole|headOrTail|diff|cut|awk|sed|jq)$/.test(printerKind(name) ?? "");
  return isFilter && !stdin?.file && !(stdin && text.includes("$"));
}

function stages({ name, words }: SimpleCommand): boolean {
  return name === "git" && ["add", "stage", "commit"].some((verb) => words.includes(verb));
}

export async function leaksOfCommand(
  call: ShellCall,
  cwd: string,
  context: SecretScope & Pick<EventContext, "shared">,
): Promise<Leak[]> {
  const analysis = await analysisOf(context);
  const { commands } = analysis;
  const writes = localWrites(analysis);
  const writesText = writes.some(({ kind, command }) => kind !== "delete" && command.name !== "mkdir");
  const isConsumed = call.shell === "powershell" && CONSUMES_PIPELINE.test(call.command);
  const readers = isConsumed ? [] : commands.filter(mayBringInSecrets);
  const commits = commands.some(stages);
  if (readers.length === 0 && !commits && !writesText) return [];

  const secrets = await (await import("../secrets.ts")).secretsOf(context);
  const leaks: Leak[] = [];
  const isHarmless = (reader: SimpleCommand): boolean =>
    readsOnlyOperands(reader) &&
    reader.words.slice(1).every((word) => isKnown(word) && !secrets.at(resolveFrom(reader.cwd, word)));
  if (!readers.every(isHarmless) || writes.some(({ source, command }) => source || command.name === "ln")) {
    const { followSecrets } = await import("./flow.ts");
    // Working out what `find` lists can take seconds, so it is done only if its folder holds a secret file.
    const lister = commands.find(({ name, cwd }) => (name === "find" || name === "ls") && isKnown(cwd));
    const found = await followSecrets(analysis, secrets, call.shell === "powershell" ? cwd : lister?.cwd);
    leaks.push(...(found ?? (await followSecrets(await analyse(call, cwd, { thorough: true }), secrets))!));
  }
  const messages = commands.filter(
    (each) => each.publishes || (stages(each) && each.words.includes("commit")),
  );
  if (writesText || messages.length > 0) {
    const { leaksOfMessage, leaksOfWrites } = await import("../writes.ts");
    for (const { words, stdin, publishes } of messages)
      leaks.push(...leaksOfMessage([...words.slice(1), stdin?.text].join("\n"), publishes));
    leaks.push(...leaksOfWrites(writes, secrets));
  }
  if (commits) leaks.push(...(await import("./staging.ts")).leaksOfStaging(analysis, secrets));
  return leaks;
}
