import { UsageError } from "../../hooks/lib/system/errors.ts";
import { invoke, reportFailure } from "../../hooks/lib/runtime/commands.ts";
import { columns } from "../../hooks/lib/system/terminal.ts";
import { suggestion } from "../../hooks/lib/system/text.ts";
import { forward, hookVerbs } from "./forward.ts";
import { readCatalog } from "./installed-package.ts";
import { VERBS } from "./verbs.ts";

function overview(): string {
  const list = (verbs: { name: string; summary: string }[]): string =>
    columns(verbs.map(({ name, summary }) => [name, summary]));
  const forwarded = hookVerbs(readCatalog());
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
  if (["--help", "-h", "--version", "-v"].includes(name)) {
    console.log(name.includes("-h") ? overview() : readCatalog().version);
    return 0;
  }
  const verb = VERBS.find((each) => each.name === name);
  if (verb) return invoke(verb, `hookpack ${name}`, args, async (call) => (await verb.load())(call));
  const forwarded = hookVerbs(readCatalog());
  const hookVerb = forwarded.find((each) => each.name === name);
  if (hookVerb) return forward(hookVerb, args);
  const known = [...VERBS, ...forwarded].map((each) => each.name);
  const hint = name.startsWith("-") ? " Options go after the command." : suggestion(name, known);
  return reportFailure(new UsageError(`Unknown command "${name}".${hint}`), "hookpack");
}

void main(process.argv.slice(2)).then((code) => (process.exitCode = code));
