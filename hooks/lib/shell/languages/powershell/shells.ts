/** The handlers for PowerShell and cmd. A call of the client's PowerShell tool arrives as `pwsh -Command`. */
import type { Handler, Handlers } from "../../handler.ts";
import { UNKNOWN } from "../../words.ts";
import { cmd, robocopy } from "./cmd.ts";
import { runCommand } from "./commands.ts";
import { runSource } from "./evaluate.ts";
import { absolute } from "./items.ts";
import { newSession } from "./session.ts";

const VALUED = /^-(?:ex\w*|ep|w|wi\w*|o|of|ou\w*|inp\w*|if|config\w*|settings\w*)$/;
const MISQUOTED_DELETE = [/\bcmd(?:\.exe)?\s.*\/[ck]\b.*\\"/i, /\b(?:rd|rmdir|del|erase)\b/i, /\/s\b/i];

const powershell: Handler = (call) => {
  const session = newSession(call);
  const words = [...call.args];
  const runFile = ([file = UNKNOWN, ...rest]: string[]): void => {
    const args = rest.map((word) =>
      /^-\w+$/.test(word) ? { name: word.slice(1) } : { value: { texts: [word] } },
    );
    runCommand({ session }, { texts: [file] }, args);
  };
  while (/^-./.test(words[0] ?? "")) {
    const option = words.shift()!.toLowerCase().replace(/^--/, "-");
    const abbreviates = (name: string): boolean => name.startsWith(option);
    if (abbreviates("-command")) break;
    if (abbreviates("-file") && words[0] !== "-") return runFile(words);
    if (option === "-ec" || abbreviates("-encodedcommand")) {
      return void runSource(session, Buffer.from(words[0] ?? "", "base64").toString("utf16le"));
    }
    if (/^-(?:wd|wo\w*)$/.test(option))
      session.locations[0] = absolute(call, call.command.cwd, words.shift() ?? ".");
    else if (VALUED.test(option)) words.shift();
  }
  const source = (words[0] ?? "-") === "-" ? call.input() : words.join(" ");
  if (source?.split("\n").some((line) => MISQUOTED_DELETE.every((part) => part.test(line))))
    call.lose({
      what: 'the root of the drive: PowerShell does not read \\" as a quote, so cmd may get a lone backslash to delete',
      instead: "Use Remove-Item -LiteralPath.",
      catastrophic: true,
    });
  else if (source) runSource(session, source);
};

export default { "pwsh powershell": powershell, cmd, robocopy } satisfies Handlers;
