/** A hook's own commands, for its script and for the CLI alike. */
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { hasCode, messageOf, UsageError } from "../system/errors.ts";
import type { AnyHook, Command, CommandContext, Flag } from "../api/hook.ts";
import { findProject } from "../project/project.ts";
import { isFolder } from "../system/files.ts";
import { columns, suggestion, wrap } from "../system/text.ts";
import type { LoadedHook } from "./prepare.ts";
import { layerProblems, repeatProblems } from "./layer-problems.ts";
import { overruledNotice, readLayers, resolveOptions } from "./options.ts";
import { isInstalledByPerson } from "./trust.ts";

/** How a command is called, without what it does. */
export type Usage = Omit<Command<never>, "run">;
export type Call = Pick<CommandContext<never>, "args" | "flags" | "project" | "print">;

const COMMON_FLAGS: Record<string, Flag> = {
  project: { summary: "The project. Default: the one around the working directory.", value: "dir" },
  help: { summary: "Show this help.", short: "h" },
};

const print = (line: string): void => void process.stdout.write(`${line}\n`);
const warn = (line: string): void => void process.stderr.write(`${line}\n`);

function visibleCommands(hook: AnyHook): [string, Command<never>][] {
  return Object.entries(hook.commands ?? {}).filter(([, command]) => !command.hidden);
}

function hookHelp(hook: AnyHook, program: string): string {
  const commands = visibleCommands(hook);
  const [first] = commands;
  const about = wrap(`${hook.name}: ${hook.summary}`);
  if (!first) return `${about}\n\nIt reads one hook event as JSON on standard input, and has no commands.`;
  const list = columns(commands.map(([name, { summary }]) => [name, summary]));
  const example = `${program} ${first[0]} ${first[1].example ?? ""}`.trimEnd();
  return `Usage: ${program} <command>\n\n${about}\n\nCommands:\n${list}\n\nExample:\n  ${example}`;
}

function commandHelp(command: Usage, call: string): string {
  const flags = Object.entries({ ...command.flags, ...COMMON_FLAGS }).map(
    ([name, flag]): [string, string] => [
      `${flag.short ? `-${flag.short}, ` : ""}--${name}${flag.value ? ` <${flag.value}>` : ""}`,
      flag.summary,
    ],
  );
  return [
    `Usage: ${call} [options] ${command.operands ?? ""}`.trimEnd(),
    wrap(command.summary),
    `Options:\n${columns(flags)}`,
    `Example:\n  ${call} ${command.example ?? ""}`.trimEnd(),
  ].join("\n\n");
}

function parseCall(command: Usage, args: string[]): Pick<Call, "args" | "flags"> {
  const flags = { ...command.flags, ...COMMON_FLAGS };
  const options = Object.fromEntries(
    Object.entries(flags).map(([name, { value, short }]) => [
      name,
      { type: value ? ("string" as const) : ("boolean" as const), ...(short && { short }) },
    ]),
  );
  try {
    const { positionals, values } = parseArgs({ args, options, allowPositionals: true });
    return { args: positionals, flags: values };
  } catch (error) {
    const unknown = hasCode(error, "ERR_PARSE_ARGS_UNKNOWN_OPTION") && /'(.*?)'/.exec(messageOf(error))?.[1];
    const known = Object.keys(flags).map((name) => `--${name}`);
    throw new UsageError(
      unknown ? `Unknown option ${unknown}.${suggestion(unknown, known)}` : messageOf(error),
    );
  }
}

function checkOperands({ operands = "" }: Usage, args: string[]): void {
  const slots: string[] = operands.match(/<[^>]*>|\[[^\]]*\]/g) ?? [];
  const missing = slots.filter((slot) => slot.startsWith("<"))[args.length];
  if (missing) throw new UsageError(`Missing ${missing}.`);
  if (args.length > slots.length && !operands.includes("...")) {
    const hint = slots.length > 0 ? ` If it is part of ${slots.at(-1)}, put that in quotes.` : "";
    throw new UsageError(`Unexpected argument "${args[slots.length]}".${hint}`);
  }
}

/** The folder that `--project` names, or the project around the working directory. */
export function chosenProject(folder: string | undefined): string {
  if (folder === undefined) return findProject(process.cwd());
  if (isFolder(folder)) return resolve(folder);
  throw new UsageError(`--project: ${folder} is not a folder.`);
}

/** Reports what a command threw, and returns the exit code. */
export function reportFailure(error: unknown, typed: string): number {
  warn(messageOf(error));
  if (!hasCode(error, "USAGE")) return 1;
  warn(`See: ${typed} --help`);
  return 2;
}

/** Checks a call, then shows the help or does the work. `typed` is what came before `args`. */
export async function invoke(
  usage: Usage,
  typed: string,
  args: string[],
  work: (call: Call) => number | void | Promise<number | void>,
): Promise<number> {
  // A reader such as `head` may leave before the output ends.
  process.stdout.on("error", (error) => process.exit(hasCode(error, "EPIPE") ? 0 : 1));
  try {
    const call = parseCall(usage, args);
    if (call.flags.help) {
      print(commandHelp(usage, typed));
      return 0;
    }
    checkOperands(usage, call.args);
    const project = chosenProject(call.flags.project as string | undefined);
    return (await work({ ...call, project, print })) ?? 0;
  } catch (error) {
    return reportFailure(error, typed);
  }
}

/** Returns the exit code. `program` is how the caller was started, for the help text. */
export async function runCommand(
  { hook, script }: LoadedHook,
  [name = "--help", ...args]: string[],
  program = `node ${script.map((part) => basename(part)).join(" ")}`,
): Promise<number> {
  if (name === "--help" || name === "-h") {
    print(hookHelp(hook, program));
    return 0;
  }
  const command = hook.commands && Object.hasOwn(hook.commands, name) ? hook.commands[name] : undefined;
  if (!command) {
    const known = visibleCommands(hook).map(([each]) => each);
    return reportFailure(new UsageError(`Unknown command "${name}".${suggestion(name, known)}`), program);
  }
  return invoke(command, `${program} ${name}`, args, (call) => {
    const layers = readLayers(call.project);
    // The CLI is no install, and a person who runs it in a project means that project's options.
    const installedByPerson = !program.startsWith("hookpack") && isInstalledByPerson(script, call.project);
    const { options, problems, overruled } = resolveOptions(hook, layers, installedByPerson);
    [
      ...layerProblems(layers, [hook.name]),
      ...repeatProblems(layers),
      ...problems,
      ...overruledNotice(overruled),
    ].forEach(warn);
    return command.run({ ...call, options: options as never, script, installedByPerson });
  });
}
