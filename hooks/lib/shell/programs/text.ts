/** Programs that print and filter text. What they print may become another command's targets. */
import { basename } from "node:path";
import { parentOf } from "../locate.ts";
import type { Call, Handler, Handlers } from "../call.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { printLines } from "./filters.ts";

const MAX_JOINED_FILES = 50;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", 0: "\n" };

function unescape(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|[ntr\\0])/gi, (all, code: string) =>
    code.length > 1 ? String.fromCharCode(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? all),
  );
}

function printf(call: Call): boolean {
  const [format = "", ...values] = call.args[0] === "--" ? call.args.slice(1) : call.args;
  let used = 0;
  const fill = (slot: string): string => {
    if (slot === "%%") return "%";
    const value = values[used++] ?? "";
    if (slot === "%b") return unescape(value);
    return /^%[sdq]$/.test(slot) ? value : UNKNOWN;
  };
  do call.print(unescape(format).replace(/%[-+ #\d.]*[a-z%]/g, fill));
  while (used > 0 && used < values.length);
  return true;
}

function cat(call: Call): void {
  const { operands, options } = call.parse();
  const { stdout } = call.command;
  const isRead = stdout.to !== "shown" && operands.length <= MAX_JOINED_FILES;
  if (!isRead) call.print(UNKNOWN);
  for (const word of operands.length > 0 ? operands : ["-"]) {
    // Files that are joined into another live on there.
    if (stdout.to === "file" && call.kindOf(word, false) === "file")
      call.transfer("archive", word, stdout.path);
    else if (word !== "-") call.affect("read", word);
    if (!isRead) continue;
    const text = word === "-" ? call.input(true) : word === "/dev/null" ? "" : call.readFile(word);
    call.print((options.length === 0 ? text : undefined) ?? UNKNOWN);
  }
}

function ls(call: Call): void {
  const { operands, options, has } = call.parse();
  const isPlain = options.every(([name]) => /^-[1aAdtrS]$/.test(name));
  if (call.command.stdout.to === "shown" || call.command.remote || !isPlain) return;
  const listed = (word: string): string[] => {
    if (has("-d") || call.kindOf(word) !== "folder") return [word];
    return call.list(word).flatMap(({ name }) => (name.startsWith(".") && !has("-a -A") ? [] : name));
  };
  // The order by time or size is not worked out, so any part of such a list may hold any name.
  printLines(call, (operands.length > 0 ? operands : ["."]).flatMap(listed).sort());
}

function date(call: Call): void {
  const [format = "", ...more] = call.args.filter((word) => word !== "-u");
  if (!format.startsWith("+") || more.length > 0) return;
  const now = new Date();
  const local = new Date(now.getTime() - (call.args.includes("-u") ? 0 : now.getTimezoneOffset() * 60_000));
  const fields = [...local.toISOString().split(/\D/, 7), String(Math.floor(now.getTime() / 1000))];
  const plain = format.slice(1).replaceAll("%F", "%Y-%m-%d").replaceAll("%T", "%H:%M:%S");
  printLines(call, [
    plain.replace(/%(.)/g, (_, letter: string) => fields["YmdHMSNs".indexOf(letter)] ?? UNKNOWN),
  ]);
}

/** A program that prints one line for each operand. */
function mapOperands(change: (word: string, call: Call) => string): Handler {
  return (call) => {
    const lines = call.parse().operands.map((word) => (isKnown(word) ? change(word, call) : UNKNOWN));
    printLines(call, lines);
  };
}

/** `ls .env || cp ...` tests for a file. */
function findingFiles(handler: Handler): Handler {
  return (call) => {
    handler(call);
    const [file, ...more] = call.parse().operands;
    return (file !== undefined && more.length === 0 && call.kindOf(file) === "file") || undefined;
  };
}

export default {
  echo(call) {
    const start = call.args.findIndex((word) => !/^-[neE]+$/.test(word));
    const flags = call.args.slice(0, start < 0 ? undefined : start).join("");
    const text = start < 0 ? "" : call.args.slice(start).join(" ");
    call.print((flags.includes("e") ? unescape(text) : text) + (flags.includes("n") ? "" : "\n"));
    return true;
  },
  printf,
  cat: findingFiles(cat),
  ls: findingFiles(ls),
  date,
  pwd(call) {
    call.print(`${call.command.cwd}\n`);
    return true;
  },
  whoami: (call) => call.print(`${call.variable("USER") ?? UNKNOWN}\n`),
  dirname: mapOperands((word) => parentOf(word)),
  basename(call) {
    const [path = "", suffix] = call.args;
    if (isKnown(path) && !path.startsWith("-")) printLines(call, [basename(path, suffix)]);
  },
  "realpath readlink": mapOperands((word, call) => call.path(`${word}/`)),
  which: mapOperands((word) => `/usr/bin/${word}`),
  seq(call) {
    const [first = NaN, last = NaN] = (call.args.length === 1 ? ["1", ...call.args] : call.args).map(Number);
    if (call.args.length > 2 || !(last - first < 1000)) return;
    for (let number = first; number <= last; number++) call.print(`${number}\n`);
  },
  base64(call) {
    const text = call.input(true) ?? UNKNOWN;
    if (/^(-d|-D|--decode)$/.test(call.args.join()) && isKnown(text))
      call.print(Buffer.from(text, "base64").toString());
  },
  "ed ex": (call) => call.affect("edit", call.parse("-c").operands.at(-1) ?? ""),
} satisfies Handlers;
