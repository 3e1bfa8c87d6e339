/** Programs that start other programs. */
import { parseArguments } from "../arguments.ts";
import { shellQuote } from "../../command-line.ts";
import type { Call, Nesting, Tool, ToolTable } from "../tool.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { shell } from "./scripts.ts";

/** Runs words that may start with `NAME=value`. */
function runWithVariables(call: Call, words: string[], nesting: Nesting = {}): void {
  const found = words.findIndex((word) => !/^\w+=/.test(word));
  const start = found < 0 ? words.length : found;
  const pairs = words.slice(0, start).map((word) => /^(\w+)=(.*)/s.exec(word)!.slice(1));
  if (found >= 0) call.run(words.slice(start), { ...nesting, env: Object.fromEntries(pairs) });
}

/** A wrapper whose command follows its options and `skipped` operands of its own. */
function wrapper(valued = "", skipped = 0): Tool {
  return (call) => {
    const words = parseArguments(call.args, { ordered: true, valued }).operands.slice(skipped);
    runWithVariables(call, words[0] === "--" ? words.slice(1) : words);
  };
}

/** A wrapper whose command follows `--`. */
function afterDashes(call: Call): void {
  if (call.args.includes("--")) call.run(call.args.slice(call.args.indexOf("--") + 1));
}

function splitItems(text: string, delimiter: string | undefined): string[] {
  if (delimiter !== undefined) return text.replace(/\n$/, "").split(delimiter).filter(Boolean);
  const items = text.match(/(?:"[^"\n]*"|'[^'\n]*'|\\.|\S)+/g) ?? [];
  return items.map((item) => item.replace(/"([^"]*)"|'([^']*)'|\\(.)/g, "$1$2$3"));
}

function xargs(call: Call): void {
  const valued = "-a -d -E -I -J -L -n -P -s --arg-file --delimiter --max-args --max-procs";
  const { operands, has, value } = parseArguments(call.args, { ordered: true, valued });
  const list = value("-a --arg-file");
  const text = (list === undefined ? call.input(true) : call.readFile(list)) ?? UNKNOWN;
  const placeholder = value("-I -J --replace") ?? (has("-i --replace") ? "{}" : undefined);
  // Lists with NULs between their items are simulated as lines.
  const byLine = placeholder !== undefined || has("-0 --null") ? "\n" : undefined;
  const items = splitItems(text, value("-d --delimiter")?.replace(/\\[n0]/, "\n") ?? byLine);
  const words = operands.length > 0 ? operands : ["echo"];
  const nesting = { stdin: { text: "" } };
  if (items.length === 0) call.gap("a command that xargs is not expected to run");
  if (placeholder !== undefined) {
    for (const item of items) {
      call.run(
        words.map((word) => word.replaceAll(placeholder, () => item.trim())),
        nesting,
      );
    }
    return;
  }
  const size = Math.max(1, Number(value("-n -L --max-args")) || items.length);
  for (let start = 0; start < Math.max(1, items.length); start += size) {
    call.run(words.concat(items.slice(start, start + size)), nesting);
  }
}

function parallel(call: Call): void {
  const { operands, has } = parseArguments(call.args, { ordered: true, valued: "-j --jobs -n -N -P" });
  if (has("--dry-run")) return;
  const split = operands.indexOf(":::");
  const items = split < 0 ? splitItems(call.input(true) ?? UNKNOWN, "\n") : operands.slice(split + 1);
  const template = operands.slice(0, split < 0 ? undefined : split).join(" ");
  for (const item of items) {
    const quoted = template === "" ? item : shellQuote(item);
    const filled = template.replace(/\{[./#\d]*\}/g, (slot) => (slot === "{}" ? quoted : UNKNOWN));
    call.script(filled === template ? `${template} ${quoted}` : filled);
  }
}

function ssh(call: Call): void {
  const syntax = { ordered: true, valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w" };
  const [host, ...rest] = parseArguments(call.args, syntax).operands;
  const words = parseArguments(rest, syntax).operands;
  if (host === undefined) return;
  const remote = isKnown(host) ? host.replace(/^.*@/, "") : "another machine";
  if (words.length > 0) call.script(words.join(" "), { remote });
  else call.script(call.input() ?? "", { remote, stdin: { text: UNKNOWN } });
}

const table: ToolTable = {
  "sh bash zsh dash ksh ash fish": shell,
  "sudo doas pkexec"(call) {
    const valued = "-u -g -h -p -C -D -R -T -U --user --group --chdir";
    const { operands, has, value } = parseArguments(call.args, { ordered: true, valued });
    if (has("-l --list")) return;
    if (has("-s -i") && operands.length === 0) call.run(["sh"]);
    else runWithVariables(call, operands, { cwd: has("-i --login") ? UNKNOWN : value("-D --chdir") });
  },
  "su runuser"(call) {
    const { value, dashes } = parseArguments(call.args, { valued: "-c --command -s -u -g" });
    if (dashes === undefined) call.script(value("-c --command") ?? call.input() ?? "");
    else afterDashes(call);
  },
  env(call) {
    const valued = "-u -C -S --unset --chdir --split-string";
    const args = call.args[0] === "-" ? call.args.slice(1) : call.args;
    const { operands, value } = parseArguments(args, { ordered: true, valued });
    const words = splitItems(value("-S --split-string") ?? "", undefined).concat(operands);
    runWithVariables(call, words, { cwd: value("-C --chdir") });
  },
  "nohup setsid unbuffer busybox cross-env chronic noglob nocorrect fakeroot": wrapper(),
  time: wrapper("-f -o --format --output"),
  nice: wrapper("-n --adjustment"),
  ionice: wrapper("-c -n --class --classdata"),
  stdbuf: wrapper("-i -o -e"),
  caffeinate: wrapper("-t -w"),
  "strace ltrace": wrapper("-e -o -p -s -u"),
  sshpass: wrapper("-p -f -d"),
  "xvfb-run": wrapper("-n -s -e -f --server-args"),
  "dotenv env-cmd": wrapper("-e -f -v"),
  "timeout gtimeout": wrapper("-k -s --kill-after --signal", 1),
  "taskset chrt chroot gosu": wrapper("", 1),
  direnv: (call) => (call.args[0] === "exec" ? call.run(call.args.slice(2)) : undefined),
  "dotenvx doppler op aws-vault mise infisical": afterDashes,
  flock(call) {
    const [, ...words] = parseArguments(call.args, { ordered: true, valued: "-w -E --timeout" }).operands;
    if (words[0] === "-c") call.script(words[1] ?? "");
    else call.run(words);
  },
  watch: (call) =>
    call.script(parseArguments(call.args, { ordered: true, valued: "-n --interval" }).operands.join(" ")),
  "script nix-shell"(call) {
    const text = parseArguments(call.args, { valued: "-c --command --run" }).value("-c --command --run");
    if (text !== undefined) call.script(text);
  },
  "concurrently cross-env-shell"(call) {
    const { operands } = parseArguments(call.args, { valued: "-n -c -p --names --prefix --prefix-colors" });
    for (const text of operands) call.script(text.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
  },
  "systemd-run": wrapper("-p -u -E --property --unit"),
  screen: wrapper("-S -c -t"),
  tmux(call) {
    const [verb = "", ...words] = parseArguments(call.args, { valued: "-c -e -n -s -t -x -y" }).operands;
    if (/^(new|split|send)/.test(verb))
      call.script(words.filter((word) => !/^(Enter|C-m)$/.test(word)).join(" "));
  },
  xargs,
  parallel,
  ssh,
};

export default table;
