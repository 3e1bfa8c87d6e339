/**
 * The handlers for PowerShell, cmd and robocopy. A call of the client's PowerShell tool arrives as `pwsh -Command`.
 * The commands of the other two are put in PowerShell's or POSIX's terms.
 */
import type { Call, Handler, Handlers } from "../../call.ts";
import { UNKNOWN } from "../../words.ts";
import { runCommand } from "./commands.ts";
import { runSource } from "./evaluate.ts";
import { writeTo } from "./file-cmdlets.ts";
import { absolute, resolve } from "./items.ts";
import { type Argument, Session } from "./session.ts";

const TOKEN = /&&?|\|\|?|\d?>>?(?:&\d)?|[()\n]|(?:"[^"]*"?|\^.|[^\s&|>()"])+/g;
const LEADS_IN = /^@?(?:if|else|call|not|exist|defined|errorlevel|\/i|.*==.*)$/i;
const TAKES_NAME = /^(?:exist|defined|errorlevel)$/i;
const SWITCHES = /^(?:\/[a-z?](?::-?\w+)?)+$/i;

const separately = (words: string[]): string[][] => words.map((word) => [word]);

function runBuiltin(session: Session, words: string[]): void {
  // What a condition or a `call` leads to is followed in any case.
  const start = words.findIndex(
    (word, index) => !LEADS_IN.test(word) && !TAKES_NAME.test(words[index - 1] ?? ""),
  );
  const [written = "", ...rest] = start < 0 ? [] : words.slice(start);
  const name = written.toLowerCase().replace(/^@/, "");
  const operands = rest.filter((word) => !SWITCHES.test(word));
  const has = (letter: string): boolean =>
    rest.some((word) => SWITCHES.test(word) && word.toLowerCase().includes(`/${letter}`));
  const run = (command: string, texts: string[][], switches: string[] = [], input?: string[]): string[] => {
    const args: Argument[] = [
      ...texts.map((value) => ({ value: { texts: value } })),
      ...switches.map((option) => ({ name: option })),
    ];
    return runCommand({ session, input: input && { texts: input } }, { texts: [command] }, args).texts;
  };
  if (!name || has("?") || /^(?:rem|echo|set)$/.test(name)) return;
  if (name === "rd" || name === "rmdir") run("remove-item", [operands], has("s") ? ["recurse", "force"] : []);
  else if (name === "del" || name === "erase") {
    const files = operands.flatMap((path) =>
      run("get-childitem", [[path]], ["file", ...(has("s") ? ["recurse"] : [])]),
    );
    run("remove-item", [], [], files);
  } else if (/^(?:copy|move|cd|chdir|pushd|popd|type|ren|md)$/.test(name))
    run(name, separately(operands), name === "move" ? ["force"] : []);
  else if (name === "format") run("format-volume", []);
  else run(written, separately(rest));
}

export const cmd: Handler = (call) => {
  // Git Bash needs `//c`, or it takes the switch for a path.
  const start = call.args.findIndex((word) => /^\/\/?[ck]$/i.test(word));
  if (start < 0) return;
  const words = call.args.slice(start + 1).map((word) => word.replace(/^\/(?=\/[a-z]$)/i, ""));
  const line =
    words.length === 1 ? words[0]! : words.map((word) => (/\s/.test(word) ? `"${word}"` : word)).join(" ");
  const expanded = line.replace(
    /%(\w+)%/g,
    (_, name: string) => call.variable(name.toUpperCase()) || UNKNOWN,
  );
  const session = new Session(call);
  let command: string[] = [];
  let redirection: string | undefined;
  for (const token of [...(expanded.match(TOKEN) ?? []), "&"]) {
    const word = token.replace(/"|\^(.)/g, "$1");
    if (/^\d?>/.test(token)) redirection = token.includes("&") ? undefined : token;
    else if (/^[&|()\n]/.test(token)) {
      runBuiltin(session, command);
      if (token === "&&" && session.failed) return;
      command = [];
    } else if (!redirection) command.push(word);
    else {
      if (!/^nul$/i.test(word)) writeTo({ session }, [resolve(session, word)], redirection.endsWith(">>"));
      redirection = undefined;
    }
  }
};

export function robocopy(call: Call): void {
  const has = (pattern: RegExp): boolean => call.args.some((word) => pattern.test(word));
  const [source, destination] = call.args.map((word) => `${absolute(call, call.command.cwd, word)}/`);
  if (!destination || has(/^\/+[l?]$/i)) return;
  call.run(["rsync", "-a", ...(has(/^\/+(?:mir|purge)$/i) ? ["--delete"] : []), source!, destination]);
}

const VALUED = /^-(?:ex\w*|ep|w|wi\w*|o|of|ou\w*|inp\w*|if|config\w*|settings\w*)$/;
const MISQUOTED_DELETE = [/\bcmd(?:\.exe)?\s.*\/[ck]\b.*\\"/i, /\b(?:rd|rmdir|del|erase)\b/i, /\/s\b/i];

const powershell: Handler = (call) => {
  const session = new Session(call);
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
