/** Inline code is not parsed: it counts if it names a secret and prints more than fixed text. */
import type { Leak, Reading } from "./leak.ts";
import { load, lookUp } from "./variables.ts";

const OPENED_FILE =
  /\b(?:readFileSync|readFile|open|Path|read|readlines|file_get_contents|dotenv_values)\(\s*["']([^"'\n]+)["'](?!\s*,\s*["'][wa])/g;
const PRINTS_VALUE =
  /\b(?:console\.log|stdout\.write|p?print)\(\s*(?!["'`]|f["']|len\(|bool\(|sorted\(|list\(|Object\.keys|!!)|\b(?:puts|echo) [^"']/;
/** A variable that is an argument of a print by itself, not tested, measured or cut short. */
const PRINTED_VARIABLE =
  /(?:(?:console\.log|print)\((?:[^()\n]{0,200}[,{+]\s*)?|^-p |\s-p )(?:process\.env\.(\w+)|os\.(?:environ(?:\.get)?|getenv)[([]["'](\w+)["'][)\]])\s*(?:[,)}]|$)/gm;

export function oneLiner({ command, args, open, variables }: Reading): Leak[] {
  const loopsOverLines =
    command.name === "perl" && /^-[^i]*[np][^i]*$/.test(args[0] ?? "") && !args.includes("-i");
  if (loopsOverLines) return open(args.slice(2));
  if (args[1] === "json.tool") return open([args[2] ?? "-"]);

  const code = `${args.join(" ")}\n${command.stdin?.text ?? ""}`;
  const files = [...code.matchAll(OPENED_FILE)].map((match) => match[1]!);
  if (code.includes("dotenv_values()")) files.push(".env");
  const fromFiles = args.includes("-p") || PRINTS_VALUE.test(code) ? open(files) : [];

  const names = [...code.matchAll(PRINTED_VARIABLE)].map(([, inNode, inPython]) => (inNode ?? inPython)!);
  const own = new Map(variables);
  const envFile = /--env-file[= ](\S+)/.exec(code)?.[1] ?? (code.includes("dotenv") ? ".env" : undefined);
  if (envFile && names.length > 0) load(own, open([envFile]));
  return [...fromFiles, ...names.flatMap((name) => lookUp(own, name) ?? [])];
}
