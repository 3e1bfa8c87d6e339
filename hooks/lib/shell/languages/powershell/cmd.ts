/** `cmd /c` and robocopy. Their commands are put in PowerShell's or POSIX's terms. */
import type { Call, Handler } from "../../handler.ts";
import { UNKNOWN } from "../../words.ts";
import { runCommand } from "./commands.ts";
import { writeTo } from "./file-cmdlets.ts";
import { absolute, resolve } from "./items.ts";
import { type Argument, newSession, type Session } from "./session.ts";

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
  const session = newSession(call);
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
