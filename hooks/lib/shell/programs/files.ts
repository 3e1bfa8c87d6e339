/** Programs that delete, move, copy and make files. */
import { basename, dirname } from "node:path";
import { type Arguments, parseArguments, spelledOut } from "../arguments.ts";
import type { Call, Handlers } from "../call.ts";
import { expandBraces } from "../languages/bash/braces.ts";
import { isKnown, UNKNOWN } from "../words.ts";

const MAX_MERGED_ENTRIES = 5000;
const COPY_VALUED = "-t -S -m -o -g --target-directory --suffix --mode --owner --group";

/** Each source with the name that it gets, by the rules that cp, mv, ln and install share. */
function destinations(call: Call, { operands, value, has }: Arguments): [from: string, to: string][] {
  const folder = value("-t --target-directory");
  const sources = folder === undefined ? operands.slice(0, -1) : operands;
  const target = folder ?? operands.at(-1) ?? "";
  const staysLink = call.command.name === "ln" && has("-n -h") && call.kindOf(target, false) === "link";
  const isFolder =
    folder !== undefined || sources.length > 1 || target.endsWith("/") || call.kindOf(target) === "folder";
  const goesInside = isFolder && !staysLink && !has("-T --no-target-directory");
  return sources.map((from) => [
    from,
    goesInside ? `${target}/${has("--parents") ? from : basename(from)}` : target,
  ]);
}

/** Copies onto what may be there already: two folders are merged, file by file. */
export function copyOver(
  call: Call,
  source: string,
  target: string,
  skips = (_name: string): boolean => false,
): void {
  const pending = [[source, target] as const];
  for (const [from, to] of pending) {
    if (call.kindOf(to) !== "folder") call.transfer("copy", from, to);
    else if (pending.length > MAX_MERGED_ENTRIES) return call.affect("overwrite", `${target}/${UNKNOWN}`);
    else {
      for (const { name } of call.list(from))
        if (!skips(name)) pending.push([`${from}/${name}`, `${to}/${name}`]);
    }
  }
}

function moveOrCopy(call: Call, how: "move" | "copy"): boolean | undefined {
  const parsed = call.parse(COPY_VALUED);
  const { has, value } = parsed;
  const pairs = destinations(call, parsed);
  // With nothing on its input, the question of -i is answered with no.
  const keepsOld =
    has("-n --no-clobber") || value("--update") === "none" || (has("-i") && !has("-f") && !call.input(true));
  const isSure = pairs.every(([from, to]) => call.kindOf(from) && call.kindOf(dirname(to))) || undefined;
  for (const [from, to] of pairs) {
    const existing = call.kindOf(to, false);
    if (existing && keepsOld && existing !== "folder") continue;
    if (existing === "file" && has("-b --backup")) call.transfer("move", to, `${to}~`);
    if (how === "move") {
      if (existing !== "folder" || call.list(to).length === 0) call.transfer(how, from, to);
    } else if (call.kindOf(from) !== "folder" || has("-r -R -a --recursive --archive"))
      copyOver(call, from, to);
  }
  return isSure;
}

function changePermissions(call: Call): void {
  // A mode such as -w looks like an option.
  const args = call.args.map((word) => (/^-[rwxXst]+$/.test(word) ? `a${word}` : word));
  const { operands, has } = parseArguments(args, { valued: "--reference --from" });
  // chown stays out of a linked folder. chmod enters one, but to add rights there is no accident worth a prompt.
  const entersLinks =
    call.command.name === "chmod" ? !/^[ugoa]*\+[rX]+$|^u\+[rwX]+$/.test(operands[0] ?? "") : has("-H -L");
  for (const word of operands.slice(has("--reference") ? 0 : 1)) {
    const recursive = has("-R --recursive") && (entersLinks || call.kindOf(word, false) !== "link");
    call.affect("permissions", word, { recursive });
  }
}

function mktemp(call: Call): boolean {
  const { operands, has, value } = call.parse("-p --suffix");
  const temp = call.variable("TMPDIR") || "/tmp";
  const folder = value("-p --tmpdir") ?? (operands.length === 0 || has("-t --tmpdir") ? temp : ".");
  const name = `${operands[0] ?? "tmp.XXXXXXXXXX"}${Math.random().toString(36).slice(2, 6)}`;
  const path = call.path(name.startsWith("/") ? name : `${folder}/${name}`);
  if (has("-d --directory")) call.makeFolder(path);
  else call.affect("create", path, { text: "" });
  call.print(`${path}\n`);
  return true;
}

export default {
  "rm grm srm"(call) {
    const { operands, has } = parseArguments(spelledOut(call.args, "--recursive --force"));
    const details = { recursive: has("-r -R --recursive"), forced: has("-f --force") };
    if (has("--help --version")) return undefined;
    for (const word of operands) call.affect("delete", word, details);
    return details.forced || undefined;
  },
  unlink: (call) => call.affect("delete", call.args.at(-1) ?? ""),
  rmdir(call) {
    for (const word of call.parse().operands)
      if (call.kindOf(word, false) === "folder") call.affect("delete", word);
  },
  "rimraf del-cli del premove"(call) {
    const { operands, has } = call.parse();
    if (has("-d --dry-run")) return;
    for (const pattern of operands.flatMap(expandBraces)) {
      const matches = /[*?[]/.test(pattern) && isKnown(pattern) ? call.glob(pattern) : [];
      for (const word of matches.length ? matches : [pattern])
        call.affect("delete", word, { recursive: true, forced: true });
    }
  },
  shx: (call) => call.run(call.args),
  shred(call) {
    const { operands, has } = call.parse("-n -s --iterations --size");
    for (const word of operands) call.affect(has("-u --remove") ? "delete" : "overwrite", word, { text: "" });
  },
  truncate(call) {
    const { operands, value } = call.parse("-s -r --size --reference");
    const grows = /^[+>%]/.test(value("-s --size") ?? "");
    for (const word of operands) call.affect(grows ? "append" : "overwrite", word, { text: "" });
  },
  mv: (call) => moveOrCopy(call, "move"),
  cp: (call) => moveOrCopy(call, "copy"),
  install(call) {
    const { operands, has } = call.parse(COPY_VALUED);
    if (has("-d --directory")) operands.forEach((word) => call.makeFolder(word));
    else moveOrCopy(call, "copy");
  },
  ln(call) {
    const parsed = call.parse(COPY_VALUED);
    if (parsed.operands.length === 1 && !parsed.has("-t")) parsed.operands.push(".");
    for (const [from, to] of destinations(call, parsed)) {
      const existing = call.kindOf(to, false);
      if (existing === "folder" || ((existing || !isKnown(to)) && !parsed.has("-f --force"))) continue;
      if (parsed.has("-s --symbolic"))
        call.makeLink(to, parsed.has("-r --relative") ? call.path(from) : from);
      else call.transfer("copy", from, to);
    }
  },
  mkdir(call) {
    for (const word of call.parse("-m --mode").operands) call.makeFolder(word);
    call.print("");
    return call.parse().has("-p --parents") || undefined;
  },
  touch(call) {
    const { operands } = call.parse("-d -r -t --date --reference");
    for (const word of operands) call.affect("edit", word, { text: "" });
  },
  mktemp,
  "chmod chown chgrp": changePermissions,
  tee(call) {
    const { operands, has } = call.parse();
    const text = call.input(true) ?? UNKNOWN;
    for (const word of operands) call.affect(has("-a --append") ? "append" : "overwrite", word, { text });
    call.print(text);
  },
  sponge(call) {
    const { operands, has } = call.parse();
    const isEdit = (word: string, { stdin } = call.command): boolean =>
      stdin?.from?.some((writer) => writer.words.includes(word) || isEdit(word, writer)) ?? false;
    for (const word of operands) call.affect(has("-a") || isEdit(word) ? "edit" : "overwrite", word);
  },
} satisfies Handlers;
