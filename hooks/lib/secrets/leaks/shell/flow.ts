/** Follows secret text through pipes, substitutions and copies, to see whether it ends up shown, sent or tracked. */
import { type Analysis, localWrites, parentsOf, type SimpleCommand } from "../../../shell/analysis.ts";
import { parseArguments } from "../../../shell/arguments.ts";
import { isKnown } from "../../../shell/words.ts";
import type { Leak } from "../leak.ts";
import type { Secrets } from "../secrets.ts";
import { leaksOfCopy } from "../writes.ts";
import { newHolders } from "./holders.ts";
import type { SecretText, Inputs } from "./secret-text.ts";
import { printerOf } from "./printers.ts";
import { TERMINAL } from "./programs.ts";

function uploadedBy({ command, args, open }: Inputs): SecretText[] {
  if (/^gh (?:gist|release) (?:create|upload)/.test([command.name, ...args].join(" ")))
    return open([
      ...parseArguments(args, { valued: "-d --desc -f --filename -n --notes -t --title" }).operands,
      "-",
    ]);
  if (command.name !== "curl") return [];
  const sent = args.flatMap((word, index) =>
    /^(?:-T|--upload-file)$/.test(args[index - 1] ?? "")
      ? word
      : (/^(?:[\w-]+=)?@([^;]+)/.exec(word)?.[1] ?? []),
  );
  return open(sent);
}

/** A traced shell prints each assignment of a file that it sources. */
function tracedBy({ command, args, open }: Inputs, isTracing: boolean): SecretText[] {
  if (command.name !== "source" && command.name !== ".") return [];
  return isTracing || parentsOf(command).some(turnsTracingOn) ? open(args.slice(0, 1)) : [];
}

function turnsTracingOn({ name, words }: SimpleCommand): boolean {
  return ["set", "sh", "bash", "zsh"].includes(name) && /^-[a-z]*x/.test(words[1] ?? "");
}

/** Undefined if a file that was only guessed at would be shown. See `newHolders` for `guessedIn`. */
export async function followSecrets(
  analysis: Analysis,
  secrets: Secrets,
  guessedIn?: string,
): Promise<Leak[] | undefined> {
  const writes = localWrites(analysis);
  const holders = newHolders(writes, secrets, guessedIn);
  const leaks: Leak[] = [];
  let isTracing = false;

  for (const command of analysis.commands) {
    const inputs = holders.start(command);
    if (command.name === "set")
      isTracing = turnsTracingOn(command) || (isTracing && command.words[1] !== "+x");
    const [sent] = uploadedBy(inputs);
    if (sent && !sent.incidental) leaks.push({ to: "network", from: { name: sent.name, kind: sent.kind } });

    const texts = (await printerOf(command.name)?.(inputs)) ?? tracedBy(inputs, isTracing);
    const [secret] = texts;
    if (!secret) continue;
    holders.print(command, texts);
    const { stdout } = command;
    if (stdout.to === "captured" || stdout.to === "pipe") continue;
    if (secret.guessed) return undefined;
    if (stdout.to === "shown" || TERMINAL.test(stdout.path))
      return [{ to: "conversation", from: { name: secret.name, kind: secret.kind } }];
    if (!isKnown(stdout.path) || stdout.path.startsWith("/dev/")) continue;
    leaks.push(...leaksOfCopy(secret, stdout.path, writes, secrets));
  }
  return leaks;
}
