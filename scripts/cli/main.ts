import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../hooks/lib/system/errors.ts";
import { chosenProject, invoke, reportFailure } from "../../hooks/lib/runtime/commands.ts";
import { columns, suggestion } from "../../hooks/lib/system/text.ts";
import { forward, type HookVerb, hookVerbs } from "./forward.ts";
import { knownHooks, readCatalog } from "./installed-package.ts";
import { VERBS } from "./verbs.ts";

/** The verbs of the stock hooks, and of the own hooks in the project that `args` are about. */
async function forwardedVerbs(args: string[]): Promise<HookVerb[]> {
  const { project } = parseArgs({ args, strict: false, options: { project: { type: "string" } } }).values;
  const { installedOwnHooks } = await import("./own/known-hooks.ts");
  const own = installedOwnHooks(typeof project === "string" ? resolve(project) : chosenProject(undefined));
  return hookVerbs(knownHooks(own));
}

function overview(forwarded: HookVerb[]): string {
  const list = (verbs: { name: string; summary: string }[]): string =>
    columns(verbs.map(({ name, summary }) => [name, summary]));
  return [
    "Usage: hookpack <command> [options]",
    `Commands:\n${list(VERBS)}`,
    ...(forwarded.length > 0 ? [`The hooks' own commands:\n${list(forwarded)}`] : []),
    "Every command has --help. --version prints the version.",
    "Example:\n  hookpack install typescript-preset",
  ].join("\n\n");
}

async function main([name = "--help", ...args]: string[]): Promise<number> {
  if (name === "help") return main([...args, "--help"]);
  const isHelp = name === "--help" || name === "-h";
  if (isHelp || name === "--version" || name === "-v") {
    console.log(isHelp ? overview(await forwardedVerbs(args)) : readCatalog().version);
    return 0;
  }
  const verb = VERBS.find((each) => each.name === name);
  if (verb) {
    const code = await invoke(verb, `hookpack ${name}`, args, async (call) => (await verb.load())(call));
    // An own hook's source may have left a timer or a connection open, which would keep the command from ending.
    process.stdout.write("", () => process.stderr.write("", () => process.exit(code)));
    return code;
  }
  const forwarded = await forwardedVerbs(args);
  const hookVerb = forwarded.find((each) => each.name === name);
  if (hookVerb) return forward(hookVerb, args);
  const known = [...VERBS, ...forwarded].map((each) => each.name);
  const hint = name.startsWith("-") ? " Options go after the command." : suggestion(name, known);
  return reportFailure(new UsageError(`Unknown command "${name}".${hint}`), "hookpack");
}

void main(process.argv.slice(2))
  .catch((error: unknown) => reportFailure(error, "hookpack"))
  .then((code) => (process.exitCode = code));
