/** Inline code is not parsed: it counts if it names a secret and prints more than fixed text. */
import { firstField, type Inputs, type SecretText, sed } from "./secret-text.ts";
import { load, lookUp } from "./variables.ts";

const OPENED_FILE =
  /\b(?:require|readFileSync|readFile|createReadStream|open|Path(?=\([^)]*\)\.(?:read|open))|Bun\.file|read|readlines|file_get_contents|dotenv_values)\(\s*["']([^"'\n]+)["'](?!\s*,\s*["'][wa])/g;
const PRINTS_VALUE =
  /\b(?:console\.log|stdout\.write|p?print)\(\s*(?!["'`]|f["']|len\(|bool\(|sorted\(|list\(|Object\.keys|!!)|\b(?:puts|echo) [^"']|\.pipe\(process\.stdout/;
const TAKES_NAMES = /split\(["']=["'](?:, ?1)?\)\[0\]/;
const SKIPS_OTHER_LINES = /["']=["'] in |includes\(["']=["']\)/;
const PRINTS_ENVIRONMENT =
  /(?:console\.log|print)\((?:(?:dict|JSON\.stringify|json\.dumps)\()*(?:process\.env|os\.environ)[),]|print\(\w+, ?\w+\) for \w+, ?\w+ in os\.environ\.items\(\)\]|(?:^|\s)-p process\.env$/m;
/** A variable that is an argument of a print by itself, not tested, measured or cut short. */
const PRINTED_VARIABLE =
  /(?:(?:console\.log|print)\((?:[^()\n]{0,200}[,{+]\s*)?|^-p |\s-p )(?:process\.env\.(\w+)|(?:process\.env|os\.environ(?:\.get)?|os\.getenv)[([]["'](\w+)["'][)\]])\s*(?:[,)}]|$)/gm;

export function oneLiner(inputs: Inputs): SecretText[] {
  const { command, args, open, variables } = inputs;
  const loopsOverLines =
    command.name === "perl" && /^-[^i]*[np][^i]*$/.test(args[0] ?? "") && !args.includes("-i");
  if (loopsOverLines) return sed({ ...inputs, args: ["-E", ...args.slice(1)] });
  if (args[1] === "json.tool") return open([args[2] ?? "-"]);

  const code = `${args.join(" ")}\n${command.stdin?.text ?? ""}`;
  const files = [...code.matchAll(OPENED_FILE)].map((match) => match[1]!);
  if (/dotenv_values\(\)|\.config\(\)\.parsed/.test(code)) files.push(".env");
  if (/\bstdin\b|readFileSync\(0/i.test(code)) files.push("-");
  const printed = args.includes("-p") || PRINTS_VALUE.test(code) ? open(files) : [];
  const fromFiles = TAKES_NAMES.test(code) ? firstField(printed, "=", SKIPS_OTHER_LINES.test(code)) : printed;

  const names = [...code.matchAll(PRINTED_VARIABLE)].map(([, dotted, quoted]) => (dotted ?? quoted)!);
  const own = new Map(variables);
  const envFile = /--env-file[= ](\S+)/.exec(code)?.[1] ?? (code.includes("dotenv") ? ".env" : undefined);
  const printsAll = PRINTS_ENVIRONMENT.test(code);
  if (envFile && (printsAll || names.length > 0)) load(own, open([envFile]));
  if (printsAll) names.push(...own.keys(), ...Object.keys(process.env));
  return [...fromFiles, ...names.flatMap((name) => lookUp(own, name) ?? [])];
}
