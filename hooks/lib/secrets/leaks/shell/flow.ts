/** Follows secret text through pipes, substitutions and copies, to see whether it ends up shown, sent or tracked. */
import { ask, type Objection } from "../../../api/outcomes.ts";
import { type Analysis, localWrites, parentsOf, type SimpleCommand } from "../../../shell/analysis.ts";
import { isKnown } from "../../../shell/words.ts";
import { refuseToShow } from "../messages.ts";
import type { Secrets } from "../secrets.ts";
import { askIfTracked } from "../writes.ts";
import { finalPlace } from "./final-place.ts";
import { newHolders } from "./holders.ts";
import type { Leak, Reading } from "./leak.ts";
import { printerOf } from "./printers.ts";
import { TERMINAL } from "./programs.ts";

function uploadedBy({ command, args, open }: Reading): Leak[] {
  if (command.name !== "curl") return [];
  const sent = args.flatMap((word, index) =>
    /^(?:-T|--upload-file)$/.test(args[index - 1] ?? "")
      ? word
      : (/^(?:[\w-]+=)?@([^;]+)/.exec(word)?.[1] ?? []),
  );
  return open(sent);
}

/** A traced shell prints each assignment of a file that it sources. */
function tracedBy({ command, args, open }: Reading, isTracing: boolean): Leak[] {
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
): Promise<Objection[] | undefined> {
  const writes = localWrites(analysis);
  const holders = newHolders(writes, secrets, guessedIn);
  const objections: Objection[] = [];
  let isTracing = false;

  for (const command of analysis.commands) {
    const reading = holders.start(command);
    if (command.name === "set")
      isTracing = turnsTracingOn(command) || (isTracing && command.words[1] !== "+x");
    const [sent] = uploadedBy(reading);
    if (sent && !sent.incidental)
      objections.push(ask(`This sends secrets from ${sent.name} over the network.`));

    const leaks = (await printerOf(command.name)?.(reading)) ?? tracedBy(reading, isTracing);
    const [leak] = leaks;
    if (!leak) continue;
    holders.print(command, leaks);
    const { stdout } = command;
    if (stdout.to === "captured" || stdout.to === "pipe") continue;
    if (leak.guessed) return undefined;
    if (stdout.to === "shown" || TERMINAL.test(stdout.path)) return [refuseToShow(leak.name, leak.instead)];
    if (!isKnown(stdout.path) || stdout.path.startsWith("/dev/")) continue;
    const place = finalPlace(stdout.path, writes);
    const objection =
      place && !secrets.named(place) && askIfTracked(`secrets from ${leak.name}`, place, secrets);
    if (objection) objections.push(objection);
  }
  return objections;
}
