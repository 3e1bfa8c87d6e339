/** Shells, and the script files that they run. */
import { parseArguments } from "../arguments.ts";
import type { Call } from "../call.ts";
import { isKnown, UNKNOWN } from "../words.ts";

const SHELL_SHEBANG = /^#!.*\b(ba|z|da|k|a)?sh\b/;
// Scripts of the system and of tools are not followed: they are long, and delete only their own files.
export const NOT_FOLLOWED =
  /^\/(usr|bin|sbin|etc|opt\/homebrew|nix)\/|[\\/](node_modules|\.nvm|\.sdkman|\.rvm|\.asdf)[\\/]|[\\/](configure|config\.status|libtool|gradlew|mvnw|activate|conda\.sh|\.(bash|zsh)rc|\.(bash_|z)?profile)$/;

/** The text of a script that is worth following. */
export function scriptText(call: Call, file: string): string | undefined {
  const isStdin = file === "/dev/stdin" || file === "-";
  const text = isStdin ? call.input() : NOT_FOLLOWED.test(call.path(file)) ? undefined : call.readFile(file);
  if (text === undefined) call.gap("a script that was not read");
  return text;
}

function runScript(call: Call, text: string, [file = "", ...args]: string[], preamble = ""): void {
  const start = /^#!.* -\w*e/.test(text) ? "set -e\n" : preamble;
  call.script(start + text, { args: [file, ...args], file: call.path(file) });
}

/**
 * For a program that is named by its path. It is a shell script if it says so, or has no #! line and is text.
 * Returns whether it was followed as one.
 */
export function runProgramFile(call: Call): boolean {
  const { words } = call.command;
  const [file = ""] = words;
  if (!file.includes("/") || call.kindOf(file) !== "file" || NOT_FOLLOWED.test(call.path(file))) return false;
  const text = scriptText(call, file);
  if (text === undefined) return false;
  const isShell = text.startsWith("#!") ? SHELL_SHEBANG.test(text) : isKnown(text) || file.endsWith(".sh");
  const interpreter = /^#!.*\b(python|node|tsx|bun|ruby|perl|php)/.exec(text)?.[1];
  if (isShell) runScript(call, text, words);
  else if (interpreter) call.run([interpreter, ...words]);
  return isShell;
}

export function shell(call: Call): void {
  const syntax = { ordered: true, valued: "-o -O --rcfile --init-file" };
  // Options that start with + only switch things off.
  const args = call.args.filter((word, index) => !word.startsWith("+") && call.args[index - 1] !== "+o");
  const { operands, has } = parseArguments(args, syntax);
  const [first, ...rest] = operands;
  const preamble = has("-e") ? "set -e\n" : "";
  if (has("-n")) return;
  if (has("-c")) call.script(preamble + (first ?? ""), { args: rest.length > 0 ? rest : undefined });
  else if (first !== undefined && !has("-s")) {
    const text = scriptText(call, first);
    if (text !== undefined) runScript(call, text, operands, preamble);
  } else
    call.script(preamble + (call.input() ?? ""), { args: ["sh", ...operands], stdin: { text: UNKNOWN } });
}
