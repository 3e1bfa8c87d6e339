/** Which secrets each program prints. */
import { parseArguments } from "../../../shell/arguments.ts";
import { gitLine } from "../../../shell/git-line.ts";
import { TELLING_LENGTH } from "../lines.ts";
import { filtered, type Leak, type Reading } from "./leak.ts";
import { awk, cut, sed } from "./masks.ts";
import { type PrinterKind, printerKind, TERMINAL } from "./programs.ts";
import { compose, credentialTool } from "./stores.ts";
import { dotenv, echo, environment, inHeredoc } from "./variables.ts";

type Printer = (reading: Reading) => Leak[] | Promise<Leak[]>;

function whole(reading: Reading): Leak[] {
  const { command, args, input, open } = reading;
  if (command.name === "sort" && args.includes("-o")) return [];
  return [...input, ...inHeredoc(reading), ...open(parseArguments(args, { valued: "--exclude" }).operands)];
}

function compressor(reading: Reading): Leak[] {
  const { operands, has } = parseArguments(reading.args);
  return has("-c --stdout") || operands.length === 0 ? whole(reading) : [];
}

/** An archive on standard output holds the files that are named for it. */
function archiver({ command, args: [first = "", ...rest], input, open }: Reading): Leak[] {
  if (command.name === "zip") return [first, ...rest].includes("-") ? open(rest) : [];
  const { operands, has, value } = parseArguments([first.replace(/^(?!-)/, "-"), ...rest], {
    valued: "-f -C --file --exclude",
  });
  if (!has("-c --create")) return has("-O --to-stdout") ? input : [];
  return (value("-f --file") ?? "-") === "-" ? open(operands) : [];
}

function headOrTail(reading: Reading): Leak[] {
  const [, option, count] = /^-([nc]?) ?(\d+)(?: [^-]|$)/.exec(reading.args.join(" ")) ?? [];
  if (option === "c") return Number(count) < TELLING_LENGTH ? [] : whole(reading);
  return count && reading.command.name === "head"
    ? filtered(whole(reading), (lines) => lines.slice(0, Number(count)).filter(({ value }) => value))
    : whole(reading);
}

function diff(reading: Reading): Leak[] {
  return parseArguments(reading.args).has("-q --brief") ? [] : whole(reading);
}

function jq({ args, input, open }: Reading): Leak[] {
  const { operands } = parseArguments(args);
  const filter = operands.find((word) => word !== "e" && word !== "eval") ?? ".";
  const isHarmless =
    /(?:^|\|)\s*(?:keys(?:_unsorted)?(?:\[\])?|length|type|empty|has\(.*\))\s*$|\.(?:project_id|client_email|type|name|version|serial)$/;
  return isHarmless.test(filter) || args.includes("-i") ? [] : [...input, ...open(operands)];
}

function xargs({ args, open }: Reading): Leak[] {
  const { operands, value } = parseArguments(args, { valued: "-a -n -d -I -L -P", ordered: true });
  const [program = "echo"] = operands;
  return program === "echo" || program === "printf" ? open([value("-a --arg-file") ?? "-"]) : [];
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
  if (verb === "credential") return credentialTool(reading);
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

const PRINTERS: Record<PrinterKind, Printer> = {
  whole,
  compressor,
  archiver,
  passOn: ({ input }) => input,
  headOrTail,
  diff,
  cut,
  awk,
  sed,
  jq,
  xargs,
  dd,
  cp: ({ args, open }) => (TERMINAL.test(args.at(-1) ?? "") ? open(args) : []),
  openssl,
  git,
  grep: async (reading) => (await searchers()).grep(reading),
  ripgrep: async (reading) => (await searchers()).ripgrep(reading),
  oneLiner: async (reading) => (await import("./one-liners.ts")).oneLiner(reading),
  echo,
  dotenv,
  environment,
  credentialTool,
  compose,
};

export function printerOf(name: string): Printer | undefined {
  // `$(< file)` is a command with no name.
  if (name === "") return ({ command, input }) => (command.stdout.to === "captured" ? input : []);
  const kind = printerKind(name);
  return kind && PRINTERS[kind];
}
