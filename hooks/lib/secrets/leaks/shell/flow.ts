/** Follows secret text through pipes, substitutions and copies, to see whether it ends up shown, sent or tracked. */
import { type Analysis, localWrites, parentsOf, type SimpleCommand } from "../../../shell/analysis.ts";
import { isKnown } from "../../../shell/words.ts";
import { resolveFrom } from "../../../system/paths.ts";
import type { Leak } from "../leak.ts";
import type { Secrets } from "../secrets.ts";
import { leaksOfCopy } from "../writes.ts";
import { newHolders } from "./holders.ts";
import { printerOf } from "./printers.ts";
import { TERMINAL } from "./programs.ts";
import type { Inputs, SecretText } from "./secret-text.ts";

/** The first secret file that the command sends to another machine, by name or inside a folder. */
async function uploadedBy({
  command,
  open,
  secrets,
}: Inputs): Promise<Omit<SecretText, "lines"> | undefined> {
  const { words = [], excludes } = command.upload ?? {};
  // A variable that is piped to a request is being used, not given away.
  const named = open(words).find(
    ({ incidental, guessed, kind }) => guessed || !incidental || kind === "settings file",
  );
  if (named || !excludes || command.remote) return named;
  const { searchFolder } = await import("../search.ts");
  const search = { patterns: [undefined], globs: excludes.map((glob) => `!${glob}`), types: [] };
  for (const folder of words.map((word) => resolveFrom(command.cwd, word)).filter(isKnown)) {
    const [hit] = await searchFolder(folder, search, secrets);
    if (hit) return hit.file;
  }
  return undefined;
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
    const sent = command.upload && (await uploadedBy(inputs));
    if (sent?.guessed) return undefined;
    if (sent) leaks.push({ to: "network", from: { name: sent.name, kind: sent.kind } });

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
