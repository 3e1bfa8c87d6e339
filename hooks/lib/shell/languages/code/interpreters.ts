/** Interpreters, whose one-liners and heredocs are read, as is a script that nobody has reviewed. */
import { basename, dirname } from "node:path";
import { type Arguments, parseArguments } from "../../arguments.ts";
import type { Call, Handler, Handlers } from "../../call.ts";
import { readGit } from "../../git-answers.ts";
import { runDenoTask } from "../../programs/packages.ts";
import { NOT_FOLLOWED } from "../../programs/scripts.ts";
import { readScript } from "./functions.ts";
import { JAVASCRIPT, type Language, LUA, PERL, PHP, PYTHON, R, RUBY } from "./languages.ts";
import { Reader } from "./reader.ts";
import type { Script } from "./values.ts";

/** Each field but `language` lists options, with spaces between them. */
interface Interpreter {
  language: Language;
  code: string;
  valued: string;
  /** With one of these it checks the code and runs nothing. */
  checks?: string;
}

// A framework's entry point has a handler of its own.
const LAUNCHERS = /^(?:manage\.py|artisan|console|ace|rails|rake)$/;

// A longer file is a bundle or a whole program, which would take seconds to follow.
const MAX_SCRIPT_LENGTH = 64_000;

function read(call: Call, language: Language, code: string | undefined, given: Partial<Script>): void {
  if (code)
    readScript(
      new Reader(code, language, { call, args: [], read: new Set(), steps: 0, options: [], ...given }),
    );
}

/** Whether the file is untracked or modified, or has a commit of today that is on no remote. */
function isUnreviewed(path: string): boolean {
  const ask = (...args: string[]): string | undefined =>
    readGit(dirname(path), ["--literal-pathspecs", ...args, "--", basename(path)]);
  return (
    ask("status", "--porcelain", "--ignored", "--untracked-files=all") !== "" ||
    !!ask("rev-list", "-1", "--since=1.day", "--min-parents=1", "HEAD", "--not", "--remotes")
  );
}

/** Node lists the file itself in argv, before its arguments. */
const argumentsOf = (language: Language, file: string, given: string[]): string[] =>
  language === JAVASCRIPT ? [file, ...given] : given;

function readEntryFile(call: Call, language: Language, file: string, given: string[]): void {
  const args = argumentsOf(language, file, given);
  const origin = call.at(file).origin;
  const code = origin && NOT_FOLLOWED.test(origin) ? undefined : call.readFile(file);
  if (!origin || (code && code.length <= MAX_SCRIPT_LENGTH && isUnreviewed(origin)))
    read(call, language, code, { args, file: call.path(file, true), isWholeProgram: !!origin });
}

function interpret(call: Call, interpreter: Interpreter, words = call.args): Arguments {
  const { language, code, valued, checks = "" } = interpreter;
  const args = parseArguments(words, { valued: `${code} ${valued}`, ordered: true });
  const [program = "-", ...rest] = args.operands;
  if (args.has(`--help --version ${checks}`.trim())) return args;
  if (args.has(code))
    read(call, language, args.values(code).join("\n"), { args: args.operands, mayLackOptions: true });
  else if (program === "-" || program === "/dev/stdin")
    read(call, language, call.input(), { args: argumentsOf(language, program, rest) });
  else if (LAUNCHERS.test(basename(program))) call.run(args.operands);
  else readEntryFile(call, language, program, rest);
  return args;
}

const node: Handler = (call) => {
  const valued = "-r --require --import --loader --input-type --env-file -C --conditions";
  const words = call.args.map((word) => (word === "-pe" ? "-p" : word));
  const interpreter = { language: JAVASCRIPT, code: "-e --eval -p --print", valued, checks: "-c --check" };
  if (/^--run(=|$)/.test(words[0] ?? ""))
    call.run(["npm", "run", ...words[0]!.split("=").slice(1), ...words.slice(1)]);
  else interpret(call, interpreter, words);
};

const python: Handler = (call) => {
  const module = call.args.indexOf("-m");
  const isModule = module >= 0 && call.args.slice(0, module).every((word) => /^-[^c]/.test(word));
  const [name = "", ...rest] = call.args.slice(module + 1);
  const file = `${name.replaceAll(".", "/")}.py`;
  if (!isModule) interpret(call, { language: PYTHON, code: "-c", valued: "-W -X" });
  else if (call.kindOf(file)) readEntryFile(call, PYTHON, file, rest);
  else call.run([name, ...rest]);
};

/** Perl and Ruby, whose `-i` edits the operands in place. */
function lineEditor(interpreter: Interpreter): Handler {
  return (call) => {
    // What follows `-i` is the suffix for backups, not more options.
    const words = call.args.map((word) => word.replace(/^(-[0-9alnpw]*i).*/, "$1"));
    const args = interpret(call, interpreter, words);
    if (!args.has("-i -n -p")) return;
    const files = args.operands.slice(args.has(interpreter.code) ? 0 : 1);
    for (const file of files) call.affect(args.has("-i") ? "edit" : "read", file);
  };
}

const mongo: Handler = (call) => {
  const valued = "--eval -f --file --host --port -u --username -p --password --authenticationDatabase";
  const args = call.parse(valued);
  const isFile = (word: string): boolean => word.endsWith(".js");
  const files = [...args.values("-f --file"), ...args.operands.filter(isFile)].map(call.readFile);
  const code = [...args.values("--eval"), ...files, call.input()]
    .join("\n")
    .replace(/^[ \t]*use +([\w-]+)/gm, 'use("$1")');
  const database = { name: args.operands.find((word) => !isFile(word)) };
  if (!args.has("--help")) read(call, JAVASCRIPT, code, { database });
};

export default {
  "node nodejs tsx ts-node": node,
  deno: (call) => {
    const [verb, code, ...rest] = call.parse().operands;
    if (verb === "run" && code?.startsWith("npm:"))
      call.run(["npx", code.slice("npm:".length), ...call.args.slice(call.args.indexOf(code) + 1)]);
    else if (verb === "task" && code) runDenoTask(call, code, rest);
    else if (verb === "eval" || code === "-")
      read(call, JAVASCRIPT, verb === "eval" ? code : call.input(), { args: rest });
    else if (verb) readEntryFile(call, JAVASCRIPT, verb === "run" ? (code ?? "") : verb, rest);
  },
  "python py pypy ipython": python,
  perl: lineEditor({ language: PERL, code: "-e -E", valued: "-M -m -I -F", checks: "-c" }),
  ruby: lineEditor({ language: RUBY, code: "-e", valued: "-r -I -C", checks: "-c" }),
  php: (call) => void interpret(call, { language: PHP, code: "-r", valued: "-d -c -S -t", checks: "-l" }),
  "lua luajit": (call) => void interpret(call, { language: LUA, code: "-e", valued: "-l" }),
  "elixir julia": (call) => void interpret(call, { language: RUBY, code: "-e --eval", valued: "" }),
  "Rscript R": (call) => void interpret(call, { language: R, code: "-e", valued: "" }),
  "mongosh mongo": mongo,
} satisfies Handlers;
