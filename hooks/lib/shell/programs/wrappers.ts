/** Programs that start other programs. */
import { parseArguments } from "../arguments.ts";
import type { Call, Handler, Handlers, Nesting } from "../call.ts";
import { isKnown, UNKNOWN } from "../words.ts";
import { shell } from "./scripts.ts";
import { parallel, splitItems, xargs } from "./xargs.ts";

/** Runs words that may start with `NAME=value`. */
function runWithVariables(call: Call, words: string[], nesting: Nesting = {}): void {
  const found = words.findIndex((word) => !/^\w+=/.test(word));
  const start = found < 0 ? words.length : found;
  const pairs = words.slice(0, start).map((word) => /^(\w+)=(.*)/s.exec(word)!.slice(1));
  if (found >= 0) call.run(words.slice(start), { ...nesting, env: Object.fromEntries(pairs) });
}

/** A wrapper whose command follows its options and `skipped` operands of its own. */
function wrapper(valued = "", skipped = 0): Handler {
  return (call) => {
    const words = call.parse(valued, { ordered: true }).operands.slice(skipped);
    runWithVariables(call, words[0] === "--" ? words.slice(1) : words);
  };
}

/** Each of `options` holds a command line. So does each operand, if `operands` is set. */
function runsText(options: string, operands = false): Handler {
  return (call) => {
    const args = call.parse(options);
    for (const text of [...args.values(options), ...(operands ? args.operands : [])]) call.script(text);
  };
}

const osascript: Handler = (call) => {
  const source = call.parse("-e").values("-e").join("\n") || call.input() || "";
  for (const [, text] of source.matchAll(/\bdo shell script "((?:[^"\\]|\\.)*)"/g))
    call.script(text!.replace(/\\(.)/g, "$1"));
};

function ssh(call: Call): void {
  const syntax = { ordered: true, valued: "-B -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w" };
  const [host, ...rest] = parseArguments(call.args, syntax).operands;
  const words = parseArguments(rest, syntax).operands;
  if (host === undefined) return;
  const remote = isKnown(host) ? host.replace(/^.*@/, "") : "another machine";
  // These store what they are given. Other programs, such as `docker login`, only use it.
  if (/\b(?:cat|tee|tar|dd)\b/.test(words.join(" "))) call.upload(["-"]);
  if (words.length > 0) call.script(words.join(" "), { remote });
  else call.script(call.input() ?? "", { remote, stdin: { text: UNKNOWN } });
}

export default {
  "sh bash zsh dash ksh ash fish": shell,
  "sudo doas pkexec"(call) {
    const valued = "-u -g -h -p -C -D -R -T -U --user --group --chdir";
    const { operands, has, value } = call.parse(valued, { ordered: true });
    if (has("-l --list")) return;
    if (has("-s -i") && operands.length === 0) call.run(["sh"]);
    else runWithVariables(call, operands, { cwd: has("-i --login") ? UNKNOWN : value("-D --chdir") });
  },
  "su runuser"(call) {
    const { operands, value, dashes } = call.parse("-c --command -s -u -g");
    if (dashes === undefined) call.script(value("-c --command") ?? call.input() ?? "");
    else call.run(operands.slice(dashes));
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
  flock(call) {
    const [, ...words] = call.parse("-w -E --timeout", { ordered: true }).operands;
    if (words[0] === "-c") call.script(words[1] ?? "");
    else call.run(words);
  },
  watch: (call) => call.script(call.parse("-n --interval", { ordered: true }).operands.join(" ")),
  "script nix-shell": runsText("-c --command --run"),
  hyperfine: runsText("-p --prepare -s --setup -c --cleanup", true),
  nodemon: runsText("-x --exec"),
  "at batch": (call) => call.script(call.input() ?? "", { stdin: { text: "" } }),
  osascript,
  gio(call) {
    if (call.args[0] === "remove") call.run(["rm", ...call.args.slice(1)]);
  },
  "concurrently cross-env-shell"(call) {
    const { operands } = call.parse("-n -c -p --names --prefix --prefix-colors");
    for (const text of operands) call.script(text.replace(/^(npm|pnpm|yarn|bun):/, "$1 run "));
  },
  "systemd-run": wrapper("-p -u -E --property --unit"),
  screen: wrapper("-S -c -t"),
  tmux(call) {
    const [verb = "", ...words] = call.parse("-c -e -n -s -t -x -y").operands;
    if (/^(new|split|send)/.test(verb))
      call.script(words.filter((word) => !/^(Enter|C-m)$/.test(word)).join(" "));
  },
  xargs,
  parallel,
  ssh,
} satisfies Handlers;
