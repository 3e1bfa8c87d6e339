import { dirname } from "node:path";
import { parseArguments } from "../arguments.ts";
import type { Call, ToolTable } from "../tool.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { printLines } from "./filters.ts";
import { type Action, readExpression } from "./find-expression.ts";
import { walk } from "./walk.ts";
import { runForEach } from "./xargs.ts";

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

function find(call: Call): void {
  const args = call.args.slice(
    Math.max(
      0,
      call.args.findIndex((word) => !/^-[HLPEXsx]$/.test(word)),
    ),
  );
  const found = args.findIndex((word) => /^[-(!]/.test(word));
  const split = found < 0 ? args.length : found;
  const starts = split > 0 ? args.slice(0, split) : ["."];
  const words = args.slice(split);
  const { actions, visit } = readExpression(call, words);
  const followLinks = call.args.includes("-L") || call.args.includes("-H") || words.includes("-follow");
  const canWalk =
    !call.command.remote &&
    starts.map((start) => call.path(start)).every((path) => isKnown(path) && path !== dirname(path));
  const isWalked =
    canWalk && call.ifNeeded(() => starts.every((start) => walk(call, start, visit, followLinks)));
  // Like a glob without a match, a search without one still shows where it was aimed.
  const sought =
    words.includes("-name") && !words.includes("!") && !words.includes("-not") && !words.includes("-o");
  const name = sought ? (words[words.indexOf("-name") + 1] ?? "*") : "*";
  for (const action of actions) {
    const matches = action.matches.map(({ path }) => path);
    const unseen = isWalked
      ? call.kindOf(`${starts[0]}/${name}`)
        ? "*"
        : name
      : call.command.remote
        ? name
        : UNKNOWN;
    perform(
      call,
      action,
      isWalked && matches.length > 0 ? matches : starts.map((start) => `${start}/${unseen}`),
    );
  }
}

/** fd's search is put in find's terms. It skips hidden files, but is taken to see ignored ones. */
function fd(call: Call): void {
  const split = call.args.findIndex((word) => /^(-x|-X|--exec(-batch)?)$/.test(word));
  const valued = "-e -t -d -E --extension --type --max-depth --exclude";
  const { operands, has, value, values } = parseArguments(split < 0 ? call.args : call.args.slice(0, split), {
    valued,
  });
  const [pattern = "", ...starts] = operands;
  const command =
    split < 0 ? [] : call.args.slice(split + 1).map((word) => word.replace(/\{[./]+\}/g, UNKNOWN));
  const skipped = values("-E --exclude").concat(has("-H --hidden -u") ? [] : ".*");
  const extensions = values("-e --extension").flatMap((extension) => ["-o", "-name", `*.${extension}`]);
  const inName = `.*/${pattern.startsWith("^") ? "" : "[^/]*"}(${pattern.replace(/^\^/, "")})[^/]*`;
  const args = [
    ["-E", ...starts, "-mindepth", "1"],
    has("-d --max-depth") ? ["-maxdepth", value("-d --max-depth") ?? ""] : [],
    skipped.flatMap((glob) => ["-name", glob, "-prune", "-o"]),
    has("-g --glob") ? ["-name", pattern] : ["-iregex", inName],
    extensions.length > 0 ? ["(", "-false", ...extensions, ")"] : [],
    has("-t --type")
      ? [
          "-type",
          values("-t --type")
            .map((type) => type[0])
            .join(),
        ]
      : [],
    split < 0 ? ["-print"] : ["-exec", ...command, ...(command.join().includes("{}") ? [] : ["{}"]), ";"],
  ];
  find({ ...call, args: args.flat() });
}

const table: ToolTable = { "find gfind": find, "fd fdfind": fd };

export default table;
