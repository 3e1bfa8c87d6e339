import { dirname } from "node:path";
import { parseArguments } from "../arguments.ts";
import type { Call, Handlers } from "../call.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { printLines } from "./filters.ts";
import { type Action, readExpression } from "./find-expression.ts";
import { runForEach } from "./xargs.ts";

const DELETES_ALL = /^(-(depth|xdev|mount|mindepth 1|type f) )*-delete$/;
/** `-x` may end a run of switches, but in `-tx` it is a value. */
const FD_EXEC = /^(?:-([HIusigFaLp1]*)[xX]|--exec(?:-batch)?(?:=(.+))?)$/;

function execute(call: Call, { name, words }: Action, paths: string[]): void {
  const template = words.slice(0, -1);
  if (words.at(-1) === "+" && !name.endsWith("dir")) call.run(template.slice(0, -1).concat(paths));
  else runForEach(call, template, "{}", paths, name.endsWith("dir"));
}

function perform(call: Call, action: Action, paths: string[]): void {
  const { name, words } = action;
  if (name === "-delete")
    for (const path of paths) call.affect("delete", path, { recursive: !isKnown(path) });
  else if (name.startsWith("-exec") || (name.startsWith("-ok") && call.command.stdin))
    execute(call, action, paths);
  else if (/^-print0?$/.test(name)) printLines(call, paths);
  else if (name.startsWith("-f")) call.affect("overwrite", words[0]!);
  else call.print(UNKNOWN);
}

function soughtName(words: string[]): string {
  const isPlain = words.includes("-name") && !words.some((word) => /^(!|-not|-o)$/.test(word));
  return (isPlain ? words[words.indexOf("-name") + 1] : undefined) ?? "*";
}

function find(call: Call, given = call.args): void {
  const { remote } = call.command;
  const afterOptions = given.findIndex((word) => !/^-[HLPEXsx]$/.test(word));
  const args = given.slice(Math.max(0, afterOptions));
  const found = args.findIndex((word) => /^[-(!]/.test(word));
  const split = found < 0 ? args.length : found;
  const starts = split > 0 ? args.slice(0, split) : ["."];
  const words = args.slice(split);
  const { actions, visit } = readExpression(
    call,
    words,
    given.some((word) => /^-E$|extended|egrep/.test(word)),
  );
  const followLinks = given.includes("-L") || given.includes("-H") || words.includes("-follow");
  const canWalk =
    !remote &&
    starts.map((start) => call.path(start)).every((path) => isKnown(path) && path !== dirname(path));
  const isWalked =
    canWalk && call.ifNeeded(() => starts.every((start) => call.walk(start, visit, followLinks)));
  if (isWalked === false && !remote && DELETES_ALL.test(words.join(" ")))
    return starts.forEach((start) => call.affect("delete", start, { recursive: true }));
  // A search without a match still reports its pattern, so that one outside the project is noticed.
  const name = soughtName(words);
  const unmatched = call.kindOf(`${starts[0]}/${name}`) ? "*" : name;
  const patterns = starts.map((start) => `${start}/${isWalked || remote ? unmatched : UNKNOWN}`);
  for (const action of actions) {
    const matches = action.matches.map(({ path }) => path);
    perform(call, action, isWalked && matches.length > 0 ? matches : patterns);
  }
}

/** fd's search is put in find's terms. It skips hidden files, but is taken to see ignored ones. */
function fd(call: Call): void {
  const split = call.args.findIndex((word) => FD_EXEC.test(word));
  const [, switches = "", program] = FD_EXEC.exec(call.args[split] ?? "") ?? [];
  const valued = "-e -t -d -E --extension --type --max-depth --exclude";
  const own = split < 0 ? call.args : [...call.args.slice(0, split), `-x${switches}`];
  const { operands, has, value, values } = parseArguments(own, { valued });
  const [pattern = "", ...starts] = operands;
  const given = program ? [program] : call.args.slice(split + 1);
  const command = given.map((word) => word.replace(/\{[./]+\}/g, UNKNOWN));
  const skipped = values("-E --exclude").concat(has("-H --hidden -u") ? [] : ".*");
  const extensions = values("-e --extension").flatMap((extension) => ["-o", "-name", `*.${extension}`]);
  const types = values("-t --type").map((type) => type[0]);
  const inName = `.*/${pattern.startsWith("^") ? "" : "[^/]*"}(${pattern.replace(/^\^/, "")})[^/]*`;
  const args = [
    ["-E", ...starts, "-mindepth", "1"],
    has("-d --max-depth") ? ["-maxdepth", value("-d --max-depth") ?? ""] : [],
    skipped.flatMap((glob) => ["-name", glob, "-prune", "-o"]),
    has("-g --glob") ? ["-name", pattern] : ["-iregex", inName],
    extensions.length > 0 ? ["(", "-false", ...extensions, ")"] : [],
    types.length > 0 ? ["-type", types.join()] : [],
    split < 0 ? ["-print"] : ["-exec", ...command, ...(command.join().includes("{}") ? [] : ["{}"]), ";"],
  ];
  find(call, args.flat());
}

export default { "find gfind": find, "fd fdfind": fd } satisfies Handlers;
