/** Which secrets each program prints. A program that is not here is taken to use what it reads. */
import { parseArguments } from "../../lib/shell/arguments.ts";
import { gitLine } from "../../lib/shell/git-line.ts";
import { names } from "../../lib/shell/words.ts";
import { rewrite, TELLING_LENGTH, toLine } from "../lines.ts";
import { compile } from "../patterns.ts";
import { filtered, type Leak, type Reading } from "./leak.ts";
import { echo, environment, valuesIn } from "./variables.ts";

type Printer = (reading: Reading) => Leak[] | Promise<Leak[]>;

function whole({ command, args, input, open, variables }: Reading): Leak[] {
  const inHeredoc = command.stdin?.from ? [] : valuesIn(command.stdin?.text ?? "", variables);
  return [...input, ...inHeredoc, ...open(parseArguments(args, { valued: "--exclude" }).operands)];
}

function firstOrLast(reading: Reading): Leak[] {
  const bytes = Number(parseArguments(reading.args, { valued: "-c" }).value("-c --bytes"));
  const leaks = whole(reading);
  return reading.command.name === "head" && bytes < TELLING_LENGTH ? [] : leaks;
}

function diff(reading: Reading): Leak[] {
  return parseArguments(reading.args).has("-q --brief") ? [] : whole(reading);
}

function field(leaks: Leak[], separator: string, number: number): Leak[] {
  return filtered(leaks, (lines) => rewrite(lines, (text) => text.split(separator)[number - 1] ?? text));
}

function cut({ args, input, open }: Reading): Leak[] {
  const { operands, value } = parseArguments(args, { valued: "-d -f -c -b --delimiter --fields" });
  const leaks = [...input, ...open(operands)];
  const width = /^1?-(\d+)$/.exec(value("-c -b") ?? "")?.[1];
  if (width) return filtered(leaks, (lines) => rewrite(lines, (text) => text.slice(0, Number(width))));
  return value("-f --fields") === "1" ? field(leaks, value("-d --delimiter") ?? "\t", 1) : leaks;
}

function awk({ args, input, open }: Reading): Leak[] {
  const { operands, value, values, has } = parseArguments(args, { valued: "-F -v -f -i" });
  if (values("-i").includes("inplace")) return [];
  const program = has("-f") ? "" : (operands.shift() ?? "");
  const leaks = [...input, ...open(operands)];
  const prints = program.match(/\bprintf?\b[^;}]*/g) ?? [];
  const showsValue = (print: string): boolean =>
    /^print\s*$|\$(?!1\b)/.test(print.replace(/length\([^)]*\)|\$\d ?[!=]= ?""/g, ""));
  if (!program.trimEnd().endsWith("}") || prints.length === 0 || prints.some(showsValue)) return leaks;
  return prints.some((print) => print.includes("$1")) ? field(leaks, value("-F") ?? " ", 1) : [];
}

const SUBSTITUTION = /(?:^|[;\n])\s*s([^\w\s])((?:\\.|(?!\1).)*)\1((?:\\.|(?!\1).)*)\1([gIip]*)/g;

/** Substitutions are tried on the real lines, to see whether they mask every value. */
function sed({ args, input, open }: Reading): Leak[] {
  const { operands, values, has } = parseArguments(args, { valued: "-e -f --expression" });
  if (has("-i -I --in-place")) return [];
  const script = has("-e -f --expression") ? values("-e --expression").join("\n") : (operands.shift() ?? "");
  let leaks = [...input, ...open(operands)];
  if (leaks.length === 0) return leaks;
  for (const [, , pattern = "", replacement = "", flags = ""] of script.matchAll(SUBSTITUTION)) {
    const regex = compile(pattern, has("-E -r") ? "extended" : "basic", flags.replace("p", "").toLowerCase());
    const template = replacement
      .replaceAll("$", "$$$$")
      .replace(/\\(\d)|&/g, (_, group?: string) => `$${group ?? "&"}`);
    const dropsOthers = has("-n") && flags.includes("p");
    const change = (text: string): string =>
      dropsOthers && text.search(regex!) < 0 ? "" : text.replace(regex!, template);
    if (regex) leaks = filtered(leaks, (lines) => rewrite(lines, change));
  }
  return leaks;
}

function jq({ args, input, open }: Reading): Leak[] {
  const { operands } = parseArguments(args);
  const filter = operands.find((word) => word !== "e" && word !== "eval") ?? ".";
  const isHarmless =
    /(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|has\(.*\))\s*$|\.(?:project_id|client_email|type|name|version|serial)$/;
  return isHarmless.test(filter) || args.includes("-i") ? [] : [...input, ...open(operands)];
}

function xargs({ args, input }: Reading): Leak[] {
  const [program = "echo"] = parseArguments(args, { valued: "-n -d -I -L -P", ordered: true }).operands;
  return program === "echo" || program === "printf" ? input : [];
}

function dd({ args, input, open }: Reading): Leak[] {
  if (args.some((word) => word.startsWith("of="))) return [];
  return [...input, ...open(args.filter((word) => word.startsWith("if=")).map((word) => word.slice(3)))];
}

function openssl({ args, input, open }: Reading): Leak[] {
  const { value, has } = parseArguments(args, { valued: "-in -out", singleDash: true });
  const isSilent = has("-out -pubout -pubin") || (has("-noout") && !has("-text"));
  if (isSilent || !["rsa", "ec", "pkey", "pkcs8", "base64", "enc"].includes(args[0] ?? "")) return [];
  return has("-in") ? open([value("-in") ?? ""]) : input;
}

const searchers = (): Promise<typeof import("./searchers.ts")> => import("./searchers.ts");

async function git(reading: Reading): Promise<Leak[]> {
  const { verb, args, folder } = gitLine(reading.command);
  const open = (words: string[]): Leak[] =>
    reading.open(words.map((word) => (word.startsWith("/") ? word : `${folder}/${word}`)));
  if (verb === "grep") return (await searchers()).gitGrep({ ...reading, args, open }, folder);
  const { operands, has } = parseArguments(args, { valued: "-S -G" });
  const summarises = has(
    "--stat --numstat --shortstat --name-only --name-status --quiet -s --no-patch -e -t",
  );
  const shows =
    verb === "log"
      ? has("-p -u --patch")
      : ["show", "diff", "blame", "cat-file"].includes(verb) && !summarises;
  const paths = operands.filter((word) => !/^:[!^(]/.test(word)).map((word) => word.replace(/^[^:]*:/, ""));
  return shows ? open(paths) : [];
}

const PRINTS_CREDENTIAL =
  /^(?:gh auth (?:token|status .*(?:-t|--show-token))|gcloud .*print-(?:access|identity)-token|aws .*configure (?:export-credentials|get \S*(?:secret|token))|az account get-access-token|security find-\w+-password.* -[wg]|kubectl config view.* --(?:raw|flatten)|heroku auth:token)/;

function credentialTool({ command, args }: Reading): Leak[] {
  if (!PRINTS_CREDENTIAL.test([command.name, ...args].join(" "))) return [];
  const instead = "Pass it straight to the program that needs it, with a pipe or $(...).";
  return [{ name: `the credential store of ${command.name}`, instead, lines: [toLine("x".repeat(40))] }];
}

const TABLE: [names: string, Printer][] = [
  [
    `cat tac nl less more bat batcat strings xxd od hexdump hd base64 base32 rev sort uniq column fold fmt paste pr
     expand comm join iconv zcat view get-content gc format-hex`,
    whole,
  ],
  [
    "tee tr envsubst out-string out-host select-object select sort-object where-object foreach-object",
    ({ input }) => input,
  ],
  ["head tail", firstOrLast],
  ["diff sdiff colordiff", diff],
  ["cut", cut],
  ["awk gawk mawk", awk],
  ["sed gsed", sed],
  ["jq yq", jq],
  ["xargs", xargs],
  ["dd", dd],
  ["openssl", openssl],
  ["git", git],
  ["grep egrep fgrep zgrep ggrep", async (reading) => (await searchers()).grep(reading)],
  ["rg ag ack", async (reading) => (await searchers()).ripgrep(reading)],
  ["select-string sls", async (reading) => (await searchers()).selectString(reading)],
  [
    "node bun deno python ruby perl php",
    async (reading) => (await import("./one-liners.ts")).oneLiner(reading),
  ],
  ["echo printf write-output write-host", echo],
  ["env printenv set export declare", environment],
  ["gh gcloud aws az security kubectl heroku", credentialTool],
];

const PRINTERS = new Map(
  TABLE.flatMap(([list, printer]) => names(list).map((name) => [name, printer] as const)),
);

export function printerOf(name: string): Printer | undefined {
  // `$(< file)` is a command with no name.
  if (name === "") return ({ command, input }) => (command.stdout.to === "captured" ? input : []);
  return PRINTERS.get(name.startsWith("python") ? "python" : name.toLowerCase());
}
